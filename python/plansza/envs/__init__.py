"""Kalah for reinforcement learning. It needs the extra `learning`.

In all three, an observation is the mover's pits and store and then the other's, and an action is a
pit's number less one. An illegal action loses, so each gives an `action_mask`. The reward is 1, -1
or 0 when a game ends. A player who earns an extra turn is asked again.
"""

from plansza.envs._single import KalahEnv
from plansza.envs._turns import KalahAECEnv
from plansza.envs._vector import KalahVectorEnv

__all__ = ["KalahAECEnv", "KalahEnv", "KalahVectorEnv"]
