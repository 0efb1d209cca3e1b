"""Many games in step."""

from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plansza import _native
from plansza._arrays import whole_numbers
from plansza._quantities import Time, count, seconds
from plansza._work import USUAL, Limits, Work
from plansza.errors import InputError
from plansza.kalah._game import Game, Side


class Step(NamedTuple):
    """The games as they stand, and what the last step did to them.

    boards: a row for each game, as `Game.to_numpy` gives it for the side to move.
    legal: whether each pit of each game can be sown.
    rewards: 1, -1 or 0 for the side that was asked, if its game has ended; else 0.
    last_boards: a row for each game that has ended, as the side that was asked saw it last.
    """

    boards: NDArray[np.int16]
    legal: NDArray[np.bool_]
    north_to_move: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    ended: NDArray[np.bool_]
    last_boards: NDArray[np.int16]


class GameBatch:
    """Games that all get a move in one call. One that ends starts again at once.

    They start from the position of `game`, with South to move. The caller plays both sides; or
    with a level as the `opponent`, only that `side`. An action is a pit's number less one, and
    an illegal one loses.

    >>> batch = GameBatch(1000, Game(pits=6, seeds=4))
    >>> step = batch.step(np.full(1000, 2))
    >>> step.boards[0].tolist(), bool(step.north_to_move.any())
    ([4, 4, 0, 5, 5, 5, 1, 4, 4, 4, 4, 4, 4, 0], False)
    """

    def __init__(
        self,
        games: int,
        game: Game | None = None,
        *,
        opponent: str | None = None,
        side: Side = "south",
        seed: int = 0,
        time: Time = 0.1,
        **limits: Unpack[Limits],
    ) -> None:
        if side not in ("south", "north"):
            raise InputError(f'the side is "south" or "north", and not {side!r}')
        game = game or Game()
        self._games = count(games, "games")
        self._pits = game.pits
        settings = {
            "level": opponent,
            "side": "north" if side == "south" else "south",
            "seed": count(seed, "seed"),
            "seconds": seconds(time),
        }
        with Work(limits) as work:
            against = None if opponent is None else settings
            self._native = _native.GameBatch(game._native, self._games, against, work)

    def __len__(self) -> int:
        return self._games

    def look(self) -> Step:
        """The games as they stand, with no move made."""
        return self._step(b"")

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game, and lets any opponent answer."""
        indices = whole_numbers(actions, np.uint8, "actions")
        if indices.shape != (self._games,):
            raise InputError(f"{self._games} games need as many actions, and not {indices.shape}")
        return self._step(indices.tobytes())

    def _step(self, indices: bytes) -> Step:
        arrays = self._native.step(indices, USUAL)
        holes = 2 * self._pits + 2
        return Step(
            boards=np.frombuffer(arrays["boards"], np.int16).reshape(-1, holes),
            legal=np.frombuffer(arrays["legal"], np.bool_).reshape(-1, self._pits),
            north_to_move=np.frombuffer(arrays["north_to_move"], np.bool_),
            rewards=np.frombuffer(arrays["rewards"], np.float32),
            ended=np.frombuffer(arrays["ended"], np.bool_),
            last_boards=np.frombuffer(arrays["last_boards"], np.int16).reshape(-1, holes),
        )
