"""A circuit as a value."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from plansza import _native
from plansza._animation import Animation
from plansza._arrays import whole_numbers
from plansza._quantities import Count, FilePath, count, optional_count
from plansza._table import Table
from plansza._work import USUAL, Limits, Work
from plansza.errors import _warn
from plansza.life import Pattern
from plansza.wire._results import Description, Finding, TestResult, description_of, result_of
from plansza.wire._trace import Trace

Drive: TypeAlias = Mapping[str, ArrayLike]
"""For an input its bits, and for a bus its numbers: one each period."""


def _listed(drive: Drive | None) -> list[tuple[str, list[int]]]:
    return [
        (name, whole_numbers(values, np.uint64, f"the values of {name}").ravel().tolist())
        for name, values in (drive or {}).items()
    ]


class Circuit:
    """Parts, wires, inputs, probes and tests. It never changes, and `str` gives its file.

    >>> adder = Circuit.load("adder")
    >>> adder.trace({"a": [3, 9], "b": [4, 15]}).values["sum"].tolist()
    [7, 24]
    """

    def __init__(self, native: _native.Circuit) -> None:
        self._native = native

    @classmethod
    def load(cls, source: FilePath, **limits: Unpack[Limits]) -> Circuit:
        """Reads a circuit file, a Wireworld pattern of any format, or one of the `EXAMPLES`."""
        with Work(limits) as work:
            native, warnings = _native.Circuit.load(source, work)
        _warn(warnings)
        return cls(native)

    @classmethod
    def parse(cls, text: str, **limits: Unpack[Limits]) -> Circuit:
        """Reads the text of a circuit file."""
        with Work(limits) as work:
            return cls(_native.Circuit.parse(text, work))

    def save(self, path: FilePath, **limits: Unpack[Limits]) -> None:
        """Writes the format that the name ends in, such as .wire, .rle or .png."""
        with Work(limits) as work:
            _warn([self._native.save(path, work)])

    @property
    def period(self) -> int:
        """The generations between two bits of a signal."""
        return self._native.period()

    @property
    def pattern(self) -> Pattern:
        """Its cells: 1 is a head, 2 a tail and 3 a conductor."""
        return Pattern._of(self._native.pattern())

    def test(self, **limits: Unpack[Limits]) -> TestResult:
        """Runs the tables and sequences of its file.

        >>> Circuit.load("xor").test()
        <4 of 4 rows pass>
        """
        with Work(limits) as work:
            return result_of(self._native.test(work))

    def check(self, **limits: Unpack[Limits]) -> Table[Finding]:
        """Its late inputs, accidental contacts and open ends.

        >>> [finding.line for finding in Circuit.parse("Input: 0, 0, a\\nDiode: 0, 0").check()]
        [2]
        """
        with Work(limits) as work:
            return Table(Finding, (Finding(*one) for one in self._native.check(work)))

    def describe(self, **limits: Unpack[Limits]) -> Description:
        """Measures its truth table, its delays and the periods at which it works.

        >>> Circuit.load("xor").describe().rows[3].outputs
        {'out': 0}
        """
        with Work(limits) as work:
            return description_of(self._native.describe(work))

    def trace(
        self, drive: Drive | None = None, generations: Count | None = None, **limits: Unpack[Limits]
    ) -> Trace:
        """Feeds its inputs and watches its probes; by default until the answers have come."""
        length = optional_count(generations, "generations")
        with Work(limits) as work:
            return Trace(self._native.trace(_listed(drive), length, work))

    def run(
        self, generations: Count, drive: Drive | None = None, **limits: Unpack[Limits]
    ) -> Pattern:
        """Its cells so many generations later."""
        length = count(generations, "generations", None)
        with Work(limits) as work:
            return Pattern._of(self._native.run(_listed(drive), length, work))

    def animate(
        self,
        drive: Drive | None = None,
        generations: Count | None = None,
        *,
        every: Count | None = None,
        **limits: Unpack[Limits],
    ) -> Animation:
        """Its run; by default until the answers have come, or with no `drive` for one period."""
        length = optional_count(generations, "generations", None)
        stride = optional_count(every, "every", None) or None
        with Work(limits) as work:
            return Animation(self._native.gif(_listed(drive), length, stride, work))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Circuit) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Callable[[str], Circuit], tuple[str]]:
        return Circuit.parse, (self._native.whole_text(),)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Circuit of {len(str(self).splitlines())} lines>"

    def _repr_png_(self) -> bytes:
        return self._native.png(USUAL)


def build(source: FilePath, **limits: Unpack[Limits]) -> Circuit:
    """Lays out a circuit from equations, a table or BLIF, with tests that it has passed.

    A string of several lines, or with `=` in it, is the source itself. Anything else is its file.

    >>> gate = build("q = a & !b")
    >>> gate.trace({"a": [1, 1, 0], "b": [0, 1, 0]}).values["q"].tolist()
    [1, 0, 0]
    """
    is_text = isinstance(source, str) and ("=" in source or "\n" in source)
    with Work(limits) as work:
        native, notes = _native.Circuit.build(os.fspath(source) if is_text else None, source, work)
    _warn(notes)
    return Circuit(native)
