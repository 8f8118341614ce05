"""pandas directly, since narwhals does not keep its object, nullable and Arrow types apart."""

import datetime as dt
import sys
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Array
from ..errors import InvalidArgumentError
from .cells import MANY_VALUES, OTHER, Cells, within_digits

_MIDNIGHT = np.datetime64(0, "us")
_LAST_OF_THE_DAY = np.timedelta64(1, "D") - np.timedelta64(1, "us")


@dataclass(frozen=True)
class _Type:
    dtype: Any
    holds: str = ""  # "date", "time", "decimal" or "period", where NumPy has no such type
    places: int = 0  # of a decimal
    zone: Any = None


@dataclass(frozen=True)
class _Zone:
    zone: Any

    def local(self, instants: Array) -> Array:
        index = pd.DatetimeIndex(instants, tz="UTC").tz_convert(self.zone)
        return np.asarray(index.tz_localize(None), instants.dtype)


def _dtype_name(dtype: Any) -> str:
    names = str(dtype), f"string[{getattr(dtype, 'storage', '')}]", "utf8[pyarrow]"
    for name in names:
        with suppress(TypeError, ValueError, NotImplementedError, ImportError):
            if pd.api.types.pandas_dtype(name) == dtype:
                return name
    raise TypeError(f"the type {dtype}")


def _is_arrow_dictionary(dtype: Any) -> bool:
    return hasattr(getattr(dtype, "pyarrow_dtype", None), "index_type")


def _read_levels(series: Any, name: Hashable, gaps: Array) -> Cells:
    try:
        # Arrow would give the whole dictionary, with the values that no row has.
        plain = series.astype(object) if _is_arrow_dictionary(series.dtype) else series
        codes, levels = pd.factorize(plain)
    except (TypeError, NotImplementedError):
        raise InvalidArgumentError(
            f"column {name!r} holds lists or other nested values; drop it, or split it up", name
        ) from None
    dtype = series.dtype
    # A filtered frame still has the categories of the rows that were taken out.
    is_unordered = isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered
    if is_unordered and len(dtype.categories) - len(levels) > MANY_VALUES:
        dtype = series.cat.remove_unused_categories().dtype
    is_coded = isinstance(dtype, pd.CategoricalDtype) or _is_arrow_dictionary(dtype)
    is_text = not is_coded and pd.api.types.infer_dtype(levels) == "string"
    return Cells(np.maximum(codes, 0), gaps, _Type(dtype), list(levels), is_text=is_text)


def _read_instants(series: Any, gaps: Array, dtype: Any) -> Cells:
    zone = series.dt.tz
    if zone is not None:
        series = series.dt.tz_convert("UTC").dt.tz_localize(None)
    return Cells(series.to_numpy(), gaps, _Type(dtype, zone=zone), zoned=zone is not None)


def _read(series: Any, name: Hashable) -> Cells:
    dtype, gaps = series.dtype, series.isna().to_numpy()
    if isinstance(dtype, pd.CategoricalDtype) or _is_arrow_dictionary(dtype):
        return _read_levels(series, name, gaps)
    if dtype.kind in "biuf":
        plain = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
        values = series.to_numpy(plain, na_value=plain.type(0))
        return Cells(values, gaps | np.isnan(values), _Type(dtype))
    if isinstance(dtype, pd.PeriodDtype):
        return Cells(np.where(gaps, 0, series.array.asi8), gaps, _Type(dtype, "period"))
    holds = pd.api.types.infer_dtype(series)
    if holds == "date" and any(isinstance(value, dt.datetime) for value in series[~gaps]):
        holds = "datetime"
    if holds == "time" and not any(value.tzinfo for value in series[~gaps]):
        times = series.to_numpy(object, na_value=dt.time())
        instants = np.array([dt.datetime.combine(dt.date(1970, 1, 1), t) for t in times], "M8[us]")
        return Cells(instants - _MIDNIGHT, gaps, _Type(dtype, "time"))
    if holds == "date":
        days = series.to_numpy(object, na_value=None).astype("datetime64[D]")
        return Cells(days.astype("datetime64[s]"), gaps, _Type(dtype, "date"))
    if holds == "decimal":
        decimals = series.to_numpy(object, na_value=Decimal(0))
        places = max(-v.as_tuple().exponent if v.is_finite() else 0 for v in decimals)
        return Cells(decimals.astype(float), gaps, _Type(dtype, "decimal", max(places, 0)))
    if dtype.kind == "M":
        return _read_instants(series, gaps, dtype)
    if dtype.kind == "m":
        return Cells(series.to_numpy(), gaps, _Type(dtype))
    if holds == "datetime":
        zoned = any(getattr(value, "tzinfo", None) for value in series[~gaps])
        return _read_instants(pd.to_datetime(series, utc=zoned), gaps, dtype)
    if holds == "timedelta":
        return Cells(pd.to_timedelta(series).to_numpy(), gaps, _Type(dtype))
    if holds in ("integer", "floating", "mixed-integer-float", "boolean"):
        values = np.array(series.to_numpy(object, na_value=False).tolist())
        if values.dtype.kind != "O" and (holds != "integer" or values.dtype.kind != "f"):
            return Cells(values, gaps, _Type(dtype))
    return _read_levels(series, name, gaps)


def _write(cells: Cells) -> Any:
    kind, values = cells.dtype, cells.values
    if cells.levels is not None and _is_arrow_dictionary(kind.dtype):
        import pyarrow as pa

        arrow = kind.dtype.pyarrow_dtype
        indices = pa.array(values, arrow.index_type, mask=cells.gaps)
        words = pa.array(cells.levels, arrow.value_type)
        coded = pa.DictionaryArray.from_arrays(indices, words, ordered=arrow.ordered)
        return pd.Series(pd.arrays.ArrowExtensionArray(coded))
    if cells.levels is not None:
        levels = pd.Series(list(cells.levels), dtype=kind.dtype).array
        taken = levels.take(np.where(cells.gaps, -1, values), allow_fill=True)
        return pd.Series(taken, dtype=kind.dtype)
    if kind.holds == "period":
        ordinals = np.where(cells.gaps, -sys.maxsize - 1, values)  # the least is NaT
        return pd.Series(pd.arrays.PeriodArray(ordinals, dtype=kind.dtype))
    if kind.holds == "decimal":
        if arrow := getattr(kind.dtype, "pyarrow_dtype", None):
            values = within_digits(values, arrow.precision, arrow.scale)
        values = np.array([Decimal(f"{v:.{kind.places}f}") for v in values.tolist()], object)
    if kind.holds == "date":
        limits = np.datetime64(dt.date.min), np.datetime64(dt.date.max)
        values = values.astype("datetime64[D]").clip(*limits).astype(object)
    if kind.holds == "time":
        instants = _MIDNIGHT + values.clip(np.timedelta64(0, "us"), _LAST_OF_THE_DAY)
        values = np.array([instant.time() for instant in instants.tolist()], object)
    series = pd.Series(values)
    if kind.zone is not None:
        series = series.dt.tz_localize("UTC").dt.tz_convert(kind.zone)
    series = series.astype(kind.dtype)
    return series.mask(cells.gaps) if cells.gaps.any() else series


@dataclass(frozen=True)
class Pandas:
    header: tuple[Hashable, ...] = (None,)  # the names of the levels of the columns' index

    def names(self, frame: Any) -> list[Hashable]:
        names = list(frame.columns)
        if frame.columns.has_duplicates:
            name = names[frame.columns.duplicated().argmax()]
            raise InvalidArgumentError(f"column {name!r} is there twice; rename one", name)
        return names

    def read(self, frame: Any, name: Hashable) -> Cells:
        return _read(frame.iloc[:, frame.columns.get_loc(name)], name)

    def from_lists(self, columns: Mapping[Hashable, Any]) -> Any:
        return pd.DataFrame(
            {name: pd.Series(v).reset_index(drop=True) for name, v in columns.items()}
        )

    def write(self, columns: Mapping[Hashable, Cells]) -> Any:
        frame = pd.DataFrame({name: _write(cells) for name, cells in columns.items()}, copy=False)
        if frame.columns.nlevels == len(self.header):
            frame.columns.names = self.header
        return frame

    def fill(self, frame: Any, rows: Array, drawn: Any, gaps: Mapping[Hashable, Array]) -> Any:
        filled = frame.take(rows)
        for name, gap in gaps.items():
            both = drawn[name][gap], filled[name][~gap]
            if isinstance(own := filled[name].dtype, pd.CategoricalDtype):
                labels = own.categories.union(both[0].dropna().unique().tolist(), sort=False)
                kind = pd.CategoricalDtype(labels, own.ordered)
                both = both[0].astype(object).astype(kind), both[1].astype(object).astype(kind)
            joined = pd.concat([part for part in both if len(part)], ignore_index=True)
            places = np.argsort(np.argsort(~gap, kind="stable"))
            filled[name] = joined.take(places).set_axis(filled.index)
        return filled

    def text_type(self) -> _Type:
        return _Type(pd.Series([""]).dtype)

    def zone(self, dtype: _Type) -> _Zone | None:
        return None if dtype.zone is None else _Zone(dtype.zone)

    def parse_dates(self, texts: Sequence[str], spelling: str) -> Array:
        return np.asarray(pd.to_datetime(texts, format=spelling, errors="coerce"), "M8[us]")

    def spell_dates(self, dates: Array, spelling: str) -> list[str]:
        return list(pd.DatetimeIndex(dates).strftime(spelling))

    def pool(self, dtype: _Type, rare: Sequence[Any]) -> _Type:
        own = dtype.dtype
        if isinstance(own, pd.CategoricalDtype):
            labels = own.categories.drop([*rare, OTHER], errors="ignore")
            return _Type(pd.CategoricalDtype([*labels, OTHER], own.ordered))
        holds_text = pd.api.types.is_string_dtype(own) or all(isinstance(v, str) for v in rare)
        return dtype if holds_text else replace(dtype, dtype=np.dtype(object))

    def type_to_json(self, dtype: _Type) -> dict[str, Any]:
        own = dtype.dtype
        saved: dict[str, Any] = {"holds": dtype.holds, "places": dtype.places}
        if dtype.zone is not None:
            saved["zone"] = _dtype_name(pd.DatetimeTZDtype(tz=dtype.zone))
        if isinstance(own, pd.CategoricalDtype):
            saved |= {"categories": own.categories.tolist(), "ordered": bool(own.ordered)}
            own = own.categories.dtype
        return saved | {"name": _dtype_name(own)}

    def type_from_json(self, saved: dict[str, Any]) -> _Type:
        dtype = pd.api.types.pandas_dtype(saved["name"])
        if "categories" in saved:
            dtype = pd.CategoricalDtype(pd.Index(saved["categories"], dtype), saved["ordered"])
        zone = pd.api.types.pandas_dtype(saved["zone"]).tz if "zone" in saved else None
        return _Type(dtype, saved["holds"], saved["places"], zone)
