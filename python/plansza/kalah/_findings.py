"""What the engine says of a position or a game."""

from __future__ import annotations

import html
import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from plansza._table import Table, row_of
from plansza.kalah._game import Move, Side

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class MoveValue:
    """The value of one move: a whole number if it is `exact`, and else an estimate."""

    move: Move
    value: float
    exact: bool
    lower: int
    upper: int
    line: list[Move]


@dataclass(frozen=True)
class Analysis:
    """The value of a position: a whole number if it is `exact`, and else an estimate.

    lower, upper: what is proven of it.
    line: the best play that was found, which starts with the `best` move.
    moves: the value of each, if that was asked for.
    """

    value: float
    exact: bool
    lower: int
    upper: int
    best: Move | None
    line: list[Move] = field(repr=False)
    moves: Table[MoveValue] = field(repr=False)
    nodes: int = field(repr=False)
    seconds: float = field(repr=False)
    _json: str = field(repr=False, compare=False)

    def to_json(self) -> str:
        """The line of `plansza kalah solve --json`."""
        return self._json


def analysis_of(text: str) -> Analysis:
    keys = json.loads(text)
    moves = Table(MoveValue, (row_of(MoveValue, one) for one in keys.get("moves", [])))
    return row_of(Analysis, keys | {"moves": moves, "_json": text})


@dataclass(frozen=True)
class Verdict:
    """One move of a game, with the values `before` and `after` it for the side that made it."""

    number: int
    side: Side
    move: Move
    before: float
    after: float
    exact: bool
    given_away: float
    better: Move | None
    why: str | None


@dataclass(frozen=True)
class Review:
    """Every move of a game, judged.

    given_away: the seeds that the first player and the second lost by their mistakes.
    decided: the number of the move that decided the game, if one did.
    """

    moves: Table[Verdict] = field(repr=False)
    given_away: tuple[float, float]
    decided: int | None
    summary: str = field(repr=False)

    def to_pandas(self) -> pandas.DataFrame:
        """Its moves."""
        return self.moves.to_pandas()

    def __str__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        mistakes = Table(Verdict, (verdict for verdict in self.moves if verdict.better))
        return f"<p>{html.escape(self.summary)}</p>{mistakes._repr_html_()}"


def review_of(text: str, summary: list[str]) -> Review:
    keys = json.loads(text)
    return Review(
        moves=Table(Verdict, (row_of(Verdict, one) for one in keys["moves"])),
        given_away=(keys["given_away"]["first"], keys["given_away"]["second"]),
        decided=keys["decided"],
        summary="\n".join(summary),
    )
