"""The package beside lifelib and OpenSpiel, and on Dask beside local threads.

pip install '.[all]' python-lifelib open_spiel
python python/benchmark.py [patterns] [environment] [census] [tasks]
"""

import pickle
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from distributed import Client, LocalCluster
from plansza import kalah, life
from plansza.envs import KalahVectorEnv

Result = TypeVar("Result")


def timed(work: Callable[[], Result], runs: int = 3) -> tuple[float, Result]:
    """The median time, and the last result."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return statistics.median(times), result


def patterns() -> None:
    """Random 5 x 5 patterns are run for 100 generations, and get their apgcodes."""
    lifelib: Any = import_module("lifelib")
    tree = lifelib.load_rules("b3s23").lifetree(memory=4000, n_layers=1)
    texts: list[str] = []
    later = (life.Pattern.random(5, 5, seed=seed) for seed in range(10**6))
    while len(texts) < 10_000:
        # lifelib has a name only for a pattern that repeats as a whole.
        start = next(later)
        if start.advance(100).identify(generations=100).apgcode:
            texts.append(start.to_rle().splitlines()[-1])

    our_patterns = [life.Pattern.load(text) for text in texts]
    their_patterns = [tree.pattern(text) for text in texts]

    def ours() -> list[str | None]:
        return [pattern.advance(100).identify().apgcode for pattern in our_patterns]

    def theirs() -> list[str | None]:
        return [pattern[100].apgcode for pattern in their_patterns]

    our_time, our_codes = timed(ours)
    # Its hash table would remember a first run, so it gets only one.
    their_time, their_codes = timed(theirs, runs=1)
    assert our_codes == their_codes
    print(
        f"10,000 patterns: {our_time:.2f} s, lifelib {their_time:.2f} s: {their_time / our_time:.1f}"
    )


def environment() -> None:
    """Random legal moves in (6,4). Each comes with its observation, legal moves and reward."""
    pyspiel: Any = import_module("pyspiel")
    rl_environment: Any = import_module("open_spiel.python.rl_environment")
    steps = 500
    envs = KalahVectorEnv(4096, opponent=None)
    chance = np.random.default_rng(1)
    peer_moves = 50_000

    def ours() -> None:
        _, info = envs.reset(seed=1)
        for _ in range(steps):
            legal = info["action_mask"]
            ranks = chance.bit_generator.random_raw(legal.size // 4).view(np.uint16) | 1
            info = envs.step((ranks.reshape(legal.shape) * legal.view(np.uint8)).argmax(axis=1))[4]

    def states() -> None:
        game = pyspiel.load_game("mancala")
        state = game.new_initial_state()
        for _ in range(peer_moves):
            state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            if state.is_terminal():
                state.returns()
                state = game.new_initial_state()

    def their_environment() -> None:
        env = rl_environment.Environment("mancala")
        step = env.reset()
        for _ in range(peer_moves):
            legal = step.observations["legal_actions"][step.current_player()]
            step = env.step([random.choice(legal)])
            step = env.reset() if step.last() else step

    rate = steps * envs.num_envs / timed(ours)[0]
    print(f"Vectorised environment: {rate:,.0f} moves a second")
    for name, work in [("environment", their_environment), ("bare states", states)]:
        their_rate = peer_moves / timed(work)[0]
        print(f"  OpenSpiel's {name}: {their_rate:,.0f}: {rate / their_rate:.1f}")


def two_workers() -> LocalCluster:
    return LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def census() -> None:
    soups = 300_000
    local_time, local = timed(lambda: life.census("k_bench", soups, threads=2), runs=1)
    with two_workers() as cluster, Client(cluster) as client:
        life.census("k_start", 1000, client=client)
        dask_time, found = timed(lambda: life.census("k_bench", soups, client=client), runs=1)
    assert found == local
    print(
        f"{soups:,} soups: {local_time:.1f} s, Dask {dask_time:.1f} s: {local_time / dask_time:.0%}"
    )


def tasks() -> None:
    """What one task of each job costs, for working out how far it scales."""
    found = life.census("k_bench", 20_000)
    other = life.census("k_bench", 100, start=20_000)
    merging, _ = timed(lambda: found + other)
    print(
        f"Census: a result of {len(pickle.dumps(found)):,} bytes, merged in {merging * 1e3:.1f} ms"
    )
    with (
        two_workers() as cluster,
        Client(cluster) as client,
        tempfile.TemporaryDirectory() as folder,
    ):
        games = 400
        players = ["random", "random"]
        seconds, standings = timed(
            lambda: kalah.tournament(players, games=games, openings="random", client=client), runs=1
        )
        size = statistics.mean(len(str(record)) for record in standings.records())
        print(f"Tournament: {seconds / games * 1e3:.1f} ms a game of no thought, {size:,.0f} bytes")

        game = kalah.Game(seeds=4)
        alone, _ = timed(lambda: kalah.solve(game, all_moves=True, threads=2), runs=1)
        seconds, proof = timed(
            lambda: kalah.solve(game, all_moves=True, checkpoint=folder, client=client), runs=1
        )
        answers = (Path(folder) / "proof.txt").read_text().splitlines()[3:]
        size = statistics.mean(map(len, answers))
        print(f"Proof: {len(answers)} answers of {size:.0f} bytes, {proof.nodes:,} nodes")
        print(f"  {seconds:.1f} s, of which {proof.seconds / 2:.1f} s search; here {alone:.1f} s")


if __name__ == "__main__":
    BENCHMARKS = {work.__name__: work for work in (patterns, environment, census, tasks)}
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
