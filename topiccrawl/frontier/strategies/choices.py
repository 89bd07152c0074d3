"""The names of TOPIC_STRATEGY."""

from topiccrawl.frontier.strategies.adaptive import Adaptive
from topiccrawl.frontier.strategies.base import Strategy
from topiccrawl.frontier.strategies.fixed import BestFirst, BreadthFirst, DepthFirst
from topiccrawl.frontier.strategies.pagerank import PageRank
from topiccrawl.options import Options, choose
from topiccrawl.topic_input import Job

STRATEGIES: dict[str, type[Strategy]] = {
    "adaptive": Adaptive,
    "best_first": BestFirst,
    "breadth_first": BreadthFirst,
    "depth_first": DepthFirst,
    "pagerank": PageRank,
}


def chosen_strategy(job: Job, options: Options) -> Strategy:
    return choose("TOPIC_STRATEGY", options.strategy, STRATEGIES, Strategy)(job, options)  # type: ignore[type-abstract]
