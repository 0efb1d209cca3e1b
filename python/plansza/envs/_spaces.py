"""What all the environments have in common."""

from typing import Any

import numpy as np
from gymnasium import spaces

from plansza.errors import InputError
from plansza.kalah import Game

RENDER_MODES = ["ansi", "human"]


def board_space(game: Game) -> spaces.Space[Any]:
    board = game.to_numpy()
    return spaces.Box(0, int(board.sum()), board.shape, np.int16)


def checked_start(game: Game | None) -> Game:
    game = game or Game()
    if game.is_over:
        raise InputError("the game is over before it starts")
    return game


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InputError(f'the render mode is "ansi" or "human", and not {mode!r}')
    return mode


def rendered(game: Game, mode: str | None) -> str | None:
    """The board as text for "ansi". For "human" it is printed."""
    if mode == "human":
        print(game)
    return str(game) if mode == "ansi" else None
