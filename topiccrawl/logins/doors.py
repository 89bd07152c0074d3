"""The ways in and out of a site, known by their URLs and their texts."""

import re
from urllib.parse import unquote

_END = r"(?:\.\w+)?/?(?:$|[?&;])"
_LOGIN = re.compile(
    rf"[/=](?:wp-|user_?|sso_?|auth_?)?(?:log|sign)[-_]?(?:in|on){_END}|/(?:sessions?/new|oauth2?/authorize){_END}"
    r"|^https?://[^/]+/(?:cas|sso|authserver|oauth2?)/",
    re.IGNORECASE,
)
_LOGIN_HOST = re.compile(r"https?://(?:login|signin|sso|cas|auth|passport|idp?)\.")
_LOGOUT = re.compile(
    r"[/=!?:](?:(?:do|user|customer|member|account|admin|sso|wp)[-_]?)?(?:log|sign)[-_]?(?:out|off)"
    rf"(?:=|(?:/confirm|/(?=[\w-]*\d)[\w-]+)?{_END})",
    re.IGNORECASE,
)
_LOGOUT_TEXT = re.compile(
    r"\W*(?:(?:log|sign)[ -]?(?:out|off)|(?:安全)?(?:退出|[注註][销銷]|登出)(?:登[录錄陆入]|系[统統])?)\W*", re.I
)


def is_login(url: str) -> bool:
    return bool(_LOGIN.search(url))


def is_login_host(url: str) -> bool:
    return bool(_LOGIN_HOST.match(url))


def is_logout(url: str, text: str = "") -> bool:
    return bool(_LOGOUT.search(unquote(url)) or _LOGOUT_TEXT.fullmatch(text))
