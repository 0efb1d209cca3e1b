"""A tournament, a game to a task."""

import tempfile
from collections.abc import Collection, Iterator

from distributed import Client

from plansza import _native
from plansza._cluster.driver import Driver, Job, Task
from plansza._cluster.worker import work_of_task
from plansza._work import Work
from plansza.kalah._plan import TournamentPlan


def play_game(plan: TournamentPlan, game: str, memory: int | None) -> str:
    """On a worker. The game and its report cross as JSON."""
    with tempfile.TemporaryDirectory() as scratch:
        return plan.native().play_game(game, scratch, work_of_task(memory))


class TournamentJob(Job[str]):
    def __init__(
        self, folder: _native.OpenTournament, plan: TournamentPlan, memory: int | None
    ) -> None:
        self._folder = folder
        self._plan = plan.for_workers()
        self._memory = memory

    def new_tasks(self, threads: int, running: Collection[str]) -> Iterator[Task[str]]:
        # Each thread has one to play, and one that waits.
        for _ in range(2 * threads - len(running)):
            game = self._folder.next_game()
            if game is None:
                return
            yield Task(game, play_game, (self._plan, game, self._memory))

    def accept(self, subject: str, result: str) -> None:
        self._folder.accept(result)

    def is_done(self) -> bool:
        return self._folder.is_complete()

    def progress(self) -> tuple[float | None, str]:
        played, total = self._folder.count()
        return played / total, f"{played:,} of {total:,} games"


def play(
    client: Client, folder: _native.OpenTournament, plan: TournamentPlan, work: Work
) -> _native.Results:
    """Plays the games that the `folder` lacks. However that ends, the reports are written."""
    try:
        Driver(client, TournamentJob(folder, plan, work.memory)).run(work.watcher)
    finally:
        results = folder.close()
    return results
