"""Download failures in the user's words."""

from OpenSSL import SSL
from scrapy import exceptions
from service_identity import VerificationError
from twisted.python.failure import Failure

_WORDS: dict[type, str] = {
    exceptions.CannotResolveHostError: "the name was not found",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.DownloadTimeoutError: "it took longer than DOWNLOAD_TIMEOUT",
    exceptions.DownloadCancelledError: "it is larger than DOWNLOAD_MAXSIZE",
    exceptions.DownloadFailedError: "the connection broke",
    exceptions.ResponseDataLossError: "the answer broke off",
}
_TLS_FAULTS = {
    "certificate verify failed": "its certificate is expired, or not from a trusted authority",
    "protocol": "its TLS is obsolete",
    "legacy": "its TLS is obsolete",
    "too small": "its TLS is obsolete",
    "handshake failure": "its TLS is obsolete",
}


def describe(exception: BaseException) -> str:
    if fault := certificate_fault(exception):
        return f"{fault}. To accept that, add the host to TOPIC_INSECURE_HOSTS"
    return _WORDS.get(type(exception)) or str(exception) or type(exception).__name__


def certificate_fault(exception: BaseException) -> str | None:
    """What is wrong with a host's TLS, if that is why the download failed."""
    reasons: list[Failure] = getattr(exception.__cause__, "reasons", [])
    for cause in (reason.value for reason in reasons):
        if isinstance(cause, VerificationError):
            return "its certificate is for another name"
        if isinstance(cause, SSL.Error):
            return next((words for sign, words in _TLS_FAULTS.items() if sign in str(cause)), None)
    return None
