"""What plansza raises, and warns of."""

import warnings
from collections.abc import Iterable


class PlanszaError(Exception):
    r"""Any error of ours. Its `file`, `line` and `column` are None where they do not apply.

    >>> from plansza import wire
    >>> try:
    ...     wire.Circuit.parse("Diode: 0, 0\nDoide: 0, 9")
    ... except PlanszaError as error:
    ...     print(error.line, error.column)
    2 1
    """

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = [] if self.file is None or self.file in self.message else [self.file]
        if self.line is not None:
            place.append(f"line {self.line}")
        if self.column is not None:
            place.append(f"column {self.column}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


class InputError(PlanszaError, ValueError):
    """A text, a file or an argument is not what it has to be."""


class IllegalMoveError(InputError):
    """A move of Kalah cannot be played."""


class StorageError(PlanszaError, OSError):
    """A file cannot be read or written, or another process is using it."""


class LimitError(PlanszaError):
    """The work does not fit the memory cap."""


class ClusterError(PlanszaError):
    """The scheduler has gone, or a task ends every worker that takes it."""


class InternalError(PlanszaError):
    """A bug in plansza."""


class PlanszaWarning(UserWarning):
    """An input was odd, or a file could not keep everything."""


def _warn(messages: Iterable[str | None]) -> None:
    """Warns at the line that called the caller."""
    for message in filter(None, messages):
        warnings.warn(message, PlanszaWarning, stacklevel=3)
