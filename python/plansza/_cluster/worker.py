"""What a task may use of the worker that runs it."""

from distributed import get_worker
from distributed.system import MEMORY_LIMIT

from plansza import _native

_SHARE_OF_MEMORY = 0.5
"""Of a worker's limit, for all its threads. Dask starts to spill at 0.6, and pauses at 0.8."""


class Unwanted(Exception):
    """The task has been cancelled, or its driver has gone."""


def work_of_task(memory: int | None) -> _native.Work:
    """One thread, within the caller's cap and the worker's, until the task is no longer wanted."""
    worker = get_worker()
    key = worker.get_current_task()
    limit = worker.memory_manager.memory_limit or MEMORY_LIMIT
    share = int(limit * _SHARE_OF_MEMORY / worker.state.nthreads)

    def stop_if_unwanted(_share: float | None, _words: str) -> None:
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise Unwanted

    return _native.Work(1, min(share, memory or share), stop_if_unwanted)
