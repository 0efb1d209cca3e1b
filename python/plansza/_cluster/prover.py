"""A worker's part in a proof: its engines, and the tables that they share."""

import asyncio
import shutil
import threading
from pathlib import Path

from distributed import Worker, get_worker

from plansza import _native
from plansza._cluster.worker import Unwanted, work_of_task

_engines: dict[int, _native.Engine] = {}
"""By thread. Each keeps its tables from task to task."""
_jobs_at_work: dict[int, str] = {}
"""By thread, the job whose question it is answering."""
_ended_jobs: set[str] = set()
"""A task of one may still arrive, and must not build the tables again."""


def _table_folder(worker: Worker) -> Path:
    """It lies beside the workers' own folders, so all workers of a host find the same."""
    return Path(worker.local_directory).parent / "plansza-tables"


def answer(job: str, record: str, nodes: int, question: str, memory: int | None) -> str:
    """The game crosses as its record, and the rest as the proof's own lines."""
    thread = threading.get_ident()
    _jobs_at_work[thread] = job
    try:
        if job in _ended_jobs:
            raise Unwanted
        work = work_of_task(memory)
        if thread not in _engines:
            _engines[thread] = _native.Engine(False, _table_folder(get_worker()), work)
        game = _native.Record.parse(record).game()
        return _engines[thread].take_turn(game, nodes, question, work)
    finally:
        del _jobs_at_work[thread]


async def end_job(job: str, dask_worker: Worker) -> None:
    """Frees the tables, once the job's cancelled tasks have stopped."""
    _ended_jobs.add(job)
    while job in list(_jobs_at_work.values()):
        await asyncio.sleep(0.02)
    if not _jobs_at_work:
        _engines.clear()
        shutil.rmtree(_table_folder(dask_worker), ignore_errors=True)
