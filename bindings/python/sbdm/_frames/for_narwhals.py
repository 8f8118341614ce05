"""Polars, through narwhals."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np

from .._arrays import Array
from ..errors import InvalidArgumentError
from .cells import OTHER, Cells, within_digits

_DAY_IN_NANOSECONDS = 86400 * 10**9
_TEXT = (nw.String, nw.Categorical, nw.Enum)
_PARAMETERS = "time_unit", "time_zone", "categories", "precision", "scale"


def _tick(dtype: Any) -> str | None:
    """NumPy's type for the integers behind a temporal type."""
    if dtype == nw.Date:
        return "datetime64[D]"
    if dtype == nw.Time:
        return "timedelta64[ns]"
    if dtype == nw.Datetime:
        return f"datetime64[{dtype.time_unit}]"
    return f"timedelta64[{dtype.time_unit}]" if dtype == nw.Duration else None


def _read(series: Any, name: Hashable) -> Cells:
    dtype, gaps = series.dtype, series.is_null().to_numpy()
    if dtype == nw.Unknown and gaps.all():
        return Cells(np.zeros(len(gaps), int), gaps, None, [])
    if dtype in _TEXT:
        words = series.cast(nw.String)
        levels = words.drop_nulls().unique().to_list()
        if not levels:
            return Cells(np.zeros(len(gaps), int), gaps, dtype, [])
        codes = words.fill_null(levels[0]).replace_strict(
            levels, list(range(len(levels))), return_dtype=nw.Int64
        )
        return Cells(codes.to_numpy(), gaps, dtype, levels, is_text=dtype == nw.String)
    if tick := _tick(dtype):
        values = series.cast(nw.Int64).fill_null(0).to_numpy().view(tick)
        if dtype == nw.Date:
            values = values.astype("datetime64[s]")
        return Cells(values, gaps, dtype, zoned=getattr(dtype, "time_zone", None) is not None)
    if dtype == nw.Boolean:
        return Cells(series.fill_null(False).to_numpy(), gaps, dtype)
    if dtype.is_numeric() and dtype not in (nw.Int128, nw.UInt128):
        values = (
            (series.cast(nw.Float64) if dtype == nw.Decimal else series).fill_null(0).to_numpy()
        )
        return Cells(values, gaps | np.isnan(values), dtype)
    raise InvalidArgumentError(
        f"column {name!r} has the type {dtype}, which cannot be modelled; cast it, or drop it", name
    )


def _series(values: Any, dtype: Any = None) -> Any:
    return nw.new_series("", values, dtype, backend="polars")


def _write(cells: Cells) -> Any:
    dtype, values = cells.dtype, cells.values
    if dtype is None:
        return _series([None] * len(values))
    if cells.levels is not None:
        levels = _series([*cells.levels, None], nw.String).cast(dtype)
        return levels[np.where(cells.gaps, len(cells.levels), values)]
    if tick := _tick(dtype):
        values = values.astype(tick).view(np.int64)
    if dtype == nw.Time:
        values = values.clip(0, _DAY_IN_NANOSECONDS - 1)
    if dtype == nw.Decimal:
        values = within_digits(values, dtype.precision, dtype.scale)
    series = _series(values)
    if dtype == nw.Decimal:
        series = series.round(dtype.scale).cast(nw.String)
    if cells.gaps.any():
        series = series.scatter(np.flatnonzero(cells.gaps), None)
    return series.cast(dtype)


def _polars_spelling(spelling: str) -> str:
    return spelling.replace(".%f", "%.6f")


@dataclass(frozen=True)
class _Zone:
    zone: str

    def local(self, instants: Array) -> Array:
        in_utc = _series(instants).dt.replace_time_zone("UTC")
        local = in_utc.dt.convert_time_zone(self.zone).dt.replace_time_zone(None)
        return np.asarray(local.to_numpy(), instants.dtype)


class Polars:
    def names(self, frame: Any) -> list[Hashable]:
        return list(nw.from_native(frame, eager_only=True).columns)

    def read(self, frame: Any, name: Hashable) -> Cells:
        return _read(nw.from_native(frame, eager_only=True).get_column(name), name)

    def from_lists(self, columns: Mapping[Hashable, Any]) -> Any:
        named = {str(name): values for name, values in columns.items()}
        return nw.from_dict(named, backend="polars").to_native()

    def write(self, columns: Mapping[Hashable, Cells]) -> Any:
        # From its own series, narwhals would make an Enum a Categorical.
        return self.from_lists({name: _write(cells).to_native() for name, cells in columns.items()})

    def fill(self, frame: Any, rows: Array, drawn: Any, gaps: Mapping[Hashable, Array]) -> Any:
        filled = nw.from_native(frame, eager_only=True)[rows]
        for name, gap in gaps.items():
            new, old = nw.from_native(drawn, eager_only=True)[name], filled[name]
            if old.dtype == nw.Enum and (new.cast(nw.String).filter(gap) == OTHER).any():
                old = old.cast(nw.String).cast(self.pool(old.dtype, []))
            if old.dtype == nw.Enum and not gap.all():
                new = new.cast(nw.String).zip_with(_series(gap), old.cast(nw.String))
            new, old = (new, old.cast(new.dtype)) if gap.all() else (new.cast(old.dtype), old)
            filled = filled.with_columns(new.zip_with(_series(gap), old))
        return filled.to_native()

    def text_type(self) -> Any:
        return nw.String()

    def zone(self, dtype: Any) -> _Zone | None:
        return _Zone(dtype.time_zone) if getattr(dtype, "time_zone", None) else None

    def parse_dates(self, texts: Sequence[str], spelling: str) -> Array:
        series = _series(list(texts), nw.String).to_native()
        spelling = spelling.replace(".%f", "%.f")
        return np.asarray(series.str.to_datetime(spelling, strict=False).to_numpy(), "M8[us]")

    def spell_dates(self, dates: Array, spelling: str) -> list[str]:
        return list(_series(dates).dt.to_string(_polars_spelling(spelling)).to_list())

    def pool(self, dtype: Any, rare: Sequence[Any]) -> Any:
        if dtype != nw.Enum:
            return dtype
        dropped = {*rare, OTHER}
        return nw.Enum([*(label for label in dtype.categories if label not in dropped), OTHER])

    def type_to_json(self, dtype: Any) -> dict[str, Any] | None:
        if dtype is None:
            return None
        saved = {name: getattr(dtype, name) for name in _PARAMETERS if hasattr(dtype, name)}
        if "categories" in saved:
            saved["categories"] = list(saved["categories"])
        return saved | {"name": type(dtype).__name__}

    def type_from_json(self, saved: dict[str, Any] | None) -> Any:
        if saved is None:
            return None
        kind = getattr(nw.dtypes, saved["name"])
        if not issubclass(kind, nw.dtypes.DType):
            raise TypeError(f"{saved['name']} is no type")
        return kind(**{name: saved[name] for name in _PARAMETERS if name in saved})
