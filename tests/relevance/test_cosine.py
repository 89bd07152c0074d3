import numpy as np
import pytest

from tests.core import options, read
from tests.web import html, prose
from topiccrawl.evidence import NO_EVIDENCE, Cue, Evidence
from topiccrawl.relevance.cosine import Content, Links, Title

UNKNOWN = Evidence.unpack([NO_EVIDENCE])


def score(algorithm, markup, keywords=None, inbound=UNKNOWN, **settings):
    keywords = keywords or {"telescope": 1.0}
    return algorithm(keywords, options(**settings)).score(read(markup, keywords=keywords), inbound)


def test_content_is_the_cosine():
    page = "<p>The telescope and the telescope, a telescope; mirror, mirror, mirror and mirrors.</p>"
    assert score(Content, page) == pytest.approx(3 / 5)
    assert score(Content, page, {"telescope": 0.75, "mirror": 1.0}) == pytest.approx(1)
    assert score(Content, page, {"soup": 1.0}) == 0


def test_menus_and_sidebars_are_not_scored():
    aside = "<aside>telescope telescope</aside><footer>telescope</footer>"
    assert score(Content, html("Soup", prose(1), {"/t": "telescope"}, extra=aside)) == 0


def test_title_has_its_share():
    page = f"<title>Telescopes</title><p>{prose(1)}</p>"
    assert score(Title, page, TOPIC_TITLE_WEIGHT=0.4) == pytest.approx(0.4)


def test_links_counts_parents_their_anchors_and_the_pages_own_links():
    cues = np.zeros((1, len(Cue)))
    cues[0, [Cue.SEEN, Cue.PARENT, Cue.ANCHOR]] = 1, 0.9, 0.6
    page = html("Soup", prose(1), {"/a": "telescope", "/b": "more"})
    assert score(Links, page, inbound=UNKNOWN.plus(cues), TOPIC_LINK_WEIGHT=0.5) == pytest.approx(
        (0.9 + 0.6 + 1 / 3) / 6
    )
