"""A tournament's entrants and settings, in a form that can be sent to a worker."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

from plansza import _native
from plansza.kalah._game import Game
from plansza.kalah._players import Player


@dataclass(frozen=True)
class TournamentPlan:
    """The entrants are those of the file or folder at `path`, if there is one."""

    path: str | None
    entrants: list[tuple[str | None, Player | str]]
    game: Game | None
    settings: dict[str, object]

    def native(self) -> _native.Tournament:
        entrants = [(name, _for_referee(player)) for name, player in self.entrants]
        game = None if self.game is None else self.game._native
        return _native.Tournament(self.path, entrants, self.settings | {"game": game})

    def for_workers(self) -> TournamentPlan:
        """A worker has another current folder, and gets each game with its opening."""
        settings = self.settings | {"openings": None}
        if self.path is None:
            return replace(self, settings=settings | {"base": os.getcwd()})
        return replace(self, path=os.path.abspath(self.path), settings=settings)


def _for_referee(player: Player | str) -> Callable[[_native.Game], str] | str:
    if isinstance(player, str):
        return player
    return lambda game: str(player(Game._of(game)))
