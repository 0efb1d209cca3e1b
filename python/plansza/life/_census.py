"""Searching soups."""

from __future__ import annotations

import html
import json
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from plansza import _native
from plansza._animation import html_image
from plansza._quantities import Count, FilePath, count
from plansza._table import MOST_SHOWN, Table, html_table, row_of
from plansza._work import Limits, Work
from plansza.life._pattern import Pattern

if TYPE_CHECKING:
    import pandas
    from distributed import Client


@dataclass(frozen=True)
class CensusRow:
    """One kind of object, with the numbers of the first few `soups` that hold it."""

    apgcode: str
    name: str | None
    count: int
    soups: list[int]


@dataclass(frozen=True)
class Lifespan:
    """How long a soup took to settle."""

    soup: int
    generations: int


class Census:
    """What some soups have left. `+` adds one of other soups of the same series."""

    def __init__(self, native: _native.Census) -> None:
        self._native = native
        keys = json.loads(native.json())
        self.seed: str = keys["seed"]
        self.rule: str = keys["rule"]
        self.symmetry: str = keys["symmetry"]
        self.soups: int = keys["soups"]
        """How many have been searched."""
        self.objects: int = keys["objects"]
        """How many they have left."""
        self.rows = Table(CensusRow, (row_of(CensusRow, row) for row in keys["census"]))
        """The commonest first."""
        self.counts: dict[str, int] = {row.apgcode: row.count for row in self.rows}
        """By apgcode."""
        lives = (Lifespan(one["soup"], int(one["generations"])) for one in keys["longest_lived"])
        self.longest_lived = Table(Lifespan, lives)

    @classmethod
    def load(cls, path: FilePath) -> Census:
        """Reads the file of `census` or of `plansza life census -o`."""
        return cls(_native.Census.load(path))

    def save(self, path: FilePath) -> None:
        """Writes .csv, .html or apgsearch's .txt; or under any other name, what `load` reads."""
        self._native.save(path)

    def soup(self, index: int) -> Pattern:
        """The soup of its series with this number."""
        return Pattern._of(self._native.soup(count(index, "index")))

    def to_json(self) -> str:
        """The line of `plansza life census --json`."""
        return self._native.json()

    def to_pandas(self) -> pandas.DataFrame:
        """Its rows."""
        return self.rows.to_pandas()

    def __add__(self, other: Census) -> Census:
        return Census(self._native.merged(other._native))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Census) and self._native.has_same_counts(other._native)

    def __reduce__(self) -> tuple[Callable[[str], Census], tuple[str]]:
        return _unpickled, (self.to_json(),)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Census of {self.objects:,} objects in {self.soups:,} soups of {self.rule}>"

    def _repr_html_(self) -> str:
        def cells(row: CensusRow) -> list[str]:
            picture = ""
            if row.apgcode.startswith("x"):
                file = Pattern.load(row.apgcode, rule=self.rule)._repr_png_()
                picture = html_image(file, "png", "max-width: 72px; max-height: 40px")
            return [
                picture,
                html.escape(row.apgcode),
                html.escape(row.name or ""),
                f"{row.count:,}",
            ]

        rows = map(cells, self.rows[:MOST_SHOWN])
        caption = f"{len(self.rows):,} kinds of object in {self.soups:,} soups of {self.rule}"
        return html_table(["", "apgcode", "name", "count"], rows, caption)


def _unpickled(text: str) -> Census:
    return Census(_native.Census.from_json(text))


def soup(seed: str, index: int = 0, *, rule: str = "B3/S23", symmetry: str = "C1") -> Pattern:
    """One of Catagolue's soups.

    >>> soup("k_abc", 7).bounds[2:]
    (16, 16)
    """
    return Pattern._of(_native.Census(seed, rule, symmetry).soup(count(index, "index")))


def census(
    seed: str,
    soups: Count,
    *,
    start: Count = 0,
    rule: str = "B3/S23",
    symmetry: str = "C1",
    file: FilePath | None = None,
    client: Client | None = None,
    **limits: Unpack[Limits],
) -> Census:
    """Counts what so many of Catagolue's soups leave, from the one numbered `start`.

    It saves to the `file` every few seconds and when it ends, and goes on from what that holds, as
    `plansza life census -o` does. With a Dask `client`, its workers search.

    >>> found = census(seed="k_abc", soups=200)
    >>> found.rows[0].name
    'block'
    >>> census("k_abc", 50) + census("k_abc", 150, start=50) == found
    True
    """
    first = count(start, "start")
    end = count(first + count(soups, "soups"), "the number of the last soup")
    found = _native.Census(seed, rule, symmetry)
    work = Work(limits)
    with (
        work as native,
        nullcontext() if file is None else closing(_native.CensusFile(file)) as kept,
    ):
        if kept is not None:
            found = kept.resume(found)
        if client is None:
            return Census(found.searched(first, end, 0, kept, native))
        from plansza._cluster.census import search

        empty = _native.Census(seed, rule, symmetry)
        return Census(search(client, empty, found, range(first, end), kept, work))
