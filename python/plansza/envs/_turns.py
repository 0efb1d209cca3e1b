"""Two agents that take turns, for PettingZoo."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from plansza.envs._spaces import (
    RENDER_MODES,
    board_space,
    checked_render_mode,
    checked_start,
    rendered,
)
from plansza.errors import IllegalMoveError
from plansza.kalah import Game, Move, Side

Observation = dict[str, NDArray[Any]]


class KalahAECEnv(AECEnv[str, Observation, Any]):
    """`player_0` begins as South. Under the pie rule the last action swaps sides.

    >>> env = KalahAECEnv(Game(pits=1, seeds=2))
    >>> env.reset()
    >>> env.step(0)
    >>> env.rewards
    {'player_0': -1.0, 'player_1': 1.0}
    """

    metadata = {  # noqa: RUF012
        "name": "plansza_kalah_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, game: Game | None = None, render_mode: str | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._start = checked_start(game)
        self.game = self._start
        """As it stands."""
        self._moves: list[Move] = [*range(1, self._start.pits + 1)]
        if self._start.pie:
            self._moves.append("swap")
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {
            agent: spaces.Discrete(len(self._moves)) for agent in self.possible_agents
        }
        self.observation_spaces = {agent: self._observations() for agent in self.possible_agents}

    def _observations(self) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, (len(self._moves),), np.int8)
        return spaces.Dict({"observation": board_space(self._start), "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """A board as the agent sees it, and its action mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """A pit's number less one."""
        return self.action_spaces[agent]

    def _mover(self) -> str:
        return self.possible_agents[self.game._native.seat_to_move()]

    def _side_of(self, agent: str) -> Side:
        is_south = (agent == self._mover()) == (self.game.to_move == "south")
        return "south" if is_south else "north"

    def observe(self, agent: str) -> Observation:
        """The mask is empty unless the agent is to move."""
        legal = self.game.legal_moves if agent == self._mover() else []
        mask = np.array([move in legal for move in self._moves], np.int8)
        return {"observation": self.game.to_numpy(self._side_of(agent)), "action_mask": mask}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the game again. Nothing in it is random."""
        self.game = self._start
        self.agents = self.possible_agents.copy()
        self.agent_selection = self._mover()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def step(self, action: int | None) -> None:
        """Plays for the agent that is selected. Once the game has ended, the action is None."""
        mover = self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self._moves):
            raise IllegalMoveError(
                f"an action is from 0 to {len(self._moves) - 1}, and not {action}"
            )

        if self._moves[action] not in self.game.legal_moves:
            self._end({agent: -1.0 if agent == mover else 1.0 for agent in self.agents})
            return
        self.game = self.game.play(self._moves[action])
        self.agent_selection = self._mover()
        if self.render_mode == "human":
            self.render()
        if self.game.is_over:
            self._end({agent: self._result(agent) for agent in self.agents})

    def _result(self, agent: str) -> float:
        if self.game.winner is None:
            return 0.0
        return 1.0 if self.game.winner == self._side_of(agent) else -1.0

    def _end(self, rewards: dict[str, float]) -> None:
        self.rewards = rewards
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The board as text."""
        return rendered(self.game, self.render_mode)

    def close(self) -> None:
        """It holds nothing that needs closing."""
