import numpy as np
import pytest

from tests.core import options
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.pagerank import PageRank
from topiccrawl.pagerank import pagerank


def test_the_strategy_ranks_unfetched_pages_as_the_whole_graph_does():
    rng = np.random.default_rng(1)
    graph = [(page, rng.choice(np.arange(1, 60), rng.integers(6), replace=False)) for page in range(20)]
    strategy = PageRank(None, options())
    strategy.resume(graph)
    edges = [(page, target) for page, targets in graph for target in targets]
    ids, nodes = np.unique([*np.ravel(edges), *range(20)], return_inverse=True)
    ranks = len(ids) * pagerank(*nodes[: 2 * len(edges)].reshape(-1, 2).T, len(ids), 0.85)
    assert np.allclose(strategy.rank([Link(int(key), "", "", 0) for key in ids]), ranks / (1 + ranks), atol=1e-4)


def test_solves_the_equation_with_a_dangling_page():
    sources, targets = np.array([0, 0, 1, 2, 2]), np.array([1, 2, 2, 0, 3])
    moves = np.array([[0, 0, 0.5, 0.25], [0.5, 0, 0, 0.25], [0.5, 1, 0, 0.25], [0, 0, 0.5, 0.25]])
    exact = np.linalg.solve(np.eye(4) - 0.85 * moves, np.full(4, 0.15 / 4))
    assert pagerank(sources, targets, 4, 0.85) == pytest.approx(exact, abs=1e-5)
