"""What a model remembers of a frame: its library, and each column's name and code."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals.dependencies as recognise
import numpy as np

from .._arrays import Array, matrix
from ..errors import InvalidArgumentError
from .cells import Cells, Library
from .codes import Category, Code, Identifier, TextDate, Time
from .for_narwhals import Polars


def library_of(data: object) -> Library | None:
    if recognise.is_pandas_dataframe(data):
        from .for_pandas import Pandas

        return Pandas(tuple(data.columns.names))
    if recognise.is_polars_lazyframe(data):
        raise InvalidArgumentError("the frame is lazy; collect it first")
    return Polars() if recognise.is_polars_dataframe(data) else None


def is_series(data: object) -> bool:
    return recognise.is_pandas_series(data) or recognise.is_polars_series(data)


def framed(data: Any) -> Any:
    """A series as a frame of one column, and anything else as it is."""
    if recognise.is_pandas_series(data):
        return data.to_frame(data.name)
    return data.to_frame() if recognise.is_polars_series(data) else data


def _check_periods(code: Code, cells: Cells) -> None:
    """Periods are read as counts, which mean another time at another frequency."""
    fitted, given = (
        k.dtype if getattr(k, "holds", "") == "period" else None for k in (code.dtype, cells.dtype)
    )
    if fitted != given and not cells.gaps.all():
        raise InvalidArgumentError(
            f"column {code.name!r} has {given or 'no periods'}, but the fit had {fitted or 'none'}",
            code.name,
        )


def read(frame: Any, names: Iterable[Hashable]) -> dict[Hashable, Cells]:
    library = library_of(frame)
    assert library is not None
    present, columns = set(library.names(frame)), {}
    for name in names:
        if name not in present:
            raise InvalidArgumentError(f"column {name!r} is needed, but is not there", name)
        columns[name] = library.read(frame, name)
    return columns


def with_index_of(given: Any, drawn: Any) -> Any:
    """Draws for each of a pandas object's rows get its labels, so that assigning them lines up."""
    is_indexed = [
        recognise.is_pandas_dataframe(v) or recognise.is_pandas_series(v) for v in (given, drawn)
    ]
    if all(is_indexed) and len(drawn) % len(given) == 0:
        drawn.index = given.index.repeat(len(drawn) // len(given))
    return drawn


def _broadcast(value: Any, rows: int) -> Any:
    if np.ndim(value):
        return value
    if isinstance(value, np.ndarray):
        value = value[()]
    return np.full(rows, value) if isinstance(value, np.generic) else [value] * rows


@dataclass(frozen=True)
class Schema:
    library: Library
    codes: Sequence[Code]

    @property
    def names(self) -> list[Hashable]:
        return [code.name for code in self.codes]

    def _from_series(self, series: Any, name: str) -> Mapping[Hashable, Any]:
        """It is a row if its index has the names of columns, and otherwise a column."""
        names = self.names
        index = series.index if recognise.is_pandas_series(series) else ()
        labels = [label for label in names if label in index]
        may_be_column = series.name in names or len(names) == 1
        if (
            may_be_column
            and labels
            and all(isinstance(label, int | np.integer) for label in labels)
        ):
            raise InvalidArgumentError(f"{name} could be a row or a column; pass a frame or a dict")
        if labels:
            return {label: series[label] for label in labels}
        is_named = series.name not in (None, "") and names[0] not in (None, "")
        return {series.name: series} if is_named or len(names) > 1 else {names[0]: series}

    def as_frame(self, data: Any, name: str) -> Any:
        """From a frame, a series, a mapping to values or lists, or an array in the fit's order."""
        if library_of(data):
            return data
        if is_series(data):
            data = self._from_series(data, name)
        elif not isinstance(data, Mapping) and len(self.codes) == 1 and np.ndim(data) < 2:
            data = {self.names[0]: data}
        elif not isinstance(data, Mapping):
            wanted = InvalidArgumentError(f"{name} must be a frame or a dict with {self.names}")
            if any(code.kind == "category" for code in self.codes):
                raise wanted
            array = matrix(data, name, len(self.codes))
            if array.shape[1] != len(self.codes):
                raise wanted
            data = dict(zip(self.names, array.T, strict=True))
        for label, values in data.items():
            if isinstance(values, slice) or (isinstance(values, tuple) and len(values) == 2):
                raise InvalidArgumentError(
                    f"{name} has {values} for {label!r}, but cannot take a range. Give a list of "
                    "values, or a frame of the real rows that are in that range",
                    label,
                )
        lengths = {len(values) for values in data.values() if np.ndim(values)} or {1}
        if len(lengths) > 1:
            raise InvalidArgumentError(f"the columns of {name} differ in length")
        (rows,) = lengths
        return self.library.from_lists({k: _broadcast(v, rows) for k, v in data.items()})

    def encode(self, columns: Mapping[Hashable, Cells]) -> Array:
        rows = len(columns[self.codes[0].name].gaps)
        # The library finds a float32 column's decimals only if it gets it as float32.
        narrow = all(type(c) is Code and c.numpy_dtype == np.float32 for c in self.codes)
        array = np.empty((rows, len(self.codes)), np.float32 if narrow else np.float64, order="F")
        for index, code in enumerate(self.codes):
            _check_periods(code, columns[code.name])
            array[:, index] = code.encode(columns[code.name])
        return array

    def decode(self, array: Array) -> dict[Hashable, Cells]:
        return {code.name: code.decode(array[:, index]) for index, code in enumerate(self.codes)}

    def repeat(self, columns: Mapping[Hashable, Cells], times: int) -> dict[Hashable, Cells]:
        """Given cells in the fit's types, each so many times."""
        repeated = {}
        for code in self.codes:
            given = columns[code.name]
            cells = code.decode(code.encode(given))
            # Decoding would forget a rare label, replace an id, or spell a date anew.
            is_pooled = isinstance(code, Category) and code.pooled
            is_spelt = isinstance(code, TextDate) and given.levels is not None
            if is_pooled or is_spelt or isinstance(code, Identifier):
                cells = given
            # Decoding would move a time to the fit's grid.
            values = cells.values
            if isinstance(code, Time) and not isinstance(code, TextDate) and not given.gaps.all():
                values = code.parse(given).values
            repeated[code.name] = replace(
                cells, values=values.repeat(times), gaps=cells.gaps.repeat(times)
            )
        return repeated
