"""What a model remembers of a frame: its library, and each column's name and code."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals.dependencies as recognise
import numpy as np

from .._arrays import Array, matrix
from ..errors import InvalidArgumentError
from .cells import Cells, Library
from .codes import Code, Time
from .for_narwhals import Polars


def library_of(data: object) -> Library | None:
    if recognise.is_pandas_dataframe(data):
        from .for_pandas import Pandas

        return Pandas()
    if recognise.is_polars_lazyframe(data):
        raise InvalidArgumentError("the frame is lazy; collect it first")
    return Polars() if recognise.is_polars_dataframe(data) else None


def read(frame: Any, names: Iterable[Hashable]) -> dict[Hashable, Cells]:
    library = library_of(frame)
    assert library is not None
    present, columns = set(library.names(frame)), {}
    for name in names:
        if name not in present:
            raise InvalidArgumentError(f"column {name!r} is needed, but is not there", name)
        columns[name] = library.read(frame, name)
    return columns


def _broadcast(value: Any, rows: int) -> Any:
    if np.ndim(value):
        return value
    return np.full(rows, value) if isinstance(value, np.generic) else [value] * rows


@dataclass(frozen=True)
class Schema:
    library: Library
    codes: Sequence[Code]

    @property
    def names(self) -> list[Hashable]:
        return [code.name for code in self.codes]

    def as_frame(self, data: Any, name: str) -> Any:
        """From a frame, a mapping of names to values or lists, or an array in the fit's order."""
        if library_of(data):
            return data
        if recognise.is_pandas_series(data) and set(self.names) <= set(data.index):
            data = data.to_dict()
        if not isinstance(data, Mapping):
            array = matrix(data, name, len(self.codes))
            if array.shape[1] != len(self.codes) or any(c.kind == "category" for c in self.codes):
                raise InvalidArgumentError(f"{name} must be a frame or a dict with {self.names}")
            data = dict(zip(self.names, array.T, strict=True))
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
            # Decoding would move a time to the fit's grid.
            exact = isinstance(code, Time) and not given.gaps.all()
            values = given.values if exact else cells.values
            repeated[code.name] = replace(
                cells, values=values.repeat(times), gaps=cells.gaps.repeat(times)
            )
        return repeated
