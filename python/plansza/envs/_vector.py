"""Thousands of games in one call, for Gymnasium."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from plansza._quantities import Time
from plansza.envs._spaces import board_space, checked_start
from plansza.kalah import Game, GameBatch, Side, Step


class KalahVectorEnv(VectorEnv[NDArray[np.int16], NDArray[Any], NDArray[Any]]):
    """A `GameBatch` as Gymnasium has it. A game that ends starts again in the same step.

    With no `opponent` the agent plays both sides, and `info["north_to_move"]` says which. A reward
    is then for the side that was asked.

    >>> envs = KalahVectorEnv(4096, opponent=None)
    >>> boards, info = envs.reset(seed=1)
    >>> boards, rewards, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
    >>> boards.shape
    (4096, 14)
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        game: Game | None = None,
        opponent: str | None = "easy",
        side: Side = "south",
        time: Time = 0.1,
    ) -> None:
        self.num_envs = num_envs
        self._game = checked_start(game)
        self._opponent = opponent
        self._side: Side = side
        self._time = time
        self._start(0)
        self.single_observation_space = board_space(self._game)
        self.single_action_space = spaces.Discrete(self._game.pits)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _start(self, seed: int) -> None:
        self._batch = GameBatch(
            self.num_envs,
            self._game,
            opponent=self._opponent,
            side=self._side,
            seed=seed,
            time=self._time,
        )

    def _info(self, step: Step) -> dict[str, Any]:
        # By Gymnasium's custom, `_key` says which games have that key.
        everywhere = np.ones(self.num_envs, np.bool_)
        return {
            "action_mask": step.legal.view(np.int8),
            "_action_mask": everywhere,
            "north_to_move": step.north_to_move,
            "_north_to_move": everywhere,
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int16], dict[str, Any]]:
        """Starts all games."""
        super().reset(seed=seed)
        self._start(int(self.np_random.integers(2**63)))
        step = self._batch.look()
        return step.boards, self._info(step)

    def step(
        self, actions: NDArray[Any]
    ) -> tuple[NDArray[np.int16], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Sows a pit in each game. `info["final_obs"]` has the last boards of those that end."""
        step = self._batch.step(actions)
        info = self._info(step)
        if len(step.last_boards):
            final_boards = np.zeros_like(step.boards)
            final_boards[step.ended] = step.last_boards
            info |= {"final_obs": final_boards, "_final_obs": step.ended}
            info |= {"final_info": {}, "_final_info": step.ended}
        return step.boards, step.rewards, step.ended, np.zeros(self.num_envs, np.bool_), info
