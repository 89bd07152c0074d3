"""Runs a function in processes of its own: on other cores, and where a job that crashes or hangs costs only itself.

multiprocessing would import the user's main script again, and lose every job in flight with a crashed worker.
"""

import asyncio
import os
import pickle
import sys
from collections import deque
from contextlib import suppress
from time import process_time
from typing import Any

from topiccrawl.errors import UserError
from topiccrawl.worker import SIZE, TIME_LIMIT, Failure, message

# A worker takes most of a second to start, so another is added only after this many jobs in a row had to queue.
BACKLOG = 50
# And only if the crawl's own process took less than this share of a worker's CPU time meanwhile. Otherwise that process
# sets the pace, or a busy machine does.
MAX_BUSY = 0.65


class WorkerError(UserError):
    """No job can run. It is not the fault of the job that gets this."""


class Workers:
    """Each worker calls `factory(*arguments)` once, and the function that this returns for each job."""

    def __init__(self, limit: int, factory: str, *arguments: object) -> None:
        self._limit, self._setup = limit, message((factory, arguments))
        self._workers = [_Worker(self._setup)]
        self._start_counting()

    async def run(self, *arguments: object) -> Any:
        """The job's result, or a Failure."""
        worker = min(self._workers, key=lambda worker: (not worker.is_ready, len(worker.jobs)))
        self._queued += 1
        if not worker.jobs or not self._workers[-1].is_ready:
            self._start_counting()
        elif self._queued > max(BACKLOG, 2 * len(worker.jobs)) and len(self._workers) < self._limit:
            if process_time() - self._cpu < MAX_BUSY * (self._workers[0].cpu - self._worker_cpu):
                self._workers.append(_Worker(self._setup))
            self._start_counting()
        return await worker.submit(message(arguments))

    def _start_counting(self) -> None:
        self._queued, self._cpu, self._worker_cpu = 0, process_time(), self._workers[0].cpu

    async def close(self) -> None:
        for worker in self._workers:
            worker.task.cancel()
        await asyncio.wait([worker.task for worker in self._workers])


class _Worker:
    def __init__(self, setup: bytes) -> None:
        self.jobs: deque[tuple[bytes, asyncio.Future[Any]]] = deque()
        self.is_ready = False
        self.cpu = 0.0  # seconds, at its last reply
        self._obstacle = "the process that analyses pages could not be started"
        self._input: asyncio.StreamWriter | None = None
        self.task = asyncio.ensure_future(self._keep_running(setup))

    def submit(self, job: bytes) -> asyncio.Future[Any]:
        future = asyncio.get_running_loop().create_future()
        self.jobs.append((job, future))
        if self.task.done():
            self._abandon()
        elif self._input and not self._input.is_closing():
            self._input.write(job)
        return future

    async def _keep_running(self, setup: bytes) -> None:
        try:
            while await self._run(setup):
                if self.jobs:
                    self._reply(Failure(f"the analysis crashed, or took more than {TIME_LIMIT:g} seconds"))
        finally:
            self._abandon()

    async def _run(self, setup: bytes) -> bool:
        """Start a process and take its replies until it dies. Returns whether it had become ready."""
        paths = os.pathsep.join(map(os.path.abspath, sys.path))  # an egg among them, under scrapyd
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", "from topiccrawl.worker import serve; serve()"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=2**20,
            env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the crawl, which needs its workers while it winds down
        )
        assert process.stdin
        assert process.stdout
        self._input = process.stdin
        self._input.write(b"".join([setup, *(job for job, _ in self.jobs)]))
        try:
            while True:
                (size,) = SIZE.unpack(await process.stdout.readexactly(SIZE.size))
                result, self.cpu = pickle.loads(await process.stdout.readexactly(size))
                if self.is_ready:
                    self._reply(result)
                elif isinstance(result, Failure):
                    self._obstacle = result.cause
                else:
                    self.is_ready = True
        except asyncio.IncompleteReadError:
            return self.is_ready
        finally:
            self._input, self.is_ready = None, False
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    def _reply(self, result: object) -> None:
        _, future = self.jobs.popleft()
        if not future.cancelled():
            future.set_result(result)

    def _abandon(self) -> None:
        while self.jobs:
            if not (future := self.jobs.popleft()[1]).cancelled():
                future.set_exception(WorkerError(self._obstacle))
