"""Online logistic regression over a link's signals and hashed traits."""

import numpy as np

from topiccrawl.frontier.strategies.signals import OFFSETS, SIGNAL_STEP, SIGNALS, TRAIT_STEPS, WEIGHED, Features
from topiccrawl.text.vector import DIMENSIONS, Floats


class Predictor:
    """Predicts one field of Belief.

    The learning rate is 1 and never falls, so recent pages count most; each feature is scaled to its own step.
    """

    def __init__(self, field: str) -> None:
        self._signal_step = getattr(SIGNAL_STEP, field)
        self._trait_steps = np.array([getattr(TRAIT_STEPS[kind], field) for kind in WEIGHED], np.float32)
        priors = [getattr(belief, field) / self._signal_step for belief in SIGNALS.values()]
        self.weights = np.concatenate([np.zeros(DIMENSIONS + OFFSETS.max()), priors], dtype=np.float32)

    def predict(self, links: Features) -> Floats:
        """As the model would, without building a matrix: this runs for every link of every page."""
        # einsum, because @ would wake BLAS threads that then spin on the workers' cores.
        odds = self._signal_step * np.einsum("ij,j->i", links.signals, self.weights[-len(SIGNALS) :])
        odds += np.einsum("ij,j->i", self.weights.take(links.columns), self._trait_steps)
        return np.asarray(1 / (1 + np.exp(-odds.clip(-30, 30), dtype=float)))

    def explain(self, link: Features) -> dict[str, float]:
        parts = dict(
            zip(SIGNALS, (self._signal_step * link.signals[0] * self.weights[-len(SIGNALS) :]).tolist(), strict=True)
        )
        for kind, part in zip(WEIGHED, (self.weights[link.columns[0]] * self._trait_steps).tolist(), strict=True):
            name = f"links with the same {kind.name.lower().replace('_', ' ')}"
            parts[name] = parts.get(name, 0.0) + part
        return parts

    def learn(self, links: Features, outcomes: Floats) -> None:
        """Each outcome is from 0 to 1, and counts as that much of a yes and the rest of a no."""
        # These take most of a second to import, so not before the first request.
        from scipy.sparse import csr_array
        from sklearn import config_context
        from sklearn.linear_model import SGDClassifier

        size = len(self.weights)
        signal_columns = np.broadcast_to(np.arange(size - len(SIGNALS), size), links.signals.shape)
        columns = np.hstack([links.columns, signal_columns]).repeat(2, axis=0)
        values = np.hstack([(links.columns > 0) * self._trait_steps, self._signal_step * links.signals]).repeat(
            2, axis=0
        )
        # The model gets only the weights that this batch touches, or each step would pass over them all.
        touched, places = np.unique(columns.ravel(), return_inverse=True)
        starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
        rows = csr_array((values.ravel(), places.astype(np.int32), starts), dtype=np.float32)
        model = SGDClassifier(
            "log_loss", penalty=None, learning_rate="constant", eta0=1, fit_intercept=False, shuffle=False
        )
        model.classes_, model.intercept_ = np.array([0, 1]), np.zeros(1, np.float32)
        model.coef_ = self.weights[np.newaxis, touched]
        shares = np.stack([outcomes, 1 - outcomes], axis=1).ravel()
        with config_context(assume_finite=True, skip_parameter_validation=True):
            model.partial_fit(rows, np.tile([1, 0], len(outcomes)), sample_weight=shares)
        self.weights[touched] = model.coef_[0]
