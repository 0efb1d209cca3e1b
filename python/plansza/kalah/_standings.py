"""What a tournament has come to."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plansza import _native
from plansza._table import Table, row_of
from plansza.kalah._record import Record

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Standing:
    """One entrant's results. The rating is in Elo round a mean of 0, with its 95% interval."""

    rank: int
    name: str
    games: int
    wins: int
    draws: int
    losses: int
    points: float
    forfeits: int
    rating: float | None
    rating_low: float | None
    rating_high: float | None


@dataclass(frozen=True)
class TournamentGame:
    """One game. The `winner` is "first" or "second", and `detail` explains a forfeit."""

    game: int
    first: str
    second: str
    first_store: int
    second_store: int
    winner: str | None
    reason: str
    moves: int
    detail: str | None


class Standings:
    """The entrants by rank, and the games."""

    def __init__(self, native: _native.Results, folder: object) -> None:
        self._native = native
        # A temporary folder lasts as long as this, for `records` to read.
        self._folder = folder
        self._json = native.json().rstrip()
        keys = json.loads(self._json)
        self.rows = Table(Standing, (row_of(Standing, row) for row in keys["standings"]))
        self.games = Table(TournamentGame, (row_of(TournamentGame, row) for row in keys["games"]))
        self.accepted: str | None = (keys["sprt"] or {}).get("accepted")
        """The hypothesis that an SPRT has accepted."""
        self.skipped: list[dict[str, str]] = keys["skipped"]
        """The submissions that could not be started, and why."""

    def records(self) -> list[Record]:
        """Every game, move by move."""
        return [Record._of(native) for native in self._native.records()]

    def to_json(self) -> str:
        """The line of `plansza kalah tournament --json`."""
        return self._json

    def to_pandas(self) -> pandas.DataFrame:
        """Its rows."""
        return self.rows.to_pandas()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Standings of {len(self.rows)} entrants after {len(self.games)} games>"

    def _repr_html_(self) -> str:
        return self.rows._repr_html_()
