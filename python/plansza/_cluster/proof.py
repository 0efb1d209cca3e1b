"""A proof, a question to a task."""

import contextlib
import json
import time
import uuid
from collections.abc import Collection, Iterator

from distributed import Client

from plansza import _native
from plansza._cluster.driver import Driver, Job, Task
from plansza._cluster.prover import answer, end_job
from plansza._work import Work


class ProofJob(Job[str]):
    def __init__(
        self, proof: _native.Checkpoint, record: str, seconds: float | None, memory: int | None
    ) -> None:
        self.name = uuid.uuid4().hex
        self._proof = proof
        self._record = record
        self._deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        self._memory = memory
        self._so_far = json.loads(proof.analysis())

    def new_tasks(self, threads: int, running: Collection[str]) -> Iterator[Task[str]]:
        # No question waits in a queue, since each answer changes which are the most useful.
        unasked = [one for one in self._proof.open_questions(threads) if one not in running]
        for question in unasked[: max(threads - len(running), 0)]:
            nodes = self._so_far["nodes"]
            yield Task(question, answer, (self.name, self._record, nodes, question, self._memory))
        self._proof.save()

    def accept(self, subject: str, result: str) -> None:
        self._proof.accept(result)
        self._so_far = json.loads(self._proof.analysis())

    def matters(self, subject: str) -> bool:
        return self._proof.matters(subject)

    def is_done(self) -> bool:
        return not self._proof.open_questions(1) or time.monotonic() >= self._deadline

    def progress(self) -> tuple[float | None, str]:
        return None, "from {lower:+} to {upper:+}, {nodes:,} nodes".format_map(self._so_far)


def prove(
    client: Client, proof: _native.Checkpoint, record: str, seconds: float | None, work: Work
) -> None:
    """Works on the `proof` until it is complete or the time is up, and then frees the tables."""
    job = ProofJob(proof, record, seconds, work.memory)
    try:
        Driver(client, job).run(work.watcher)
    finally:
        # If the cluster has gone, so have its tables.
        with contextlib.suppress(OSError, RuntimeError):
            client.run(end_job, job.name, on_error="ignore")
