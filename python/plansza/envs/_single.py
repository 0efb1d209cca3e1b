"""One game against a level, for Gymnasium."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from plansza._quantities import Time
from plansza.envs._spaces import (
    RENDER_MODES,
    board_space,
    checked_render_mode,
    checked_start,
    rendered,
)
from plansza.kalah import Game, GameBatch, Side


class KalahEnv(gymnasium.Env[NDArray[np.int16], np.int64]):
    """The agent plays one `side` against a level. `gymnasium.make("plansza/Kalah-v0")` makes one.

    >>> env = KalahEnv(opponent="easy")
    >>> board, info = env.reset(seed=1)
    >>> board, reward, ended, _, info = env.step(2)
    >>> info["action_mask"].tolist()
    [1, 1, 0, 1, 1, 1]
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Game | None = None,
        opponent: str = "easy",
        side: Side = "south",
        time: Time = 0.1,
        render_mode: str | None = None,
    ) -> None:
        self._game = checked_start(game)
        self._opponent = opponent
        self._side: Side = side
        self._time = time
        self._start(0)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = board_space(self._game)
        self.action_space = gymnasium.spaces.Discrete(self._game.pits)

    def _start(self, seed: int) -> None:
        self._batch = GameBatch(
            1, self._game, opponent=self._opponent, side=self._side, seed=seed, time=self._time
        )
        self._board: NDArray[np.int16] = self._batch.look().boards[0]

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each pit that can be sown."""
        return np.array(self._board[: self._game.pits] > 0, np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int16], dict[str, Any]]:
        """Starts a game, in which the opponent has made any first moves."""
        super().reset(seed=seed)
        self._start(int(self.np_random.integers(2**63)))
        return self._board.copy(), {"action_mask": self.action_masks()}

    def step(
        self, action: np.int64 | int
    ) -> tuple[NDArray[np.int16], float, bool, bool, dict[str, Any]]:
        """Sows a pit, and lets the opponent answer."""
        step = self._batch.step(np.array([action]))
        has_ended = bool(step.ended[0])
        self._board = (step.last_boards if has_ended else step.boards)[0]
        info = {"action_mask": self.action_masks()}
        if self.render_mode == "human":
            self.render()
        return self._board.copy(), float(step.rewards[0]), has_ended, False, info

    def render(self) -> Any:
        """The board as text, with the agent as South."""
        return rendered(Game.from_board(self._board), self.render_mode)


gymnasium.register(
    "plansza/Kalah-v0",
    entry_point="plansza.envs:KalahEnv",
    vector_entry_point="plansza.envs:KalahVectorEnv",
)
