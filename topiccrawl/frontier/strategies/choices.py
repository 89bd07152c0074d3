"""The names of TOPIC_STRATEGY."""

from topiccrawl.frontier.strategies.adaptive import Adaptive
from topiccrawl.frontier.strategies.base import Strategy
from topiccrawl.frontier.strategies.fixed import BestFirst, BreadthFirst, DepthFirst
from topiccrawl.frontier.strategies.pagerank import PageRank

STRATEGIES: dict[str, type[Strategy]] = {
    "adaptive": Adaptive,
    "best_first": BestFirst,
    "breadth_first": BreadthFirst,
    "depth_first": DepthFirst,
    "pagerank": PageRank,
}
