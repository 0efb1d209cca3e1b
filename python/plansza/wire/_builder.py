"""Assembling a circuit from parts."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias, Unpack

from plansza import _native
from plansza._quantities import count, optional_count
from plansza._table import Table
from plansza._work import Limits, Work
from plansza.errors import InputError
from plansza.wire._circuit import Circuit

_DIRECTIONS = ("right", "down", "left", "up")

Rows: TypeAlias = Iterable[tuple[Sequence[int], Sequence[int | None]]]
"""For each row its inputs, and its answers, of which None is any."""


@dataclass(frozen=True)
class Part:
    """A built-in part. Its ports are given from its anchor, when it faces right."""

    name: str
    summary: str
    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    delay: int
    minimum_period: int


def parts() -> Table[Part]:
    """The data sheets of the built-in parts."""
    return Table(Part, (Part(**keys) for keys in json.loads(_native.parts())))


class Builder:
    """Writes a circuit statement by statement. Nothing is checked until `build`.

    >>> circuit = (
    ...     Builder()
    ...     .input("a", 0, 0).input("b", 0, 12).probe("q", 50, 6)
    ...     .part("XOR", 20, 3, name="gate")
    ...     .join("a", "gate.a").join("b", "gate.b").join("gate.out", "q")
    ...     .table(["a", "b"], ["q"], [((0, 1), (1,)), ((1, 1), (0,))])
    ...     .build()
    ... )
    >>> circuit.test().passed
    True
    """

    def __init__(self) -> None:
        self._native = _native.CircuitBuilder()

    def part(
        self,
        kind: str,
        x: int,
        y: int,
        *,
        name: str | None = None,
        direction: Literal["right", "down", "left", "up"] = "right",
        mirrored: bool = False,
        phase: int | Literal["auto"] = 0,
        size: int | None = None,
    ) -> Self:
        """One of the `parts`, or one that is defined. `size` is a Clock's period or a Delay's ticks."""
        if direction not in _DIRECTIONS:
            raise InputError(f"a part faces right, down, left or up, and not {direction!r}")
        self._native.part(
            {
                "kind": kind,
                "x": x,
                "y": y,
                "name": name,
                "quarter_turns": _DIRECTIONS.index(direction),
                "mirrored": mirrored,
                "phase": None if phase == "auto" else phase,
                "size": optional_count(size, "size", 32),
            }
        )
        return self

    def join(self, source: str, target: str) -> Self:
        """A routed wire between inputs, probes, or ports such as "gate.a". It arrives in step."""
        self._native.join(source, target)
        return self

    def wire(self, *corners: tuple[int, int]) -> Self:
        """A wire that runs diagonally, and then straight, from each corner to the next."""
        self._native.wire([(x, y) for x, y in corners])
        return self

    def cell(self, x: int, y: int, state: int = 3) -> Self:
        """One cell, on top of all else: 0 empty, 1 a head, 2 a tail, 3 a conductor."""
        self._native.cell(x, y, count(state, "state", 2))
        return self

    def input(self, name: str, x: int, y: int) -> Self:
        """An input; or in a definition, an input port."""
        self._native.input(name, x, y)
        return self

    def probe(self, name: str, x: int, y: int) -> Self:
        """A probe; or in a definition, an output port."""
        self._native.probe(name, x, y)
        return self

    def bus(self, name: str, members: Sequence[str]) -> Self:
        """Makes one number of some inputs, or probes. The highest bit comes first."""
        self._native.bus(name, list(members))
        return self

    def define(self, name: str, body: Builder) -> Self:
        """A part of your own, made of what `body` has so far."""
        if body is self:
            raise InputError("a part cannot be defined by the builder that it is for")
        self._native.define(name, body._native)
        return self

    def table(self, inputs: Sequence[str], probes: Sequence[str], rows: Rows) -> Self:
        """A test in which each row is fed alone."""
        self._native.test(list(inputs), list(probes), _listed(rows), False)
        return self

    def sequence(self, inputs: Sequence[str], probes: Sequence[str], rows: Rows) -> Self:
        """A test in which the rows follow each other, a period apart."""
        self._native.test(list(inputs), list(probes), _listed(rows), True)
        return self

    def text(self, statements: str) -> Self:
        """Any statements, as a file spells them."""
        self._native.text(statements)
        return self

    def build(self, **limits: Unpack[Limits]) -> Circuit:
        """The circuit. An error's line is that of the statement, counted from 2."""
        with Work(limits) as work:
            return Circuit(self._native.build(work))


def _listed(rows: Rows) -> list[tuple[list[int], list[int | None]]]:
    return [
        (
            [count(one, "an input") for one in fed],
            [optional_count(one, "an answer") for one in right],
        )
        for fed, right in rows
    ]
