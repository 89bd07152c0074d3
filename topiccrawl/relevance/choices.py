"""The names of TOPIC_RELEVANCE."""

from topiccrawl.relevance.base import Relevance
from topiccrawl.relevance.cosine import Content, Links, Title

ALGORITHMS: dict[str, type[Relevance]] = {"content": Content, "title": Title, "links": Links}
