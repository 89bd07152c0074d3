"""Changes to what Scrapy logs, however the crawl was started: by a command, a script or the add-on."""

import logging
import re
from contextlib import suppress

from topiccrawl.errors import UserError
from topiccrawl.results.terminal import printable

_SECRET_SETTING = re.compile(r"""('\w*(?:PASS|PASSWORD|SECRET\w*|TOKEN)':)(?:\s+(?:'.*'|".*"))+,?""")


def install_log_filters() -> None:
    logging.getLogger("scrapy.crawler").addFilter(_hide_passwords)
    logging.getLogger("asyncio").addFilter(_say_plainly)


def _hide_passwords(record: logging.LogRecord) -> bool:
    """Scrapy logs every setting that differs from its default."""
    if str(record.msg).startswith("Overridden settings"):
        record.msg, record.args = _SECRET_SETTING.sub(r"\1 '...',", record.getMessage()), None
    return True


def _say_plainly(record: logging.LogRecord) -> bool:
    """The bad input that kept a crawl from starting, where no caller has asked for it."""
    if record.exc_info and isinstance(error := record.exc_info[1], UserError):
        record.msg, record.args, record.exc_info = str(error), None, None
    return True


def make_printable(record: logging.LogRecord) -> bool:
    """For a handler. Scrapy's warnings quote what a server has sent."""
    with suppress(Exception):  # a malformed call is the handler's to report
        record.msg, record.args = printable(record.getMessage()), None
    return True
