"""Arrays that users give."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plansza.errors import InputError


def whole_numbers(values: ArrayLike, kind: type[np.integer[Any]], what: str) -> NDArray[Any]:
    """The same numbers as that `kind`, which none of them may be too large for."""
    try:
        array = np.asarray(values)
        with np.errstate(invalid="ignore"):
            converted = array.astype(kind, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} have to be an array of whole numbers: {error}") from None
    if converted is not array and not np.array_equal(converted, array):
        limits = np.iinfo(kind)
        raise InputError(f"{what} have to be whole numbers from {limits.min} to {limits.max}")
    return converted
