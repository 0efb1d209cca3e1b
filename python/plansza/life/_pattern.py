"""A pattern as a value."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Literal, NamedTuple, SupportsIndex, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plansza import _native
from plansza._animation import Animation
from plansza._arrays import whole_numbers
from plansza._quantities import Count, FilePath, Time, count, optional_count, seconds
from plansza._work import USUAL, Limits, Work
from plansza.errors import InputError, _warn
from plansza.life._identity import Identity, identity_of


class Area(NamedTuple):
    """A rectangle of cells, from its top left one."""

    x: int
    y: int
    width: int
    height: int


class Pattern:
    """Cells under a rule. It never changes: each method gives a new one.

    x grows to the right and y downward, and both are integers of any size. Two patterns are equal
    if they have the same rule and the same cells in the same places, whatever their generations.

    >>> glider = Pattern.load("glider")
    >>> glider.advance(4) == glider.shifted(1, 1)
    True
    >>> glider.advance(2**100).bounds.x == 2**98
    True
    >>> (glider | glider.shifted(10, 0)).population
    10
    >>> glider[1, 0], glider[:, 2:].population
    (1, 3)
    """

    __slots__ = ("_native",)

    def __init__(self, rule: str = "B3/S23") -> None:
        """An empty pattern. See `load`, `from_numpy`, `from_cells` and `random` for others."""
        if not isinstance(rule, str):
            raise TypeError("Pattern() takes a rule; cells come from Pattern.from_numpy or .load")
        self._native = _native.Pattern.from_places(b"", rule)

    @classmethod
    def _of(cls, native: _native.Pattern) -> Pattern:
        pattern = object.__new__(cls)
        pattern._native = native
        return pattern

    @classmethod
    def load(
        cls,
        source: FilePath,
        *,
        rule: str | None = None,
        symbols: str | None = None,
        entry: str | None = None,
        **limits: Unpack[Limits],
    ) -> Pattern:
        """Reads a file of any format, a built-in name, an apgcode, or a pattern's text.

        `rule` takes the place of the pattern's own. `symbols` lists a picture's characters in the
        order of the states, and `entry` names a file of a zip archive.

        >>> Pattern.load("bo$2bo$3o!") == Pattern.load("glider")
        True
        >>> Pattern.load("xs4_33").population
        4
        """
        with Work(limits) as work:
            native, warnings = _native.Pattern.load(source, rule, symbols, entry, work)
        _warn(warnings)
        return cls._of(native)

    @classmethod
    def from_numpy(
        cls, array: ArrayLike, rule: str = "B3/S23", *, corner: tuple[int, int] | None = None
    ) -> Pattern:
        """From rows of states: `array[y, x]`.

        The first lies at `corner`, or else at that of the rule's board, or else at (0, 0).

        >>> Pattern.from_numpy([[1, 1, 1]]).advance(1).to_numpy().tolist()
        [[1], [1], [1]]
        """
        states = whole_numbers(array, np.uint8, "states")
        if states.ndim != 2:
            raise InputError(f"an array of cells has 2 dimensions, and not {states.ndim}")
        return cls._of(_native.Pattern.from_states(states.tobytes(), states.shape[1], corner, rule))

    @classmethod
    def from_cells(cls, cells: ArrayLike, rule: str = "B3/S23") -> Pattern:
        """From the (x, y) of each live cell.

        >>> Pattern.from_cells([(5, -1), (7, 0)]).bounds
        Area(x=5, y=-1, width=3, height=2)
        """
        places = whole_numbers(cells, np.int64, "coordinates")
        if places.size and (places.ndim != 2 or places.shape[1] != 2):
            raise InputError(f"cells are pairs of x and y, and not of the shape {places.shape}")
        return cls._of(_native.Pattern.from_places(places.tobytes(), rule))

    @classmethod
    def random(
        cls, width: int, height: int, density: float = 0.5, seed: int = 0, **limits: Unpack[Limits]
    ) -> Pattern:
        """A soup of Life, which is the same for one seed on every system."""
        columns = count(width, "width", 32)
        rows = count(height, "height", 32)
        with Work(limits) as work:
            return cls._of(
                _native.Pattern.random(columns, rows, density, count(seed, "seed"), work)
            )

    def save(self, path: FilePath, **limits: Unpack[Limits]) -> None:
        """Writes the format that the name ends in, such as .rle, .mc.gz, .cells or .png."""
        with Work(limits) as work:
            _warn([self._native.save(path, work)])

    @property
    def rule(self) -> str:
        """With its board, as in "B3/S23:T64,64"."""
        return self._native.rule()

    @property
    def generation(self) -> int:
        """How far it has been advanced."""
        return self._native.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._native.population()

    @property
    def bounds(self) -> Area | None:
        """The smallest rectangle round the live cells, if there are any."""
        area = self._native.bounds()
        return None if area is None else Area(*area)

    @property
    def name(self) -> str | None:
        """As its file gives it."""
        return self._native.name()

    @property
    def comments(self) -> list[str]:
        """The lines of comment in its file."""
        return self._native.comments()

    def to_numpy(self, area: Area | None = None, **limits: Unpack[Limits]) -> NDArray[np.uint8]:
        """The states as `array[y, x]`: of an `area`, or else of the board, or else of the bounds."""
        x, y, width, height = area or self._native.extent() or (0, 0, 0, 0)
        shape = (count(height, "height", None), count(width, "width", None))
        if 0 in shape:
            return np.zeros(shape, np.uint8)
        with Work(limits) as work:
            states = self._native.states((x, y, width, height), work)
        return np.frombuffer(states, np.uint8).reshape(shape)

    def cells(self, **limits: Unpack[Limits]) -> NDArray[np.int64]:
        """A row of x and y for each cell that is not empty, in reading order."""
        with Work(limits) as work:
            return np.frombuffer(self._native.places(work), np.int64).reshape(-1, 2)

    def to_rle(self, **limits: Unpack[Limits]) -> str:
        """The text that Golly and LifeViewer read."""
        with Work(limits) as work:
            return self._native.text(False, work)

    def advance(self, generations: Count = 1, **limits: Unpack[Limits]) -> Pattern:
        """So many generations later."""
        with Work(limits) as work:
            return self._of(self._native.advance(count(generations, "generations", None), work))

    def identify(
        self,
        *,
        generations: Count | None = None,
        time: Time = 60,
        measures: bool = False,
        **limits: Unpack[Limits],
    ) -> Identity:
        """What it is, as far as so many `generations` and so much `time` tell.

        With `measures`, the `details` of what repeats have its heat, symmetry and so on.

        >>> found = Pattern.load("r-pentomino").identify()
        >>> found.kind, found.generation, found.objects[0].name
        ('settles', 1103, 'block')
        >>> Pattern.load("glider").identify().speed
        'c/4 diagonal'
        >>> Pattern.load("pulsar").identify(measures=True).details["symmetry"]
        'D8_1'
        """
        most = optional_count(generations, "generations")
        with Work(limits) as work:
            return identity_of(self._native.identify(most, seconds(time), measures, work))

    def find(
        self,
        wanted: Pattern,
        *,
        any_orientation: bool = True,
        isolated: bool = True,
        **limits: Unpack[Limits],
    ) -> list[Area]:
        """Where another pattern lies in it; if `isolated`, with no other cell touching.

        >>> len(Pattern.load("gosper-glider-gun").find(Pattern.load("block")))
        2
        """
        with Work(limits) as work:
            found = self._native.find(wanted._native, any_orientation, isolated, work)
        return [Area(*area) for area in found]

    def animate(
        self,
        generations: Count | None = None,
        *,
        every: Count | None = None,
        follow: bool = False,
        **limits: Unpack[Limits],
    ) -> Animation:
        """Its run; by default one period, or 100 generations if it does not repeat.

        There is a frame for `every` so many generations. The picture can `follow` a spaceship.
        """
        length = optional_count(generations, "generations", None)
        stride = optional_count(every, "every", None) or None
        with Work(limits) as work:
            return Animation(self._native.gif(length, stride, follow, work))

    def with_rule(self, rule: str) -> Pattern:
        """The same cells under another rule, or on a board such as "B3/S23:T64,64"."""
        return self._of(self._native.with_rule(rule))

    def shifted(self, dx: SupportsIndex, dy: SupportsIndex) -> Pattern:
        """Moved right and down."""
        return self._of(self._native.shifted(operator.index(dx), operator.index(dy)))

    def rotated(self, degrees: int = 90) -> Pattern:
        """Turned clockwise by a multiple of 90."""
        if degrees % 90:
            raise InputError(f"a pattern turns by a multiple of 90 degrees, and not by {degrees}")
        return self._of(self._native.rotated(degrees // 90 % 4))

    def flipped(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """With left and right exchanged for "x", or top and bottom for "y"."""
        if axis not in ("x", "y"):
            raise InputError(f'the axis is "x" or "y", and not {axis!r}')
        return self._of(self._native.flipped(axis == "x"))

    def normalized(self) -> Pattern:
        """Moved so that its bounds start at (0, 0), for comparing shapes."""
        bounds = self.bounds
        return self if bounds is None else self.shifted(-bounds.x, -bounds.y)

    @overload
    def __getitem__(self, place: tuple[SupportsIndex, SupportsIndex]) -> int: ...
    @overload
    def __getitem__(self, place: tuple[slice, slice]) -> Pattern: ...
    def __getitem__(
        self, place: tuple[SupportsIndex | slice, SupportsIndex | slice]
    ) -> int | Pattern:
        """The state at `[x, y]`, or the cells within `[left:right, top:bottom]`."""
        x, y = place
        if not isinstance(x, slice) and not isinstance(y, slice):
            return self._native.state(operator.index(x), operator.index(y))
        whole = Area(*self._native.extent() or (0, 0, 0, 0))
        left, width = _stretch(x, whole.x, whole.width)
        top, height = _stretch(y, whole.y, whole.height)
        return self._of(self._native.cropped((left, top, width, height)))

    def __or__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._native.union(other._native))

    def __sub__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._native.difference(other._native))

    def __and__(self, other: Pattern) -> Pattern:
        return self - (self - other)

    def __xor__(self, other: Pattern) -> Pattern:
        return (self - other) | (other - self)

    def __bool__(self) -> bool:
        return self.bounds is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._native.has_same_cells(other._native)

    def __hash__(self) -> int:
        return self._native.hash_of_cells()

    def __reduce__(self) -> tuple[Callable[[str], Pattern], tuple[str]]:
        return _unpickled, (self._native.text(True, USUAL),)

    def __repr__(self) -> str:
        return f"<Pattern of {self.population} cells, {self.rule}, generation {self.generation}>"

    def _repr_png_(self) -> bytes:
        return self._native.png(USUAL)


def _unpickled(text: str) -> Pattern:
    return Pattern._of(_native.Pattern.load(text, None, None, None, USUAL)[0])


def _stretch(part: SupportsIndex | slice, start: int, length: int) -> tuple[int, int]:
    """The start and the length of a slice of coordinates, whose open ends are those given."""
    if not isinstance(part, slice):
        return operator.index(part), 1
    if part.step not in (None, 1):
        raise InputError("a slice of a pattern has no step")
    first = start if part.start is None else operator.index(part.start)
    end = start + length if part.stop is None else operator.index(part.stop)
    return first, max(end - first, 0)
