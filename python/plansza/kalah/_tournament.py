"""Many games between levels, programs and functions."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, Unpack

from plansza._quantities import FilePath, Time, optional_count, optional_seconds
from plansza._work import Limits, Work
from plansza.errors import InputError
from plansza.kalah._game import Game
from plansza.kalah._plan import TournamentPlan
from plansza.kalah._players import Computer, Player, name_of
from plansza.kalah._standings import Standings

if TYPE_CHECKING:
    from distributed import Client


def tournament(
    entrants: Iterable[Player | str] | Mapping[str, Player | str] | FilePath,
    *,
    game: Game | None = None,
    games: int | None = None,
    format: Literal["round-robin", "gauntlet", "swiss"] | None = None,
    rounds: int | None = None,
    time: Time | None = None,
    game_time: str | None = None,
    margin: Time | None = None,
    on_timeout: Literal["lose", "random"] | None = None,
    openings: FilePath | None = None,
    opening_moves: int | None = None,
    seed: int | None = None,
    sprt: tuple[float, float] | str | None = None,
    concurrency: int | None = None,
    folder: FilePath | Literal[True] | None = None,
    client: Client | None = None,
    **limits: Unpack[Limits],
) -> Standings:
    """Plays the entrants against each other, under a referee's clock, and rates them.

    An entrant is a level, a command or a function; a mapping names them. A path is a tournament
    file or a folder of submissions. The settings are the flags of `plansza kalah tournament`,
    with its defaults: 20 `games` for each pairing, and a `time` of 1 s a move.

    The games are kept in `folder`, from which a later run goes on; True is the folder that the
    command line would choose. `concurrency` games are played at once, by default as many as
    `threads` or else one. With a Dask `client`, each thread of its workers plays one.

    A function that raises, returns an illegal move or runs out of time loses that game.

    >>> def first_pit(game):
    ...     return game.legal_moves[0]
    >>> standings = tournament([first_pit, "hard"], games=4, time=60)
    >>> [(row.name, row.wins) for row in standings.rows]
    [('hard', 4), ('first_pit', 0)]
    """
    work = Work(limits)
    settings: dict[str, object] = {
        "games": optional_count(games, "games", 32),
        "format": format,
        "rounds": optional_count(rounds, "rounds", 32),
        "time": optional_seconds(time),
        "game_time": game_time,
        "margin": optional_seconds(margin),
        "on_timeout": on_timeout,
        "openings": openings,
        "opening_moves": optional_count(opening_moves, "opening_moves", 32),
        "seed": optional_count(seed, "seed"),
        "sprt": ",".join(map(str, sprt)) if isinstance(sprt, tuple) else sprt,
        "concurrency": optional_count(concurrency, "concurrency") or work.threads,
        "base": None,
    }
    if isinstance(entrants, str | os.PathLike):
        plan = TournamentPlan(os.fspath(entrants), [], game, settings)
    else:
        plan = TournamentPlan(None, _named(entrants), game, settings)
    native = plan.native()

    temporary = None
    if folder is None:
        temporary = tempfile.TemporaryDirectory()
        folder = temporary.name
    elif folder is True:
        folder = native.usual_folder()
    with work as native_work:
        if client is None:
            return Standings(native.run(folder, native_work), temporary)
        from plansza._cluster.tournament import play

        return Standings(play(client, native.open(folder, native_work), plan, work), temporary)


def _named(
    entrants: Iterable[Player | str] | Mapping[str, Player | str],
) -> list[tuple[str | None, Player | str]]:
    """A level or a command with no name gets one from the referee."""
    named: list[tuple[str | None, Player | str]]
    if isinstance(entrants, Mapping):
        named = list(entrants.items())
    else:
        named = [(None if isinstance(one, str) else name_of(one), one) for one in entrants]
    for _, player in named:
        if isinstance(player, Computer):
            raise InputError(f"in a tournament a level is given by its name: {player.__name__!r}")
        if not isinstance(player, str) and not callable(player):
            raise InputError(f"an entrant is a level, a command or a function, and not {player!r}")
    return named
