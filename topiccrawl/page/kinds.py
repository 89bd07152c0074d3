"""The pages that are not content: stubs, lists, soft 404s, walls and empty shells."""

import re

from turbohtml import Document

from topiccrawl.page.dom import size
from topiccrawl.page.main_text import MainText
from topiccrawl.reasons import Reason

# In bytes of main text. An article about missing pages or logins is longer.
MAX_MESSAGE = 500
MAX_STUB = 200
MAX_GREETING = 30  # beside a frame. A rental posting with a map may be only a little longer
MAX_INTRODUCTION = 80  # of a list whose markup does not group it with its heading

_MISSING = re.compile(
    r"^\W*(?:error\W*)?404\W*(?:$|error|not|错误|錯誤|页面|頁面)|^\W*not found\W*$"
    r"|(?:page|article|post|file|url|content|listing|job|nothing)\b.{0,40}?"
    r"\b(?:not (?:be |been )?found|(?:does not|doesn.t) exist"
    r"|no longer (?:exists|available)|has (?:been (?:removed|deleted)|expired))|nothing (?:was )?found"
    r"|(?:n.t|not|unable to) find (?:the|that|this) (?:\w+ )?(?:page|article)"
    r"|(?:[页頁]面|[网網][页頁]|文章|[内內]容|信息|[职職]位|房源|[资資]源|帖子|主题).{0,12}?"
    r"(?:不存在|未找到|找不到|没有?找到|走[丢失]|不[见見]了|已[经經]?被?(?:[删刪]除|移除|下[架线線]|失效|[过過]期))"
    r"|(?:找不到|未找到|没有?找到|无法找到).{0,12}?(?:[页頁]|文章|[内內]容)",
    re.IGNORECASE,
)
_WALL_TITLE = re.compile(
    r"\W*(?:(?:please |user |member )?(?:log|sign)[ -]?(?:in|on)(?: required| to \S+)?"
    r"|just a moment|attention required|access denied"
    r"|(?:403 )?forbidden|security check|captcha|[请請]?先?(?:用[户戶]|[会會][员員]|[账帳][号號])?登[录錄陆入]"
    r"|[统統]一身份[认認][证證]"
    r"|(?:安全|人[机機]|[访訪][问問])[验驗][证證]|[访訪][问問](?:受限|被拒[绝絕]))\W*",
    re.IGNORECASE,
)
_WALL_TEXT = re.compile(
    r"(?:log|sign)(?:ged|ed)?[ -]?in to (?:continue|view|see|read|access)"
    r"|verify (?:that )?you are (?:a )?human|not a robot"
    r"|checking your browser|enable javascript and cookies|unusual traffic"
    r"|登[录錄陆入][后後](?:才?[能可]以?|方可|即可|再)?(?:查看|[继繼][续續]|[阅閱][读讀]|[访訪][问問]|[浏瀏][览覽])"
    r"|[请請]先登[录錄陆入](?![\w]{2})|完成.{0,6}[验驗][证證]|[访訪][问問][过過][于於][频頻]繁|拖[动動].{0,4}滑[块塊]",
    re.IGNORECASE,
)
_FORWARDING = re.compile(
    r"redirect|forward|\bmoved\b|\bframes\b|click here|\bwait\b|loading"
    r"|跳[转轉]|[转轉][向到]|[迁遷]移|框架|[点點][击擊此]|稍[候等后]",
    re.IGNORECASE,
)
_LIST_URL = re.compile(r"\b(?:tags?|categor(?:y|ies)|archives?|list|search|topics?)(?:/[^/]*)?/?(?:\.\w+)?(?:\?|$)")
_MOUNT_POINTS = "#app, #root, #__next, #__nuxt, app-root, [ng-view], [data-reactroot]"
_WAITING = re.compile(
    r"\bloading(?:\W*$|\s*(?:\.\.|…))|(?:enable|requires?) javascript|\{\{.+\}\}"
    r"|加载中|載入中|正在加载|启用.?javascript",
    re.IGNORECASE,
)


def is_shell(document: Document, main: MainText, kind: Reason | None) -> bool:
    """For a page that has scripts: it waits for them to give it a text."""
    own = size(main.text)
    if own > MAX_STUB or kind not in (None, Reason.NO_TEXT, Reason.STUB):
        return False
    if own <= MAX_INTRODUCTION and any(not point.text.strip() for point in document.select(_MOUNT_POINTS)):
        return True
    return kind != Reason.STUB and (not own or bool(_WAITING.search(main.text)))


def is_dead_end(kind: Reason | None, main: MainText) -> bool:
    """Its links are not followed. A withdrawn posting may still list others."""
    return kind in (Reason.MISSING, Reason.WALL) and main.listed <= MAX_STUB


def kind_of(title: str, main: MainText, url: str, *, forwards: bool, paged: bool, dated: bool) -> Reason | None:
    """None for content. `forwards` says that the page has a frame or a redirect, and `paged` that it has a pager."""
    own = size(main.text)
    if own <= MAX_MESSAGE and not paged:
        if _MISSING.search(title) or _MISSING.search(main.text):
            return Reason.MISSING
        if _WALL_TITLE.fullmatch(title) or (max(own, main.listed) <= MAX_STUB and _WALL_TEXT.search(main.text)):
            return Reason.WALL
    if main.listed > own and (own <= MAX_INTRODUCTION or (own <= MAX_MESSAGE and (paged or _LIST_URL.search(url)))):
        return Reason.LIST
    if main.listed > 2 * own and own <= MAX_STUB and not main.loose and not dated:
        return Reason.LIST
    if forwards and (own <= MAX_GREETING or (own <= MAX_STUB and _FORWARDING.search(f"{title} {main.text}"))):
        return Reason.STUB
    return None if own else Reason.NO_TEXT
