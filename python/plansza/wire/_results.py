"""What testing, checking and describing a circuit give."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from plansza._table import Table

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Finding:
    """A warning, and its place in the circuit's text."""

    line: int
    column: int
    message: str


@dataclass(frozen=True)
class TestRow:
    """One row of a table or a sequence, with values by name.

    An `expected` None is any value. An `actual` None is stray pulses.
    """

    __test__: ClassVar[bool] = False  # It is no test of pytest's.

    line: int
    inputs: dict[str, int]
    expected: dict[str, int | None]
    actual: dict[str, int | None]
    passed: bool


@dataclass(frozen=True)
class TestResult:
    """The rows of all a circuit's tests."""

    __test__: ClassVar[bool] = False

    rows: Table[TestRow]

    @property
    def passed(self) -> bool:
        """Whether there are rows, and all of them pass."""
        return len(self.rows) > 0 and all(row.passed for row in self.rows)

    def to_pandas(self) -> pandas.DataFrame:
        """Its rows."""
        return self.rows.to_pandas()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<{sum(row.passed for row in self.rows)} of {len(self.rows)} rows pass>"

    def _repr_html_(self) -> str:
        return f"<p>{repr(self).strip('<>')}</p>{self.rows._repr_html_()}"


def result_of(text: str) -> TestResult:
    rows = (
        TestRow(
            line=row["line"],
            inputs=dict(zip(inputs, row["inputs"], strict=True)),
            expected=dict(zip(probes, row["expected"], strict=True)),
            actual=dict(zip(probes, row["actual"], strict=True)),
            passed=row["passed"],
        )
        for inputs, probes, rows in json.loads(text)
        for row in rows
    )
    return TestResult(Table(TestRow, rows))


@dataclass(frozen=True)
class TruthRow:
    """What the probes answer to some inputs. None is stray pulses."""

    inputs: dict[str, int]
    outputs: dict[str, int | None]


@dataclass(frozen=True)
class Description:
    """What a circuit does, as measured.

    delays: for each probe that ever fires, the least and the greatest.
    minimum_period: the shortest from which on it works, unless it works at `only_periods`.
    """

    inputs: list[str]
    probes: list[str]
    rows: Table[TruthRow]
    delays: dict[str, tuple[int, int]]
    minimum_period: int | None
    only_periods: list[int] | None

    def to_pandas(self) -> pandas.DataFrame:
        """The truth table, with a column for each input and probe."""
        import pandas

        return pandas.DataFrame([row.inputs | row.outputs for row in self.rows])

    def _repr_html_(self) -> str:
        return self.rows._repr_html_()


def description_of(text: str) -> Description:
    keys = json.loads(text)
    inputs = keys["inputs"]
    probes = keys["probes"]
    rows = (
        TruthRow(
            inputs=dict(zip(inputs, row["inputs"], strict=True)),
            outputs=dict(zip(probes, row["outputs"], strict=True)),
        )
        for row in keys["rows"]
    )
    delays = zip(probes, keys["delays"], strict=True)
    return Description(
        inputs=inputs,
        probes=probes,
        rows=Table(TruthRow, rows),
        delays={name: (one["least"], one["greatest"]) for name, one in delays if one},
        minimum_period=keys["minimum_period"],
        only_periods=keys["only_periods"],
    )
