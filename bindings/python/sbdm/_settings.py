"""How calls run: threads, instruction set, progress and ranks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InvalidArgumentError
from .types import Isa, Progress


@dataclass(frozen=True)
class Ranks:
    """Shares each transport solve among processes. `reduce` returns an array's sum over them."""

    rank: int
    count: int
    reduce: Callable[[NDArray[np.float64]], ArrayLike]


class Settings(TypedDict, total=False):
    threads: int
    isa: Isa
    progress: bool | Callable[[Progress], object] | None
    ranks: Ranks | None


_defaults = Settings(threads=0, isa="best", progress=None, ranks=None)
_overrides: ContextVar[Settings] = ContextVar("sbdm_settings")


def _check(changes: Settings) -> None:
    if unknown := changes.keys() - _defaults.keys():
        raise TypeError(f"{min(unknown)!r} is no setting; they are {', '.join(_defaults)}")
    if not (isinstance(progress := changes.get("progress"), bool | None) or callable(progress)):
        raise InvalidArgumentError(f"progress is {progress!r}, not None, a flag or a function")


def configure(**changes: Unpack[Settings]) -> None:
    """Changes the settings of the whole process.

    `threads` of 0 is every core. `progress` is None for a bar on long work in a terminal or
    notebook, True for one anywhere, False for none, or a function, which stops a call by raising.
    """
    _check(changes)
    _defaults.update(changes)


@contextmanager
def settings(**changes: Unpack[Settings]) -> Iterator[None]:
    """As `configure`, for this thread within a `with` block."""
    _check(changes)
    token = _overrides.set(_overrides.get({}) | changes)
    try:
        yield
    finally:
        _overrides.reset(token)


def current() -> Settings:
    return _defaults | _overrides.get({})
