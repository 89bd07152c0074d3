"""The names of TOPIC_RELEVANCE."""

from topiccrawl.relevance.base import Relevance
from topiccrawl.relevance.cosine import Content, Links, Title
from topiccrawl.relevance.learned import Learned

ALGORITHMS: dict[str, type[Relevance]] = {"content": Content, "title": Title, "links": Links, "learned": Learned}
