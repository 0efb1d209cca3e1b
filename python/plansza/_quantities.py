"""Counts, times and sizes, as numbers or as the command line spells them."""

import operator
import os
from typing import SupportsIndex, TypeAlias

from plansza import _native
from plansza.errors import InputError

Count: TypeAlias = SupportsIndex | float | str
"""Such as 1000, 1e6 or "2^40"."""
Time: TypeAlias = float | str
"""Seconds, or such as "250ms"."""
Size: TypeAlias = int | str
"""Bytes, or such as "512M"."""
FilePath: TypeAlias = str | os.PathLike[str]


def count(value: Count, name: str, bits: int | None = 64) -> int:
    """A whole number from 0 up, below 2**bits."""
    if isinstance(value, str):
        number = _native.parse_count(value)
    elif isinstance(value, float):
        number = int(value) if value.is_integer() else -1
    else:
        number = operator.index(value)
    if number < 0:
        raise InputError(f"{name} is a whole number from 0 up, and not {value!r}")
    if bits is not None and number.bit_length() > bits:
        raise InputError(f"{name} has to be below 2^{bits}")
    return number


def optional_count(value: Count | None, name: str, bits: int | None = 64) -> int | None:
    return None if value is None else count(value, name, bits)


def seconds(time: Time) -> float:
    return _native.parse_seconds(time) if isinstance(time, str) else float(time)


def optional_seconds(time: Time | None) -> float | None:
    return None if time is None else seconds(time)


def optional_size(size: Size | None) -> int | None:
    return _native.parse_size(size) if isinstance(size, str) else optional_count(size, "memory")
