"""Rows of results."""

from __future__ import annotations

import dataclasses
import html
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

if TYPE_CHECKING:
    import pandas
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")

MOST_SHOWN = 30


def row_of(kind: type[Row], keys: Mapping[str, Any]) -> Row:
    """A row whose fields are some keys of a JSON object."""
    return kind(**{field.name: keys[field.name] for field in dataclasses.fields(kind)})


def html_table(names: Iterable[str], rows: Iterable[Iterable[str]], caption: str = "") -> str:
    """The cells of the `rows` are HTML already."""
    heading = "".join(f"<th>{html.escape(name)}</th>" for name in names)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><caption>{html.escape(caption)}</caption><tr>{heading}</tr>{body}</table>"


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else html.escape(str(value))


class Table(Sequence[Row]):
    """A list of rows, which a notebook shows as a table.

    >>> from plansza import wire
    >>> wire.parts()[0].name
    'Diode'
    >>> wire.parts().to_pandas().set_index("name").delay["XOR"].item()
    6
    """

    def __init__(self, kind: type[Row], rows: Iterable[Row]) -> None:
        self._names = [field.name for field in dataclasses.fields(kind)]
        self._rows = list(rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._rows == list(other)

    def __repr__(self) -> str:
        return repr(self._rows)

    def _values(self, rows: list[Row]) -> list[list[object]]:
        return [[getattr(row, name) for name in self._names] for row in rows]

    def to_pandas(self) -> pandas.DataFrame:
        """A column for each field. It needs pandas."""
        import pandas

        return pandas.DataFrame(self._values(self._rows), columns=self._names)

    def _repr_html_(self) -> str:
        cells = (map(_shown, row) for row in self._values(self._rows[:MOST_SHOWN]))
        caption = f"The first {MOST_SHOWN} of {len(self):,} rows" * (len(self) > MOST_SHOWN)
        return html_table(self._names, cells, caption)
