"""Players, and one game between two of them."""

from collections.abc import Callable
from typing import TypeAlias, Unpack

from plansza import _native
from plansza._quantities import Time, count, seconds
from plansza._work import USUAL, Limits, Work
from plansza.kalah._game import Game, Move, move_of
from plansza.kalah._record import Record

LEVELS: tuple[str, ...] = tuple(_native.levels())
"""From the weakest to the strongest."""

Player: TypeAlias = Callable[[Game], Move]
"""It is given a game in which it is to move."""


class Computer:
    """One of the `LEVELS`, as a `Player` that takes at most so much `time` for a move.

    >>> Computer("engine", time=60)(Game(pits=4, seeds=3))
    2
    """

    def __init__(
        self, level: str = "engine", *, seed: int = 0, time: Time = 1, **limits: Unpack[Limits]
    ) -> None:
        self.__name__ = level
        self._seconds = seconds(time)
        with Work(limits) as work:
            self._native = _native.Computer(level, count(seed, "seed"), work)

    def __call__(self, game: Game) -> Move:
        return move_of(self._native.choose(game._native, self._seconds, USUAL))

    def __repr__(self) -> str:
        return f"Computer({self.__name__!r})"


def name_of(player: Player) -> str:
    return str(getattr(player, "__name__", type(player).__name__))


def play(
    first: Player | str,
    second: Player | str,
    game: Game | None = None,
    *,
    seed: int = 0,
    time: Time = 1,
) -> Record:
    """Plays a game to its end. A player is a function, or a level with that `seed` and `time`.

    There is no clock, and whatever a function raises is raised here.

    >>> def last_pit(game):
    ...     return game.legal_moves[-1]
    >>> record = play(last_pit, "engine", Game(pits=4, seeds=3), time=60)
    >>> record.names[record.winner]
    'engine'
    """
    players = [
        Computer(player, seed=(2 * seed + seat) % 2**64, time=time)
        if isinstance(player, str)
        else player
        for seat, player in enumerate([first, second])
    ]
    game = game or Game()
    while not game.is_over:
        game = game.play(players[game._native.seat_to_move()](game))
    return Record(game, *map(name_of, players))
