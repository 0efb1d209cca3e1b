"""The examples in the docstrings and in the manual, and the notebooks."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import nbclient
import nbformat
import plansza
import pytest

ROOT = Path(__file__).parents[2]
MODULES = ["plansza", *(one.name for one in pkgutil.walk_packages(plansza.__path__, "plansza."))]


def test_the_examples_of_the_docstrings_hold():
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 50


def test_the_code_of_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) >= 4
    exec("\n".join(blocks), {})  # noqa: S102


@pytest.mark.parametrize("name", ["collisions", "circuit", "agent"])
def test_a_notebook_runs_and_shows_pictures(name):
    notebook = nbformat.read(ROOT / f"examples/notebooks/{name}.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any(kind.startswith("image/") for data in shown for kind in data)
