"""What a long call may use, and who hears of its progress."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypedDict

from plansza import _native
from plansza._quantities import Size, optional_count, optional_size

Watcher: TypeAlias = Callable[[float | None, str], object]


class Limits(TypedDict, total=False):
    """The keywords that every long call takes.

    threads: the most to use; by default one for each core.
    memory: a cap in bytes, or such as "512M"; by default half of the machine's.
    progress: True for a bar, which needs tqdm. Or a function, which twenty times a second gets the
        share that is done, if that is known, and a few words. If it raises, the work stops.
    """

    threads: int | None
    memory: Size | None
    progress: bool | Watcher


class _Bar:
    """It appears only if the work takes long enough to be heard of."""

    def __init__(self) -> None:
        from tqdm.auto import tqdm

        shape = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining} {desc}"
        self.bar: Any = tqdm(total=1.0, bar_format=shape, delay=0.1, leave=False, miniters=0)

    def __call__(self, share: float | None, words: str) -> None:
        self.bar.set_description_str(words, refresh=False)
        self.bar.update((share or 0.0) - self.bar.n)


class Work:
    """One call's limits. `with` gives them as the native module takes them, and ends any bar."""

    threads: int | None = None
    memory: int | None = None
    watcher: Watcher | None = None

    def __init__(self, limits: Limits) -> None:
        # Most calls give none, and many take only microseconds.
        self._native = USUAL
        if not limits:
            return
        for name in limits.keys() - Limits.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        progress = limits.get("progress", False)
        self.threads = optional_count(limits.get("threads"), "threads", 16)
        self.memory = optional_size(limits.get("memory"))
        self.watcher = _Bar() if progress is True else progress or None
        self._native = _native.Work(self.threads, self.memory, self.watcher)

    def __enter__(self) -> _native.Work:
        return self._native

    def __exit__(self, *_: object) -> None:
        if isinstance(self.watcher, _Bar):
            self.watcher.bar.close()


USUAL = _native.Work(None, None, None)
"""For a call that takes no limits."""
