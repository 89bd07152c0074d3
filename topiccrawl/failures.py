"""Download failures in the user's words."""

from scrapy import exceptions

_WORDS: dict[type, str] = {
    exceptions.CannotResolveHostError: "the name was not found",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.DownloadTimeoutError: "no answer in time",
    exceptions.DownloadFailedError: "the connection broke",
    exceptions.ResponseDataLossError: "the answer broke off",
}


def describe(exception: BaseException) -> str:
    return _WORDS.get(type(exception)) or str(exception) or type(exception).__name__
