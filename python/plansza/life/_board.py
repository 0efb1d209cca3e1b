"""The small board of a class."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from plansza import _native
from plansza._quantities import count
from plansza.life._pattern import Pattern


class Board:
    """An N x N torus, with (0, 0) at the bottom left and y growing upward. It never changes.

    >>> board = Board(5, [(1, 2), (2, 2), (3, 2)])
    >>> sorted(board.next_generation().live_cells)
    [(2, 1), (2, 2), (2, 3)]
    >>> board.next_generation().next_generation() == board
    True
    """

    def __init__(self, size: int, live: Iterable[tuple[int, int]] = ()) -> None:
        cells = [(count(x, "x"), count(y, "y")) for x, y in live]
        self._native = _native.Board(count(size, "size"), cells)

    @property
    def size(self) -> int:
        """The cells along a side."""
        return self._native.size()

    @property
    def live_cells(self) -> frozenset[tuple[int, int]]:
        """The (x, y) of each."""
        return frozenset(self._native.live_cells())

    def is_alive(self, x: int, y: int) -> bool:
        """Whether that cell is."""
        return self._native.is_alive(count(x, "x"), count(y, "y"))

    def next_generation(self) -> Board:
        """One step of Conway's rule later."""
        board = object.__new__(Board)
        board._native = self._native.next_generation()
        return board

    def to_pattern(self) -> Pattern:
        """The same picture on a torus, for the fast engines."""
        return Pattern._of(self._native.pattern())

    def to_numpy(self) -> NDArray[np.uint8]:
        """The rows as they are printed, the top one first."""
        return self.to_pattern().to_numpy()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self.size == other.size and self.live_cells == other.live_cells

    def __hash__(self) -> int:
        return hash((self.size, self.live_cells))

    def __reduce__(self) -> tuple[type[Board], tuple[int, frozenset[tuple[int, int]]]]:
        return Board, (self.size, self.live_cells)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"Board({self.size}, {sorted(self.live_cells)})"

    def _repr_png_(self) -> bytes:
        return self.to_pattern()._repr_png_()
