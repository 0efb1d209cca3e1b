"""Conway's Life and its relatives: patterns, what they are, and what soups leave."""

from plansza import _native
from plansza.life._board import Board
from plansza.life._census import Census, CensusRow, Lifespan, census, soup
from plansza.life._identity import Identity, ObjectCount
from plansza.life._pattern import Area, Pattern

CLASSICS: tuple[str, ...] = tuple(_native.classics())
"""The names of the built-in patterns."""

__all__ = [
    "CLASSICS",
    "Area",
    "Board",
    "Census",
    "CensusRow",
    "Identity",
    "Lifespan",
    "ObjectCount",
    "Pattern",
    "census",
    "soup",
]
