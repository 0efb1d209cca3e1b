"""A game with its players, as the command line and the window keep it."""

from __future__ import annotations

import json
from collections.abc import Callable

from plansza import _native
from plansza._quantities import FilePath
from plansza.kalah._game import Game


class Record:
    """It never changes, and `str` gives its file, with any times, comments and variations.

    >>> record = Record(Game(pits=1, seeds=1).play(1), "Ada", "Bo")
    >>> record.game.stores, record.ending
    ((1, 1), 'finished')
    >>> Record.parse(str(record)) == record
    True
    """

    def __init__(self, game: Game, first: str = "", second: str = "") -> None:
        self._native = _native.Record(game._native, first, second)

    @classmethod
    def _of(cls, native: _native.Record) -> Record:
        record = object.__new__(cls)
        record._native = native
        return record

    @classmethod
    def load(cls, path: FilePath) -> Record:
        """Reads a .kalah file."""
        return cls._of(_native.Record.load(path))

    @classmethod
    def parse(cls, text: str) -> Record:
        """Reads the text of one."""
        return cls._of(_native.Record.parse(text))

    def save(self, path: FilePath) -> None:
        """Writes its file."""
        self._native.save(path)

    @property
    def game(self) -> Game:
        """After its last move."""
        return Game._of(self._native.game())

    @property
    def names(self) -> tuple[str, str]:
        """Of the first player, who began as South, and of the second."""
        return self._native.names()

    @property
    def winner(self) -> int | None:
        """0 for the first player and 1 for the second, forfeits and swaps allowed for."""
        return self._native.winner()

    @property
    def ending(self) -> str:
        """Such as "finished", "unfinished", "time" or "resignation"."""
        return str(json.loads(self._native.outcome())["reason"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Callable[[str], Record], tuple[str]]:
        return Record.parse, (str(self),)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Record: {self._native.summary()}>"

    def _repr_svg_(self) -> str:
        return self.game._repr_svg_()
