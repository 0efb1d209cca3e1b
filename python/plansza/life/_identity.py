"""What a pattern is."""

import json
from dataclasses import dataclass, field
from typing import Any

from plansza._table import Table, row_of


@dataclass(frozen=True)
class ObjectCount:
    """One kind of object that a pattern leaves or emits."""

    apgcode: str | None
    name: str | None
    kind: str
    period: int
    speed: str | None
    count: int


@dataclass(slots=True)
class Identity:
    """What `Pattern.identify` has found. A field that does not apply is None.

    kind: still-life, oscillator, spaceship, settles, gun, puffer, grows, empty or unknown.
    details: the keys of `plansza life identify --json`.
    """

    kind: str
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    apgcode: str | None
    name: str | None
    description: str = field(repr=False)
    details: dict[str, Any] = field(repr=False)

    @property
    def generation(self) -> int | None:
        """That at which it has settled."""
        return int(self.details["generation"]) if self.kind == "settles" else None

    @property
    def population(self) -> int | None:
        """That with which it has settled."""
        return int(self.details["population"]) if self.kind == "settles" else None

    @property
    def objects(self) -> Table[ObjectCount]:
        """What it settles into, or emits."""
        listed = self.details.get("census") or self.details.get("emits") or []
        return Table(ObjectCount, (row_of(ObjectCount, keys) for keys in listed))

    def __str__(self) -> str:
        return self.description


def identity_of(text: str) -> Identity:
    keys, description = json.loads(text)
    return Identity(
        kind=keys["kind"],
        period=keys.get("period"),
        dx=keys.get("dx"),
        dy=keys.get("dy"),
        speed=keys.get("speed"),
        apgcode=keys.get("apgcode"),
        name=keys.get("name"),
        description=description,
        details=keys,
    )
