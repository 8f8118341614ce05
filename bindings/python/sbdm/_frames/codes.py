"""How each kind of column becomes float64, with NaN for a gap, and comes back."""

import datetime as dt
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._arrays import EXACT_INTEGERS, Array, magnitude
from ..errors import InvalidArgumentError
from ..types import ColumnKind
from . import identifiers
from .cells import Cells

# Beyond this, integers get an origin of their own, so that sums of them are still exact.
LARGE_INTEGER = 2**48
EXACT_STEPS = 2**51  # a count of steps that survives a division and a product in float64
DAY = 86400
_STEPS_IN_SECONDS = (DAY, 3600, 60, 1)


@dataclass(frozen=True)
class Code:
    """For floating point, and the base of the others."""

    name: Hashable
    dtype: Any
    numpy_dtype: np.dtype[Any]

    @property
    def kind(self) -> ColumnKind:
        return "found"

    @property
    def units(self) -> str:
        """What the library's figures mean, if they are not the column's own values."""
        return ""

    def encode(self, cells: Cells) -> Array:
        if cells.gaps.all():
            return np.full(len(cells.gaps), np.nan)
        return np.where(cells.gaps, np.nan, self._encode(cells))

    def decode(self, codes: Array) -> Cells:
        gaps = np.isnan(codes)
        return Cells(self._decode(np.where(gaps, 0, codes)), gaps, self.dtype)

    def _require(self, holds: bool, what: str) -> None:
        if not holds:
            raise InvalidArgumentError(f"column {self.name!r} must hold {what}", self.name)

    def _numbers(self, cells: Cells) -> Array:
        values = cells.values
        if cells.levels is not None:
            values = np.array(cells.levels)[values]
        self._require(values.dtype.kind in "biuf", "numbers, as in the fit")
        return values

    def _encode(self, cells: Cells) -> Array:
        return self._numbers(cells).astype(np.float64, copy=False)

    def _decode(self, codes: Array) -> Array:
        limit = np.finfo(self.numpy_dtype).max
        return np.asarray(codes.clip(-limit, limit), self.numpy_dtype)


@dataclass(frozen=True)
class Integer(Code):
    origin: int

    @property
    def kind(self) -> ColumnKind:
        return "integer"

    @property
    def units(self) -> str:
        return f"counted from {self.origin}" if self.origin else ""

    def _encode(self, cells: Cells) -> Array:
        values = self._numbers(cells)
        if values.dtype.kind == "f":
            self._require(bool((cells.gaps | (values == np.rint(values))).all()), "whole numbers")
        if values.dtype.kind == "f" or self.origin == 0:
            return values.astype(np.float64) - self.origin
        # Unsigned arithmetic wraps, so it is exact for either sign.
        return (values.astype(np.uint64) - np.uint64(self.origin % 2**64)).view(np.int64)

    def _decode(self, codes: Array) -> Array:
        if self.numpy_dtype.kind == "b":
            return codes > 0.5
        limits = np.iinfo(self.numpy_dtype)
        lower = max(limits.min - self.origin, -2 * EXACT_INTEGERS)
        upper = min(limits.max - self.origin, 2 * EXACT_INTEGERS)
        offsets = np.rint(codes).clip(lower, upper).astype(np.int64).view(np.uint64)
        return np.asarray((offsets + np.uint64(self.origin % 2**64)).astype(self.numpy_dtype))


def _ticks_per_second(dtype: np.dtype[Any]) -> int:
    return {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[np.datetime_data(dtype)[0]]


def _seconds_and_ticks(values: Array) -> tuple[Array, Array]:
    return np.divmod(values.view(np.int64), _ticks_per_second(values.dtype))


@dataclass(frozen=True)
class Time(Code):
    """In seconds, from an origin that a table's instants share, so that an end follows its start."""

    origin: int
    step: int  # in ticks, of the grid that the values lie on
    zoned: bool

    @property
    def units(self) -> str:
        since = f" from {np.datetime64(self.origin, 's')}" if self.numpy_dtype.kind == "M" else ""
        return f"seconds{since}"

    def parse(self, cells: Cells) -> Cells:
        """Instants may be given as text, such as "2020-01-31"."""
        if not cells.levels or self.numpy_dtype.kind != "M":
            return cells
        try:
            times = [dt.datetime.fromisoformat(level) for level in cells.levels]
        except (TypeError, ValueError):
            return cells
        if len(zoned := {time.tzinfo is not None for time in times}) > 1:
            return cells
        in_utc = [t.replace(tzinfo=None) - (t.utcoffset() or dt.timedelta()) for t in times]
        values = np.array(in_utc, "datetime64[us]")[cells.values]
        return replace(cells, values=values, levels=None, zoned=zoned.pop())

    def _encode(self, cells: Cells) -> Array:
        cells = self.parse(cells)
        what = "durations" if self.numpy_dtype.kind == "m" else "dates or times"
        self._require(cells.values.dtype.kind == self.numpy_dtype.kind, f"{what}, as in the fit")
        zone = "with" if self.zoned else "without"
        self._require(cells.zoned == self.zoned, f"times {zone} a zone, as in the fit")
        seconds, ticks = _seconds_and_ticks(cells.values)
        return np.asarray((seconds - self.origin) + ticks / _ticks_per_second(cells.values.dtype))

    def _decode(self, codes: Array) -> Array:
        rate = _ticks_per_second(self.numpy_dtype)
        limit = 2**62 if rate == 1 else 2**63 // rate - 2 * DAY  # with room to round and localise
        codes = codes.clip(-limit - self.origin, limit - self.origin)
        whole = max(self.step // rate, 1)
        seconds = np.floor(codes / whole) * whole
        ticks = np.rint((codes - seconds) * rate / self.step).astype(np.int64) * self.step
        ticks += (seconds.astype(np.int64) + self.origin) * rate
        return np.asarray(ticks.view(self.numpy_dtype))


@dataclass(frozen=True)
class Category(Code):
    levels: tuple[Any, ...]

    @property
    def kind(self) -> ColumnKind:
        return "category"

    def _encode(self, cells: Cells) -> Array:
        levels, indices = cells.levels, cells.values
        if levels is None:
            distinct, indices = np.unique(cells.values, return_inverse=True)
            levels = distinct.tolist() if distinct.dtype.kind in "biuf" else list(distinct)
        known = {level: code for code, level in enumerate(self.levels)}
        codes = np.array([known.get(level, -1) for level in levels], np.float64)[indices]
        if (unseen := (codes < 0) & ~cells.gaps).any():
            row = int(unseen.argmax())
            raise InvalidArgumentError(
                f"column {self.name!r} is {levels[indices[row]]!r} at row {row}, "
                "a category that the fit never saw",
                self.name,
            )
        return codes

    def decode(self, codes: Array) -> Cells:
        gaps = np.isnan(codes)
        return Cells(np.where(gaps, 0, codes).astype(np.intp), gaps, self.dtype, self.levels)


@dataclass(frozen=True)
class Empty(Code):
    """Has no value in any row. The model sees a constant."""

    levels: tuple[()] | None

    def encode(self, cells: Cells) -> Array:
        self._require(bool(cells.gaps.all()), "only gaps, as in the fit")
        return np.zeros(len(cells.gaps))

    def decode(self, codes: Array) -> Cells:
        rows = len(codes)
        return Cells(np.zeros(rows, self.numpy_dtype), np.ones(rows, bool), self.dtype, self.levels)


def _category(name: Hashable, cells: Cells, present: Array) -> Category:
    # Sorted, so that the codes do not depend on the order of the rows.
    levels = tuple(sorted(cells.levels or (), key=str))
    return Category(name, cells.dtype, present.dtype, levels)


def _integer(name: Hashable, cells: Cells, present: Array) -> Integer:
    least, span = int(present.min()), int(present.max()) - int(present.min())
    if span > EXACT_INTEGERS:
        raise InvalidArgumentError(
            f"column {name!r} spans over 2**53, which float64 would round. Drop it if it holds "
            "ids, and otherwise cast it to floats, or to text for a category",
            name,
        )
    origin = least if magnitude(present) > LARGE_INTEGER else 0
    return Integer(name, cells.dtype, present.dtype, origin)


def _time(name: Hashable, cells: Cells, present: Array, shared_origin: int | None) -> Time:
    rate, ticks = _ticks_per_second(present.dtype), present.view(np.int64)
    common = int(np.gcd.reduce(ticks))
    steps = [s * rate for s in _STEPS_IN_SECONDS] + [s for s in (10**6, 10**3, 1) if s < rate]
    step = next(step for step in steps if common % step == 0)
    first, last = int(ticks.min()) // rate, int(ticks.max()) // rate

    def is_exact(origin: int) -> bool:
        return max(last + 1 - origin, origin - first) * rate // step < EXACT_STEPS

    origin = 0 if present.dtype.kind == "m" else first // DAY * DAY
    if present.dtype.kind == "M" and shared_origin is not None:
        # Sharing is given up only where it alone would cost digits.
        origin = shared_origin if is_exact(shared_origin) or not is_exact(origin) else origin
    return Time(name, cells.dtype, present.dtype, origin, step, cells.zoned)


def choose(name: Hashable, cells: Cells, kind: ColumnKind, earlier: list[Code]) -> Code:
    """The code of a column, given the kind that the user declared and the codes before it."""
    present, dtype = cells.values[~cells.gaps], cells.values.dtype
    if len(present) == 0:
        return Empty(name, cells.dtype, dtype, None if cells.levels is None else ())
    if cells.levels is not None:
        if kind not in ("found", "category"):
            raise InvalidArgumentError(f"column {name!r} is a category, not {kind}", name)
        if kind == "found":
            identifiers.check_text(name, present, cells.levels)
        return _category(name, cells, present)
    if kind == "found" and dtype.kind in "iuf":
        identifiers.check_numbers(name, present)
    if dtype.kind in "biu":
        return _integer(name, cells, present)
    if dtype.kind in "mM":
        origins = (c.origin for c in earlier if isinstance(c, Time) and c.numpy_dtype.kind == "M")
        return _time(name, cells, present, next(origins, None))
    return Code(name, cells.dtype, dtype)
