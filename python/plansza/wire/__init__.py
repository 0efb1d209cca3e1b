"""Wireworld circuits: loading, assembling, building from logic, tracing and testing."""

from plansza import _native
from plansza.wire._builder import Builder, Part, parts
from plansza.wire._circuit import Circuit, build
from plansza.wire._results import Description, Finding, TestResult, TestRow, TruthRow
from plansza.wire._trace import Trace

EXAMPLES: tuple[str, ...] = tuple(_native.examples())
"""The names of the built-in circuits."""

__all__ = [
    "EXAMPLES",
    "Builder",
    "Circuit",
    "Description",
    "Finding",
    "Part",
    "TestResult",
    "TestRow",
    "Trace",
    "TruthRow",
    "build",
    "parts",
]
