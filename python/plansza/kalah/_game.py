"""A game as a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plansza import _native
from plansza._arrays import whole_numbers
from plansza._quantities import count
from plansza.errors import _warn
from plansza.kalah._drawing import svg

Move: TypeAlias = int | Literal["swap"]
Side: TypeAlias = Literal["south", "north"]
Capture: TypeAlias = Literal["standard", "empty"]


def move_of(text: str) -> Move:
    return "swap" if text == "swap" else int(text)


class Game:
    """A start, its rules and the moves so far. It never changes: `play` gives a new one.

    With `capture="empty"` a last seed is captured even if it faces none. Under the `pie` rule,
    North may answer the first turn with the move "swap".

    >>> game = Game(pits=6, seeds=4).play(3)
    >>> game.to_move, game.stores, game.legal_moves
    ('south', (1, 0), [1, 2, 4, 5, 6])
    >>> game.play(6).to_numpy().tolist()
    [5, 5, 5, 5, 4, 4, 0, 4, 4, 0, 5, 5, 0, 2]
    """

    __slots__ = ("_native",)

    def __init__(
        self, pits: int = 6, seeds: int = 4, *, capture: Capture = "standard", pie: bool = False
    ) -> None:
        self._native = _native.Game(count(pits, "pits"), count(seeds, "seeds", 16), capture, pie)

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = object.__new__(cls)
        game._native = native
        return game

    @classmethod
    def from_board(
        cls,
        board: str | ArrayLike,
        *,
        to_move: Side | None = None,
        order: str | None = None,
        capture: Capture = "standard",
        pie: bool = False,
    ) -> Game:
        """From South's pits, South's store, North's pits and North's store.

        A string may be anything that `plansza kalah solve --position` takes, with that `order`.

        >>> Game.from_board([0, 2, 1, 5, 3, 0, 1, 0], to_move="north").legal_moves
        [1, 3]
        """
        if not isinstance(board, str):
            holes = whole_numbers(board, np.uint16, "seeds").ravel().tolist()
            return cls._of(_native.Game.of_holes(holes, to_move or "south", capture, pie))
        native, doubt = _native.Game.of_board(board, order, to_move, capture, pie)
        _warn([doubt])
        return cls._of(native)

    def play(self, *moves: Move | str) -> Game:
        """After some moves. A string may hold several, as in "3-6 2"."""
        native = self._native
        for move in moves:
            native = native.after_line(move) if isinstance(move, str) else native.after(str(move))
        return self._of(native)

    def truncated(self, moves: int) -> Game:
        """As it stood after its first so many moves."""
        return self._of(self._native.truncated(count(moves, "moves")))

    @property
    def legal_moves(self) -> list[Move]:
        """The pits in rising order, and then any swap."""
        return [move_of(move) for move in self._native.legal_moves()]

    @property
    def moves(self) -> list[Move]:
        """Those that have been played."""
        return [move_of(move) for move in self._native.moves()]

    @property
    def pits(self) -> int:
        """How many a side has."""
        return self._native.pits()

    @property
    def capture(self) -> Capture:
        """The rule of capture."""
        return cast(Capture, self._native.capture())

    @property
    def pie(self) -> bool:
        """Whether the pie rule holds."""
        return self._native.pie()

    @property
    def to_move(self) -> Side:
        """Once it is over, the side that moved last."""
        return cast(Side, self._native.to_move())

    @property
    def is_over(self) -> bool:
        """Whether the last seed has been stored."""
        return self._native.is_over()

    @property
    def stores(self) -> tuple[int, int]:
        """South's and North's."""
        return self._native.stores()

    @property
    def winner(self) -> Side | None:
        """None in a draw, and until it is over."""
        return cast(Side | None, self._native.leader()) if self.is_over else None

    @property
    def position(self) -> str:
        """As the player to move sees it, in the form `<pits,store,store,row,row>`."""
        return self._native.position()

    def to_numpy(self, side: Side | None = None) -> NDArray[np.int16]:
        """A side's pits and store, and then the other's; by default those of the side to move."""
        return np.frombuffer(self._native.holes(side or self.to_move), np.int16)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._native.has_same_moves(other._native)

    def __hash__(self) -> int:
        return hash(self.position)

    def __reduce__(self) -> tuple[Callable[[str], Game], tuple[str]]:
        return _unpickled, (_native.Record(self._native, "", "").text(),)

    def _state(self) -> str:
        if not self.is_over:
            return f"{self.to_move.title()} to move"
        return "A draw" if self.winner is None else f"{self.winner.title()} has won"

    def __str__(self) -> str:
        return self._native.diagram()

    def __repr__(self) -> str:
        return f"<Game {self.position[1:-1]}: {self._state()}>"

    def _repr_svg_(self) -> str:
        return svg(self.to_numpy("south").tolist(), self._state())


def _unpickled(text: str) -> Game:
    return Game._of(_native.Record.parse(text).game())
