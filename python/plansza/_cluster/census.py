"""A census, a range of soups to a task."""

import json
import time
from collections.abc import Collection, Iterator

from distributed import Client

from plansza import _native
from plansza._cluster.driver import Driver, Job, Task
from plansza._cluster.worker import work_of_task
from plansza._work import Work

_FEWEST_SOUPS = 256
_TASK_SECONDS = 5.0
"""Each task starts with empty caches, which in Life costs it a few tenths of a second."""
_RESULTS_A_SECOND = 50
"""With very many threads a task takes longer, so that the driver gets no more than this."""
_SAVE_INTERVAL = 5.0


def search_range(empty: str, soups: range, notable_lifespan: int, memory: int | None) -> str:
    """On a worker. A census crosses as its JSON."""
    census = _native.Census.from_json(empty)
    work = work_of_task(memory)
    return census.searched(soups.start, soups.stop, notable_lifespan, None, work).json()


class CensusJob(Job[range]):
    def __init__(
        self,
        empty: _native.Census,
        found: _native.Census,
        soups: range,
        file: _native.CensusFile | None,
        memory: int | None,
    ) -> None:
        self.found = found
        self._empty = empty.json()
        self._file = file
        self._memory = memory
        self._unassigned = [range(*gap) for gap in found.unsearched(soups.start, soups.stop)]
        self._wanted = sum(gap.stop - gap.start for gap in self._unassigned)
        self._assigned = 0
        self._done = 0
        self._soups_a_second = 0.0
        self._saved_at = time.monotonic()

    def _task_size(self, threads: int) -> int:
        """By the speed of the last task. Near the end, the rest is shared out evenly."""
        seconds = max(_TASK_SECONDS, threads / _RESULTS_A_SECOND)
        size = max(int(seconds * self._soups_a_second), _FEWEST_SOUPS)
        rest = self._wanted - self._assigned
        if rest < 2 * threads * size:
            size = min(size, max(rest // threads, size // 8, _FEWEST_SOUPS))
        return size

    def new_tasks(self, threads: int, running: Collection[range]) -> Iterator[Task[range]]:
        # No task waits in a queue: the next one's size depends on the last, and costs little to fetch.
        for _ in range(threads - len(running)):
            if not self._unassigned:
                return
            gap = self._unassigned.pop(0)
            soups = gap[: self._task_size(threads)]
            if soups.stop < gap.stop:
                self._unassigned.insert(0, range(soups.stop, gap.stop))
            self._assigned += len(soups)
            notable = self.found.notable_lifespan()
            yield Task(soups, search_range, (self._empty, soups, notable, self._memory))

    def accept(self, subject: range, result: str) -> None:
        self.found = self.found.merged(_native.Census.from_json(result))
        self._done += len(subject)
        self._soups_a_second = len(subject) / max(json.loads(result)["seconds"], 0.01)
        if time.monotonic() - self._saved_at >= _SAVE_INTERVAL:
            self.save()

    def save(self) -> None:
        if self._file is not None:
            self._file.save(self.found)
        self._saved_at = time.monotonic()

    def is_done(self) -> bool:
        return self._done == self._wanted

    def progress(self) -> tuple[float | None, str]:
        return self._done / self._wanted, f"{self._done:,} soups"


def search(
    client: Client,
    empty: _native.Census,
    found: _native.Census,
    soups: range,
    file: _native.CensusFile | None,
    work: Work,
) -> _native.Census:
    """Adds those `soups` that have not been `found` yet. `empty` is of the same series."""
    job = CensusJob(empty, found, soups, file, work.memory)
    try:
        Driver(client, job).run(work.watcher)
    finally:
        job.save()
    return job.found
