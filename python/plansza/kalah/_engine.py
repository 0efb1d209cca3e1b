"""Solving, analysing and reviewing."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plansza import _native
from plansza._arrays import whole_numbers
from plansza._quantities import FilePath, Time, optional_count, optional_seconds, seconds
from plansza._work import USUAL, Limits, Work
from plansza.errors import InputError
from plansza.kalah._findings import Analysis, Review, analysis_of, review_of
from plansza.kalah._game import Capture, Game
from plansza.kalah._record import Record

if TYPE_CHECKING:
    from distributed import Client

MoveValues: TypeAlias = "np.ma.MaskedArray[Any, np.dtype[np.int16]]"


class Engine:
    """It keeps its tables from call to call, which makes many small searches quick.

    The functions of the same names each use a fresh one.

    >>> engine = Engine()
    >>> [engine.solve(Game(pits=3, seeds=seeds)).value for seeds in (1, 2, 3)]
    [0, 4, 2]
    """

    def __init__(self, **limits: Unpack[Limits]) -> None:
        """A call may lower these limits, but not raise them."""
        with Work(limits) as work:
            self._native = _native.Engine(True, None, work)

    def solve(
        self,
        game: Game,
        *,
        all_moves: bool = False,
        time: Time | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """Proves the value. If the `time` runs out first, the result is not `exact`."""
        with Work(limits) as work:
            found = self._native.analyze(
                game._native, all_moves, optional_seconds(time), None, work
            )
        return analysis_of(found)

    def analyze(
        self,
        game: Game,
        *,
        time: Time | None = 1,
        depth: int | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """Values every move, within a `time` and a `depth`."""
        plies = optional_count(depth, "depth", 16)
        with Work(limits) as work:
            found = self._native.analyze(game._native, True, optional_seconds(time), plies, work)
        return analysis_of(found)

    def review(self, game: Game | Record, *, time: Time = 1, **limits: Unpack[Limits]) -> Review:
        """Judges each move that was played, in at most so much `time` for each."""
        record = game if isinstance(game, Record) else Record(game)
        with Work(limits) as work:
            return review_of(*self._native.review(record._native, seconds(time), work))

    def values(
        self, boards: ArrayLike, *, capture: Capture = "standard", **limits: Unpack[Limits]
    ) -> NDArray[np.int16]:
        """The exact value of each board, whose last axis is as `Game.to_numpy` gives it."""
        holes = _holes(boards)
        with Work(limits) as work:
            found = self._native.values(holes.tobytes(), holes.shape[-1], capture, False, work)
        return np.frombuffer(found, np.int16).reshape(holes.shape[:-1])

    def move_values(
        self, boards: ArrayLike, *, capture: Capture = "standard", **limits: Unpack[Limits]
    ) -> MoveValues:
        """The exact value of sowing each pit of each board. Empty pits are masked."""
        holes = _holes(boards)
        with Work(limits) as work:
            found = self._native.values(holes.tobytes(), holes.shape[-1], capture, True, work)
        shape = (*holes.shape[:-1], holes.shape[-1] // 2 - 1)
        array = np.frombuffer(found, np.int16).reshape(shape)
        return np.ma.MaskedArray(array, mask=array == np.iinfo(np.int16).min)


def _holes(boards: ArrayLike) -> NDArray[np.uint16]:
    holes = whole_numbers(boards, np.uint16, "seeds")
    if holes.ndim == 0 or holes.shape[-1] < 4 or holes.shape[-1] % 2:
        raise InputError(
            f"a board has both rows and both stores, which shape {holes.shape} has not"
        )
    return holes


def _single_use(limits: Limits) -> Engine:
    """An engine that builds no larger tables than one search pays for."""
    engine = object.__new__(Engine)
    with Work(limits | {"progress": False}) as work:
        engine._native = _native.Engine(False, None, work)
    return engine


def solve(
    game: Game,
    *,
    all_moves: bool = False,
    time: Time | None = None,
    checkpoint: FilePath | None = None,
    client: Client | None = None,
    **limits: Unpack[Limits],
) -> Analysis:
    """Proves the value of a game, and if asked that of all its moves.

    If the `time` runs out first, the result has bounds and is not `exact`. The proof is kept in
    the folder `checkpoint`, and goes on from there, as with `plansza kalah solve --checkpoint`.
    With a Dask `client`, its workers search.

    >>> solve(Game(pits=4, seeds=3))
    Analysis(value=6, exact=True, lower=6, upper=6, best=2)
    """
    engine = _single_use(limits)
    if checkpoint is None and client is None:
        return engine.solve(game, all_moves=all_moves, time=time, **limits)

    work = Work(limits)
    with ExitStack() as stack:
        native = stack.enter_context(work)
        folder = checkpoint or stack.enter_context(tempfile.TemporaryDirectory())
        proof = _native.Checkpoint(engine._native, folder, game._native, all_moves, USUAL)
        stack.enter_context(closing(proof))
        if client is None:
            return analysis_of(proof.prove(engine._native, optional_seconds(time), native))
        from plansza._cluster.proof import prove

        prove(client, proof, str(Record(game)), optional_seconds(time), work)
        return analysis_of(proof.analysis())


def analyze(
    game: Game, *, time: Time | None = 1, depth: int | None = None, **limits: Unpack[Limits]
) -> Analysis:
    """Values every move, within a `time` and a `depth`.

    >>> [(one.move, one.value) for one in analyze(Game(pits=3, seeds=2), time=60).moves]
    [(2, 4), (3, 0), (1, -8)]
    """
    return _single_use(limits).analyze(game, time=time, depth=depth, **limits)


def review(game: Game | Record, *, time: Time = 1, **limits: Unpack[Limits]) -> Review:
    """Judges each move that was played, in at most so much `time` for each.

    >>> review(Game(pits=3, seeds=2).play(1), time=60).moves[0].better
    2
    """
    return _single_use(limits).review(game, time=time, **limits)


def values(
    boards: ArrayLike, *, capture: Capture = "standard", **limits: Unpack[Limits]
) -> NDArray[np.int16]:
    """The exact value of each board, whose last axis is as `Game.to_numpy` gives it.

    >>> values([[2, 2, 2, 0, 2, 2, 2, 0], [0, 0, 1, 5, 1, 0, 0, 2]]).tolist()
    [4, 3]
    """
    return Engine(**limits | {"progress": False}).values(boards, capture=capture, **limits)


def move_values(
    boards: ArrayLike, *, capture: Capture = "standard", **limits: Unpack[Limits]
) -> MoveValues:
    """The exact value of sowing each pit of each board. Empty pits are masked.

    >>> move_values([[2, 2, 2, 0, 2, 2, 2, 0], [0, 0, 1, 5, 1, 0, 0, 2]]).tolist()
    [[-8, 4, 0], [None, None, 3]]
    """
    return Engine(**limits | {"progress": False}).move_values(boards, capture=capture, **limits)
