"""How near a text is to the keywords in meaning, in any language, by a sentence-embedding model."""

import os

import numpy as np

from topiccrawl.errors import UserError
from topiccrawl.text.vector import Floats

UNRELATED = 0.2  # the similarity that any two texts may have
CACHE_SIZE = 200_000
MAX_NEW_TEXTS = 400  # for one page, so that a page of countless links stays within the time limit


class Meaning:
    def __init__(self, model: str, keywords: dict[str, float]) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        os.environ.setdefault(
            "OMP_WAIT_POLICY", "PASSIVE"
        )  # threads that spin would starve each other on a busy machine
        from sentence_transformers import SentenceTransformer  # the `semantic` extra

        name = os.path.expanduser(model)  # noqa: PTH111, a hub name is no Path
        try:
            try:  # a model that has been downloaded needs no network
                self._model = SentenceTransformer(name, local_files_only=True)
            except OSError:
                self._model = SentenceTransformer(name)
        except Exception as error:  # the hub's client has errors of its own
            raise UserError(f"TOPIC_MODEL: cannot load {model}: {next(iter(str(error).splitlines()), '')}") from None
        topic = np.array(list(keywords.values())) @ self._embed(list(keywords)) if keywords else None
        self._topic = topic if topic is None else topic / np.linalg.norm(topic)
        self._known: dict[str, float] = {}

    def __call__(self, texts: list[str]) -> list[float]:
        """0 for an unrelated text, and about 0.5 for one that names the topic."""
        if len(self._known) > CACHE_SIZE:
            self._known.clear()
        new = [text for text in dict.fromkeys(texts) if text not in self._known and any(map(str.isalpha, text))]
        if new and self._topic is not None:
            similarities = self._embed(new[:MAX_NEW_TEXTS]) @ self._topic
            self._known.update(zip(new, (similarities - UNRELATED).clip(min=0).tolist(), strict=False))
        return [self._known.get(text, 0.0) for text in texts]

    def _embed(self, texts: list[str]) -> Floats:
        return np.asarray(self._model.encode(texts, batch_size=32, normalize_embeddings=True, show_progress_bar=False))
