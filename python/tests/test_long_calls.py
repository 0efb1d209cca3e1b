"""Every long call lets other threads run, tells of its progress, and can be stopped."""

import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from plansza import kalah, life, wire

CHAOS = life.Pattern.random(16, 16).with_rule("B2/S:T3000,3000")
ENDLESS = {
    "advance": lambda **limits: CHAOS.advance(2**60, **limits),
    "identify": lambda **limits: CHAOS.identify(generations=2**60, time=1e6, **limits),
    "animate": lambda **limits: CHAOS.animate(2**60, **limits),
    "census": lambda **limits: life.census("k", 2**60, **limits),
    "solve": lambda **limits: kalah.solve(kalah.Game(seeds=9), **limits),
    "values": lambda **limits: kalah.values(np.full((2, 14), 9), **limits),
    "review": lambda **limits: kalah.review(kalah.Game(seeds=9).play(1), time=1e6, **limits),
    "tournament": lambda **limits: kalah.tournament(["hard", "easy"], games=10**6, **limits),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_runs_and_its_ctrl_c_stops_the_call(name):
    is_working = threading.Event()

    def interrupt():
        is_working.wait()
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name](progress=lambda *_: is_working.set())


def test_a_watcher_hears_of_progress_and_a_stopped_census_is_saved(tmp_path):
    def stop_once_begun(share, words):
        if share:
            raise StopIteration(words)

    with pytest.raises(StopIteration, match="soups"):
        life.census("k", 10**9, file=tmp_path / "census.json", progress=stop_once_begun)
    saved = life.Census.load(tmp_path / "census.json")
    assert 0 < saved.soups < 10**9


def test_a_bar_is_drawn(capsys):
    kalah.solve(kalah.Game(seeds=9), time=1, progress=True)
    assert "%|" in capsys.readouterr().err


def test_a_misspelt_limit_is_refused():
    with pytest.raises(TypeError, match="memroy"):
        wire.Circuit.load("xor", memroy="1G")


def test_importing_needs_only_numpy():
    code = "import sys, plansza; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"distributed", "gymnasium", "pandas", "tqdm"} & set(modules)
