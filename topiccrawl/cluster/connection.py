"""Reaching Redis. No message shows its password."""

import logging
import os
import re

from redis import AuthenticationError, Redis, RedisError
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from topiccrawl.errors import UserError

logger = logging.getLogger(__name__)

TIMEOUT = 10  # seconds for one answer
PAUSE, TRIES = 0.25, 480  # a restart of Redis is waited for two minutes


def without_password(url: str) -> str:
    return re.sub(r"^(\w+://)?([^:@/]*)(?::.*)?@", _user_alone, re.sub(r"(?<=[?&])\w*password=[^&]*&?", "", url))


def connect(url: str) -> Redis:
    """A URL with no password takes that of REDISCLI_AUTH, as redis-cli does."""
    where = f"TOPIC_REDIS_URL ({without_password(url)})"
    options = {"password": os.environ.get("REDISCLI_AUTH"), "socket_timeout": TIMEOUT}
    try:
        with Redis.from_url(url, retry=Retry(ConstantBackoff(0), 0), **options) as trial:
            state = trial.info()
    except (ValueError, TypeError):
        raise UserError(
            f"{where} is not like redis://:PASSWORD@HOST:6379/0. In a password, write / as %2F, ? as %3F and # as %23"
        ) from None
    except AuthenticationError:
        raise UserError(f"{where}: the password is wrong or missing. Give it in the URL or in REDISCLI_AUTH") from None
    except RedisError as error:
        is_cut = re.search(
            ":.*[/?#].*@", url.partition("://")[2].partition("password=")[0]
        )  # then the error would show a part of the password
        raise UserError(f"{where}: {'escape the / ? or # in the password' if is_cut else error}") from None
    if state.get("maxmemory") and str(state.get("maxmemory_policy")).startswith("allkeys"):
        raise UserError(f"{where}: when it is full, this Redis would throw pages away. Set maxmemory-policy noeviction")
    if not state.get("aof_enabled"):
        logger.warning("Redis has no append-only file, so its restart would lose pages. Set appendonly yes.")
    return Redis.from_url(url, retry=Retry(ConstantBackoff(PAUSE), TRIES), **options)


def _user_alone(login: re.Match[str]) -> str:
    scheme, user = login[1] or "", login[2]
    return f"{scheme}{user}@" if user and ":" in login[0].removeprefix(scheme) else scheme
