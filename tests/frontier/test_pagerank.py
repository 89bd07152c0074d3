import numpy as np
import pytest

from topiccrawl.frontier.strategies.pagerank import pagerank


def test_solves_the_equation_with_a_dangling_page():
    sources, targets = np.array([0, 0, 1, 2, 2]), np.array([1, 2, 2, 0, 3])
    moves = np.array([[0, 0, 0.5, 0.25], [0.5, 0, 0, 0.25], [0.5, 1, 0, 0.25], [0, 0, 0.5, 0.25]])
    exact = np.linalg.solve(np.eye(4) - 0.85 * moves, np.full(4, 0.15 / 4))
    assert pagerank(sources, targets, 4, 0.85) == pytest.approx(exact, abs=1e-5)
