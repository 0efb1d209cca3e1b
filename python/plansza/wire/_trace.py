"""What the inputs and probes of a circuit have seen."""

from __future__ import annotations

import html
import json
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plansza._table import MOST_SHOWN, html_table

if TYPE_CHECKING:
    import pandas


class Trace:
    """A run of a circuit, as arrays by the name of each signal."""

    def __init__(self, text: str) -> None:
        keys = json.loads(text)
        channels = keys["channels"]
        self.generations = int(keys["generations"])
        self.period: int = keys["period"]
        self.values = {one["name"]: _masked(one["values"]) for one in channels}
        """A value for each period, of buses too, with the delay taken off. Stray pulses are masked."""
        self.pulses: dict[str, NDArray[np.int64]] = {
            one["name"]: np.array(one["pulses"], np.int64)
            for one in channels
            if one["kind"] != "bus"
        }
        """The generations at which an input or a probe had an electron's head."""

    def to_numpy(self) -> NDArray[np.bool_]:
        """The waveforms: a row for each generation from 0, and a column for each of `pulses`."""
        waves = np.zeros((self.generations + 1, len(self.pulses)), np.bool_)
        for column, pulses in enumerate(self.pulses.values()):
            waves[pulses, column] = True
        return waves

    def to_pandas(self) -> pandas.DataFrame:
        """The `values`, with a row for each period."""
        import pandas

        columns = {
            name: pandas.Series(one.tolist(), dtype="UInt64") for name, one in self.values.items()
        }
        return pandas.DataFrame(columns)

    def __repr__(self) -> str:
        return f"<Trace of {', '.join(self.values)} for {self.generations} generations>"

    def _repr_html_(self) -> str:
        shown = {name: values[:MOST_SHOWN].tolist() for name, values in self.values.items()}
        rows = (
            [html.escape(name), *("?" if value is None else str(value) for value in values)]
            for name, values in shown.items()
        )
        periods = range(max(map(len, shown.values()), default=0))
        return html_table(["period", *map(str, periods)], rows)


def _masked(values: list[int | None]) -> np.ma.MaskedArray[Any, np.dtype[np.uint64]]:
    numbers = np.array([value or 0 for value in values], np.uint64)
    return np.ma.MaskedArray(numbers, mask=[value is None for value in values])
