"""How each kind of column becomes float64, with NaN for a gap, and comes back."""

import datetime as dt
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._arrays import EXACT_INTEGERS, Array, magnitude
from ..errors import InvalidArgumentError
from ..types import ColumnKind
from . import identifiers, text
from .cells import OTHER, Cells, Library, Zone

# Beyond this, integers get an origin of their own, so that sums of them are still exact.
LARGE_INTEGER = 2**48
EXACT_STEPS = 2**51  # a count of steps that survives a division and a product in float64
DAY = 86400
_STEPS_IN_SECONDS = (DAY, 3600, 60, 1)
_CALENDAR = range(-62135596800, 253402300800)  # the years 1 to 9999, in seconds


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
    pooled: bool = False  # as a declared category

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
        # An unsigned type wraps the pooled code, which is negative, to its greatest value.
        lower = max(limits.min - self.origin - self.pooled, -2 * EXACT_INTEGERS)
        upper = min(limits.max - self.origin, 2 * EXACT_INTEGERS)
        offsets = np.rint(codes).clip(lower, upper).astype(np.int64).view(np.uint64)
        return np.asarray((offsets + np.uint64(self.origin % 2**64)).astype(self.numpy_dtype))


def _ticks_per_second(dtype: np.dtype[Any]) -> int:
    return {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[np.datetime_data(dtype)[0]]


def _seconds_and_ticks(values: Array) -> tuple[Array, Array]:
    return np.divmod(values.view(np.int64), _ticks_per_second(values.dtype))


def _by_the_clock(cells: Cells, zone: Zone | None) -> Array:
    values = np.where(cells.gaps, np.zeros(1, cells.values.dtype), cells.values)
    return zone.local(values) if zone else values


@dataclass(frozen=True)
class Time(Code):
    """In seconds. Instants count from 1970 by the local clock, unless that would cost digits."""

    origin: int
    step: int  # in ticks, of the grid that the values lie on
    zoned: bool
    is_date: bool = False  # in the library's sense
    zone: Zone | None = None

    @property
    def kind(self) -> ColumnKind:
        return "date" if self.is_date else "found"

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
        seconds, ticks = _seconds_and_ticks(_by_the_clock(cells, self.zone))
        return np.asarray((seconds - self.origin) + ticks / _ticks_per_second(cells.values.dtype))

    def _decode(self, codes: Array) -> Array:
        rate = _ticks_per_second(self.numpy_dtype)
        limit = 2**62 if rate == 1 else 2**63 // rate - 2 * DAY  # with room to round and localise
        codes = codes.clip(-limit - self.origin, limit - self.origin)
        whole = max(self.step // rate, 1)
        seconds = np.floor(codes / whole) * whole
        ticks = np.rint((codes - seconds) * rate / self.step).astype(np.int64) * self.step
        ticks += (seconds.astype(np.int64) + self.origin) * rate
        if self.is_date and _CALENDAR.stop * rate < 2**63:
            ticks = ticks.clip(_CALENDAR.start * rate, _CALENDAR.stop * rate - 1)
        local = instants = np.asarray(ticks.view(self.numpy_dtype))
        # The first round finds the zone's offset near that time, and the second at it.
        for _ in range(2):
            instants = local - (self.zone.local(instants) - instants) if self.zone else local
        return instants


@dataclass(frozen=True, kw_only=True)
class TextDate(Time):
    library: Library
    spelling: str
    padded: bool

    def parse(self, cells: Cells) -> Cells:
        if not cells.levels:
            return cells
        dates = self.library.parse_dates([str(level) for level in cells.levels], self.spelling)
        if np.isnat(dates).any() and (iso := super().parse(cells)).levels is None:
            return iso
        text.refuse_strays(self.name, cells, ~np.isnat(dates), f"dates as {self.spelling}")
        return replace(cells, values=dates[cells.values], levels=None)

    def decode(self, codes: Array) -> Cells:
        cells = super().decode(codes)
        dates, indices = np.unique(cells.values, return_inverse=True)
        texts = self.library.spell_dates(dates, self.spelling)
        texts = texts if self.padded else [text.without_leading_zeros(t) for t in texts]
        return replace(cells, values=indices, levels=texts)


@dataclass(frozen=True)
class Category(Code):
    levels: tuple[Any, ...]  # with None for those that were pooled
    pooled: bool = False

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
        if not self.pooled and (unseen := (codes < 0) & ~cells.gaps).any():
            row = int(unseen.argmax())
            raise InvalidArgumentError(
                f"column {self.name!r} is {levels[indices[row]]!r} at row {row}, "
                "a category that the fit never saw",
                self.name,
            )
        return codes

    def decode(self, codes: Array) -> Cells:
        gaps = np.isnan(codes)
        labels = [level for level in self.levels if level is not None]
        labels += [OTHER] * (self.pooled and OTHER not in labels)
        known = {label: place for place, label in enumerate(labels)}
        places = np.array([known.get(level, 0) for level in (*self.levels, OTHER)])
        return Cells(places[np.where(gaps, 0, codes).astype(np.intp)], gaps, self.dtype, labels)

    def without(self, rare: Sequence[int], library: Library) -> "Category":
        """With the labels of those codes forgotten."""
        dropped = set(rare)
        levels = tuple(None if code in dropped else v for code, v in enumerate(self.levels))
        dtype = library.pool(self.dtype, [self.levels[code] for code in rare])
        return replace(self, levels=levels, dtype=dtype, pooled=True)


@dataclass(frozen=True)
class Identifier(Code):
    """The model sees a constant, and each sample gets a new value. Codes are added to its number."""

    first: int
    start: str | None = None  # of text
    end: str = ""
    repeats: bool = False

    def encode(self, cells: Cells) -> Array:
        return np.zeros(len(cells.gaps))

    def decode(self, codes: Array) -> Cells:
        numbers = [self.first + int(code) + row for row, code in enumerate(codes.tolist())]
        gaps = np.zeros(len(codes), bool)
        if self.start is not None:
            labels = [f"{self.start}{number}{self.end}" for number in numbers]
            return Cells(np.arange(len(codes)), gaps, self.dtype, labels)
        kind = self.numpy_dtype
        most = np.iinfo(kind).max if kind.kind in "iu" else 2 ** (np.finfo(kind).nmant + 1)
        self._require(numbers[-1] <= most, f"ids in a wider type than {kind}, for so many new ones")
        return Cells(np.array(numbers, kind), gaps, self.dtype)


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


def _time(name: Hashable, cells: Cells, zone: Zone | None, shared_origin: int) -> Time:
    present = _by_the_clock(cells, zone)[~cells.gaps]
    rate, ticks = _ticks_per_second(present.dtype), present.view(np.int64)
    common = int(np.gcd.reduce(ticks))
    steps = [s * rate for s in _STEPS_IN_SECONDS] + [s for s in (10**6, 10**3, 1) if s < rate]
    step = next(step for step in steps if common % step == 0)
    first, last = int(ticks.min()) // rate, int(ticks.max()) // rate
    if present.dtype.kind == "m":
        return Time(name, cells.dtype, present.dtype, 0, step, zoned=False)

    def is_exact(origin: int) -> bool:
        return max(last + 1 - origin, origin - first) * rate // step < EXACT_STEPS

    # Sharing is given up only where it alone would cost digits.
    origin = next((o for o in (shared_origin, first // DAY * DAY) if is_exact(o)), shared_origin)
    is_date = origin == 0 and first in _CALENDAR and last in _CALENDAR
    return Time(name, cells.dtype, present.dtype, origin, step, cells.zoned, is_date, zone)


def _text_date(name: Hashable, cells: Cells, library: Library, spelling: str) -> TextDate:
    assert cells.levels is not None
    dates = library.parse_dates(cells.levels, spelling)
    text.refuse_strays(name, cells, ~np.isnat(dates), f"dates as {spelling}")
    time = _time(name, replace(cells, values=dates[cells.values]), None, 0)
    padded = any(level != text.without_leading_zeros(level) for level in cells.levels)
    padded |= library.spell_dates(dates, spelling) == list(cells.levels)
    return TextDate(**vars(time), library=library, spelling=spelling, padded=padded)


def _labels(
    name: Hashable, cells: Cells, library: Library, kind: ColumnKind, spelling: str | None
) -> Code:
    assert cells.levels is not None
    present = cells.values[~cells.gaps]
    may_be_dates = cells.is_text and kind in ("found", "date")
    if may_be_dates and (spelling := spelling or text.find_spelling(name, cells, library)):
        return _text_date(name, cells, library, spelling)
    if kind == "date":
        raise InvalidArgumentError(f"column {name!r} is declared a date; give its spelling", name)
    if kind not in ("found", "category"):
        raise InvalidArgumentError(f"column {name!r} is a category, not {kind}", name)
    if kind == "found":
        if cells.is_text:
            text.check_numbers(name, cells)
        if pattern := identifiers.text_pattern(name, present, cells.levels):
            start, first, end = pattern
            dtype = cells.dtype if cells.is_text else library.text_type()
            repeats = len(cells.levels) < len(present)
            return Identifier(name, dtype, present.dtype, first, start, end, repeats)
        identifiers.check_text(name, present, cells.levels)
    return _category(name, cells, present)


def choose(
    name: Hashable,
    cells: Cells,
    library: Library,
    earlier: Sequence[Code],
    kind: ColumnKind = "found",
    spelling: str | None = None,
) -> Code:
    """The code of a column, given the codes before it and what the user declared."""
    present, dtype = cells.values[~cells.gaps], cells.values.dtype
    if len(present) == 0:
        return Empty(name, cells.dtype, dtype, None if cells.levels is None else ())
    if cells.levels is not None:
        return _labels(name, cells, library, kind, spelling)
    if kind == "found" and dtype.kind in "iuf" and identifiers.are_numeric_ids(name, present):
        first = identifiers.next_number(int(present.max()))
        return Identifier(
            name, cells.dtype, dtype, first, repeats=len(np.unique(present)) < len(present)
        )
    if dtype.kind in "biu":
        return _integer(name, cells, present)
    if dtype.kind in "mM":
        origins = (c.origin for c in earlier if isinstance(c, Time) and c.numpy_dtype.kind == "M")
        return _time(name, cells, library.zone(cells.dtype), next(origins, 0))
    return Code(name, cells.dtype, dtype)
