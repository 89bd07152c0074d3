"""The ways in and out of a site, known by their URLs and their texts."""

import re

_END = r"(?:\.\w+)?/?(?:$|[?&;])"
_LOGIN = re.compile(
    rf"[/=](?:wp-|user_?|sso_?|auth_?)?(?:log|sign)[-_]?(?:in|on){_END}|/sessions?/new{_END}"
    r"|^https?://(?:login|signin|sso|cas|auth|passport|idp?)\.|/(?:cas|sso|authserver|oauth2?)/",
    re.IGNORECASE,
)
_LOGOUT = re.compile(rf"[/=!?](?:do|user_?|sso_?)?(?:log|sign)[-_]?(?:out|off)(?:{_END}|=)", re.IGNORECASE)
_LOGOUT_TEXT = re.compile(
    r"\W*(?:(?:log|sign)[ -]?(?:out|off)|(?:安全)?(?:退出|[注註][销銷]|登出)(?:登[录錄陆入]|系[统統])?)\W*", re.I
)


def is_login(url: str) -> bool:
    return bool(_LOGIN.search(url))


def is_logout(url: str, text: str = "") -> bool:
    return bool(_LOGOUT.search(url) or _LOGOUT_TEXT.fullmatch(text))
