"""Conway's Life, Wireworld and Kalah.

>>> from plansza import kalah, life, wire
>>> life.Pattern.load("gosper-glider-gun").advance(2**40).population
183251938004
>>> wire.Circuit.load("adder").test().passed
True
>>> kalah.solve(kalah.Game(pits=4, seeds=3)).value
6

Every long call takes the keywords of `Limits`, lets other threads run, and answers Ctrl-C.
"""

from plansza import kalah, life, wire
from plansza._animation import Animation
from plansza._table import Table
from plansza._work import Limits
from plansza.errors import (
    ClusterError,
    IllegalMoveError,
    InputError,
    InternalError,
    LimitError,
    PlanszaError,
    PlanszaWarning,
    StorageError,
)

__all__ = [
    "Animation",
    "ClusterError",
    "IllegalMoveError",
    "InputError",
    "InternalError",
    "LimitError",
    "Limits",
    "PlanszaError",
    "PlanszaWarning",
    "StorageError",
    "Table",
    "kalah",
    "life",
    "wire",
]
