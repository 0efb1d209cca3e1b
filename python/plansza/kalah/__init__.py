"""Kalah: games, exact values, reviews, matches and tournaments.

Pits are numbered from 1, in each player's own order of sowing. A value is the final difference
of the stores for the player to move.
"""

from plansza.kalah._batch import GameBatch, Step
from plansza.kalah._engine import Engine, analyze, move_values, review, solve, values
from plansza.kalah._findings import Analysis, MoveValue, Review, Verdict
from plansza.kalah._game import Game, Move, Side
from plansza.kalah._players import LEVELS, Computer, Player, play
from plansza.kalah._record import Record
from plansza.kalah._standings import Standing, Standings, TournamentGame
from plansza.kalah._tournament import tournament

__all__ = [
    "LEVELS",
    "Analysis",
    "Computer",
    "Engine",
    "Game",
    "GameBatch",
    "Move",
    "MoveValue",
    "Player",
    "Record",
    "Review",
    "Side",
    "Standing",
    "Standings",
    "Step",
    "TournamentGame",
    "Verdict",
    "analyze",
    "move_values",
    "play",
    "review",
    "solve",
    "tournament",
    "values",
]
