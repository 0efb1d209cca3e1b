"""Keeping a cluster busy with the tasks of one job."""

import queue
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Generic, TypeVar

from distributed import Client, Future, KilledWorker

from plansza._work import Watcher
from plansza.errors import ClusterError

_TICK = 0.1
"""The seconds for which the driver waits for a result before it sees to the rest."""
_HEAD_COUNT_INTERVAL = 2.0
"""The seconds between two questions to the scheduler about its workers."""
_MOST_ATTEMPTS = 3
"""Dask gives a task up when a few workers have died with it. We hand it in so many times."""

Subject = TypeVar("Subject")


@dataclass
class Task(Generic[Subject]):
    """What it is about, and the call that a worker makes."""

    subject: Subject
    function: Callable[..., str]
    arguments: tuple[object, ...]
    attempts: int = 0


class Job(ABC, Generic[Subject]):
    """Work that hands out tasks, and takes in their results in any order."""

    @abstractmethod
    def new_tasks(self, threads: int, running: Collection[Subject]) -> Iterator[Task[Subject]]:
        """As many as keep so many `threads` busy, beside those that are `running`."""

    @abstractmethod
    def accept(self, subject: Subject, result: str) -> None: ...

    @abstractmethod
    def is_done(self) -> bool: ...

    @abstractmethod
    def progress(self) -> tuple[float | None, str]: ...

    def matters(self, subject: Subject) -> bool:
        """A task that does not is cancelled."""
        return True


class Driver(Generic[Subject]):
    def __init__(self, client: Client, job: Job[Subject]) -> None:
        self._client = client
        self._job = job
        self._running: dict[Future[str], Task[Subject]] = {}
        self._ended: queue.SimpleQueue[Future[str]] = queue.SimpleQueue()
        self._threads = 1
        self._counted_at = -_HEAD_COUNT_INTERVAL

    def run(self, watcher: Watcher | None) -> None:
        """However it ends, no task is left on the cluster."""
        told_at = time.monotonic()
        try:
            while not self._job.is_done():
                subjects = [task.subject for task in self._running.values()]
                for task in self._job.new_tasks(self._count_threads(), subjects):
                    self._submit(task)
                if self._take_result():
                    self._cancel(lambda subject: not self._job.matters(subject))
                if watcher is not None and time.monotonic() - told_at >= _TICK:
                    told_at = time.monotonic()
                    watcher(*self._job.progress())
        finally:
            self._cancel(lambda _: True)

    def _count_threads(self) -> int:
        """Workers come and go. With none, one thread's tasks wait for the first."""
        if time.monotonic() - self._counted_at >= _HEAD_COUNT_INTERVAL:
            try:
                self._threads = max(sum(self._client.nthreads().values()), 1)
            except (OSError, RuntimeError) as error:
                raise ClusterError(f"the scheduler does not answer: {error}") from error
            self._counted_at = time.monotonic()
        return self._threads

    def _submit(self, task: Task[Subject]) -> None:
        task.attempts += 1
        future = self._client.submit(task.function, *task.arguments, pure=False)
        self._running[future] = task
        future.add_done_callback(self._ended.put)

    def _take_result(self) -> bool:
        """Waits a moment for one, and says whether the job has got it."""
        try:
            future = self._ended.get(timeout=_TICK)
        except queue.Empty:
            return False
        task = self._running.pop(future, None)
        if task is None:
            return False
        try:
            result = future.result()
        except (KilledWorker, CancelledError) as error:
            if task.attempts == _MOST_ATTEMPTS or self._client.status != "running":
                raise ClusterError(f"a task cannot be completed: {error}") from error
            self._submit(task)
            return False
        self._job.accept(task.subject, result)
        return True

    def _cancel(self, is_needless: Callable[[Subject], bool]) -> None:
        for future in [one for one, task in self._running.items() if is_needless(task.subject)]:
            del self._running[future]
            # The scheduler drops a task that nobody wants, and its worker then stops.
            future.release()
