"""A real Redis on loopback, and crawls that use it."""

import socket
import subprocess
from contextlib import suppress

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.web import Crawler, Result, scrapy, wait_for

PASSWORD = "redis-secret"


class RedisServer:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.url = folder, f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))
        folder.mkdir()
        self.start()

    def start(self):
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": PASSWORD, "appendonly": "yes", "save": ""}
        words = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        self.process = subprocess.Popen(["redis-server", *words], cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(RedisError):
            return self.client.ping()


class Cluster(Crawler):
    """Each crawl that it starts is a worker. Calling it runs one to the end, and gathers."""

    def __init__(self, folder, redis):
        super().__init__(folder)
        self.redis = redis

    def start(self, *seeds, **values):
        return super().start(*seeds, **{"TOPIC_REDIS_URL": self.redis.url, "out": self.folder / "scratch"} | values)

    def gather(self, *options, code=0):
        return Result(0, scrapy("gather", self.out, *options, code=code, TOPIC_REDIS_URL=self.redis.url), self.out)

    def __call__(self, *seeds, code=0, **values):
        result = super().__call__(*seeds, code=code, **values)
        if code != 2:
            self.gather()
        return result
