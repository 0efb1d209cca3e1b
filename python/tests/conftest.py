import os
import subprocess

import pytest


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["PLANSZA_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def program():
    """Runs the program `plansza` that PLANSZA_PROGRAM names, and gives what it prints."""
    path = os.environ.get("PLANSZA_PROGRAM")
    if path is None:
        pytest.skip("PLANSZA_PROGRAM does not name the command line")
    return lambda *words: subprocess.check_output([path, *map(str, words)], text=True)
