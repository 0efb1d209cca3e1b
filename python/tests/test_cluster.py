"""A real scheduler and worker processes, on loopback."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client
from plansza import InputError, kalah, life

HUNG = 300
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(what, is_true):
    started = time.monotonic()
    while not is_true():
        assert time.monotonic() - started < HUNG, f"never saw {what}"
        time.sleep(0.02)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.workers = []
        file = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        self.client = Client(scheduler_file=str(file), set_as_default=False, timeout=HUNG)
        self.address = self.client.scheduler.address

    def _start(self, program, *flags):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *map(str, flags)]
        return subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)

    def fill(self):
        """Brings it up to two workers."""
        while len(self.workers) < 2:
            flags = ["--nthreads", 1, "--memory-limit", "1GiB", "--local-directory", self.folder]
            self.workers.append(self._start("dask_worker", self.address, "--no-nanny", *flags))
        wait_until("two workers", lambda: len(self.client.nthreads()) == 2)

    def busy_workers(self):
        running = self.client.run(
            lambda dask_worker: (os.getpid(), len(dask_worker.active_threads))
        )
        return [pid for pid, tasks in running.values() if tasks]

    def kill_a_busy_worker(self):
        busy = []
        wait_until("a busy worker", lambda: busy.extend(self.busy_workers()) or busy)
        [worker] = [worker for worker in self.workers if worker.pid == busy[0]]
        worker.kill()
        worker.wait()
        self.workers.remove(worker)
        wait_until("one worker", lambda: len(self.client.nthreads()) == 1)

    def close(self):
        self.client.close()
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.close()


@pytest.fixture
def cluster(scheduler):
    scheduler.fill()
    return scheduler


def survive_kills(cluster, words, saved):
    """Kills a worker and then the driver, each after more is `saved`, and runs the job again."""
    command = [sys.executable, "-m", "plansza", *map(str, words), "--scheduler", cluster.address]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as driver:
        try:
            wait_until("some work", lambda: saved() > 0 or driver.poll() is not None)
            cluster.kill_a_busy_worker()
            before = saved()
            wait_until("more work", lambda: saved() > before or driver.poll() is not None)
            assert driver.poll() is None, "the job has ended too early"
        finally:
            driver.kill()
    wait_until("the tasks being given up", lambda: not cluster.busy_workers())
    cluster.fill()
    return command


def lines_after(heading, file):
    return max(len(file.read_text().splitlines()) - heading, 0) if file.exists() else 0


def test_a_census_survives_a_killed_worker_and_driver(cluster, tmp_path):
    file = tmp_path / "census.json"

    def saved():
        return life.Census.load(file).soups if file.exists() else 0

    survive_kills(cluster, ["census", "--seed", "k", "--soups", "1e9", "-o", file], saved)
    last = json.loads(file.read_text())["ranges"][-1]
    soups = last["from"] + last["soups"] + 3000
    assert life.census("k", soups, file=file, client=cluster.client) == life.census("k", soups)


def test_a_tournament_survives_a_killed_worker_and_driver(cluster, tmp_path):
    journal = tmp_path / "journal.jsonl"
    words = ["tournament", "easy", "medium", "random", "--time", "60s", "-o", tmp_path]
    survive_kills(cluster, [*words, "--games", 10_000], lambda: lines_after(1, journal))
    games = 2 * (lines_after(1, journal) // 6 + 5)
    settings = {"entrants": ["easy", "medium", "random"], "games": games, "time": 60}
    resumed = kalah.tournament(**settings, folder=tmp_path, client=cluster.client)
    alone = kalah.tournament(**settings, threads=2)
    assert (resumed.rows, resumed.games) == (alone.rows, alone.games)
    assert lines_after(1, journal) == 3 * games


def test_a_proof_survives_a_killed_worker_and_driver(cluster, tmp_path):
    words = ["solve", "--seeds", 4, "--all", "--checkpoint", tmp_path, "--json"]
    command = survive_kills(cluster, words, lambda: lines_after(3, tmp_path / "proof.txt"))
    found = json.loads(subprocess.check_output(command))
    alone = kalah.solve(kalah.Game(seeds=4), all_moves=True)
    assert found["value"] == alone.value == 8
    assert {one["move"]: one["value"] for one in found["moves"]} == {
        one.move: one.value for one in alone.moves
    }


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_workers_map_the_same_table_and_free_it_afterwards(cluster):
    def tables_of(worker):
        lines = Path(f"/proc/{worker.pid}/maps").read_text().splitlines()
        return {line.split()[4] for line in lines if ".table" in line}

    def stop_once_shared(*_):
        if len(set.intersection(*map(tables_of, cluster.workers))) > 15:
            raise StopIteration

    with pytest.raises(StopIteration):
        kalah.solve(
            kalah.Game(seeds=6), time=HUNG, client=cluster.client, progress=stop_once_shared
        )
    assert not any(map(tables_of, cluster.workers))
    assert not list(cluster.folder.glob("*/plansza-tables"))


def test_functions_play_swiss_rounds_and_an_sprt_as_they_do_here(cluster):
    players = {"first": lambda game: game.legal_moves[0], "last": lambda game: game.legal_moves[-1]}
    swiss = {
        "entrants": players | {"easy": "easy", "random": "random"},
        "format": "swiss",
        "games": 2,
    }
    here = kalah.tournament(**swiss, rounds=3, time=60)
    assert kalah.tournament(**swiss, rounds=3, time=60, client=cluster.client).games == here.games

    duel = kalah.tournament(["easy", "random"], games=1000, sprt=(0, 200), client=cluster.client)
    assert duel.accepted == "H1" and len(duel.games) < 100


def test_a_program_plays_on_a_worker_and_its_transcript_comes_back(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2] / "examples/kalah")
    entrants = [f"{sys.executable} client.py", "random"]
    small = kalah.Game(pits=3, seeds=2)
    played = kalah.tournament(entrants, game=small, games=2, folder=tmp_path, client=cluster.client)
    assert [game.reason for game in played.games] == ["finished", "finished"]
    assert "state" in (tmp_path / "transcripts/game-0001.txt").read_text()


def test_only_a_few_tasks_are_in_flight(cluster):
    counts = []

    def count_tasks(*_):
        counts.append(
            cluster.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
        )
        if len(counts) == 10:
            raise StopIteration

    with pytest.raises(StopIteration):
        life.census("k", 10**12, client=cluster.client, progress=count_tasks)
    assert 0 < max(counts) <= 8


def test_a_workers_error_is_raised_as_ours(cluster):
    with pytest.raises(InputError, match="explode"):
        life.census("k", 1000, rule="B2/S", client=cluster.client)
