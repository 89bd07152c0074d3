"""The language of a text, whatever its page declares: themes say "en" for any."""

import re

from turbohtml.detect import detect_language

MIN_HAN_SHARE = 0.05  # a technical page in Chinese is mostly code

_NOT_HAN = re.compile("[^\u4e00-\u9fff]+")
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7af]")
_TWO_LETTERS = dict(
    pair.split(":")
    for pair in """
        afr:af ara:ar ben:bn bul:bg cat:ca ces:cs cmn:zh dan:da deu:de ell:el eng:en est:et fin:fi fra:fr heb:he
        hin:hi hrv:hr hun:hu ind:id ita:it jpn:ja kor:ko lat:la lav:lv lit:lt nld:nl nob:nb pes:fa pol:pl por:pt
        ron:ro rus:ru slk:sk slv:sl spa:es srp:sr swe:sv tam:ta tgl:tl tha:th tur:tr ukr:uk urd:ur vie:vi
    """.split()
)


def language_of(text: str) -> str | None:
    """An ISO 639 code: two letters for the common languages, three for the others."""
    sample = text[:: len(text) // 2000 + 1]
    han = len(_NOT_HAN.sub("", sample))
    if han > MIN_HAN_SHARE * len(sample) and len(_KANA_OR_HANGUL.findall(sample)) < 0.1 * han:
        return "zh"
    code = detect_language(text[:400]).language
    return _TWO_LETTERS.get(code, code) if code else None
