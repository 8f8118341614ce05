"""A model's view of its data and its condition, be they frames or arrays."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._arrays import Array, doubles, matrix, view
from ._frames.codes import Code, Integer, choose
from ._frames.schema import Schema, library_of, read
from ._library import ffi
from ._structs import Struct
from .errors import InvalidArgumentError
from .types import ColumnKind


@dataclass(frozen=True)
class Column:
    """A declaration about a column. Bounds are in its own terms, such as dates.

    With `gaps`, NaN is learned and generated. A frame's column that has some needs no declaring.
    """

    kind: ColumnKind = "found"
    lower: Any = None
    upper: Any = None
    gaps: bool = False


Declarations = Mapping[Any, Column | ColumnKind]


def _declared(declarations: Declarations, name: Hashable) -> Column:
    column = declarations.get(name, Column())
    return column if isinstance(column, Column) else Column(column)


@dataclass(frozen=True)
class Side:
    """The data or the condition. An array has no schema."""

    width: int
    schema: Schema | None = None
    dtype: Any = np.float64

    @property
    def names(self) -> Sequence[Hashable]:
        return self.schema.names if self.schema else range(self.width)

    def encode(self, values: Any, name: str) -> Array:
        if self.schema is None:
            return matrix(values, name, self.width)
        return self.schema.encode(read(self.schema.as_frame(values, name), self.names))

    def empty(self, rows: int) -> Array:
        return np.empty((rows, self.width), self.dtype, order="F" if self.schema else "C")

    def _bound(self, code: Code | None, value: Any, default: float) -> float:
        if value is None or (isinstance(value, float) and math.isinf(value)):
            return default
        if self.schema is None or code is None:
            return float(value)
        if isinstance(code, Integer) and isinstance(value, float):
            return value - code.origin
        frame = self.schema.library.from_lists({code.name: [value]})
        return float(code.encode(self.schema.library.read(frame, code.name))[0])

    def declare(self, declarations: Declarations, rows: Array | None = None) -> Any:
        """An array of sbdm_column_t. A frame's column has gaps if it does in `rows`."""
        structs = []
        for index, name in enumerate(self.names):
            column = _declared(declarations, name)
            code = self.schema.codes[index] if self.schema else None
            if code is None and name not in declarations:
                continue
            seen = code is not None and rows is not None and np.isnan(rows[:, index]).any()
            struct = Struct(
                "sbdm_column_t",
                index=index,
                kind=code.kind if code and column.kind == "found" else column.kind,
                gaps=column.gaps or seen,
                lower=self._bound(code, column.lower, -math.inf),
                upper=self._bound(code, column.upper, math.inf),
            )
            structs.append(struct)
        return ffi.new("sbdm_column_t[]", [struct.pointer[0] for struct in structs])


def _learn_side(
    values: Any, name: str, declarations: Declarations, names: Sequence[Hashable] | None = None
) -> tuple[Side, Array]:
    """Also gives the values, encoded. `names` picks some of a frame's columns."""
    library = library_of(values)
    if library is None:
        array = matrix(values, name)
        return Side(array.shape[1], dtype=array.dtype), array
    columns = read(values, library.names(values) if names is None else names)
    if not columns or len(values) == 0:
        raise InvalidArgumentError(f"{name} has no rows, or no columns to model")
    codes: list[Code] = []
    for label, cells in columns.items():
        codes.append(choose(label, cells, _declared(declarations, label).kind, codes))
    schema = Schema(library, codes)
    return Side(len(codes), schema), schema.encode(columns)


@dataclass(frozen=True)
class Table:
    data: Side
    given: Side | None = None
    # The columns of a sample, if the given ones were named among the data's.
    order: Sequence[Hashable] = field(default=())

    @property
    def names(self) -> dict[str, Sequence[Hashable]]:
        return {"": self.data.names, "condition": self.given.names if self.given else ()}

    @property
    def schemas(self) -> list[Schema]:
        return [side.schema for side in (self.data, self.given) if side and side.schema]

    def units(self, name: Hashable) -> str:
        return next((c.units for s in self.schemas for c in s.codes if c.name == name), "")

    def condition(self, given: Any, rows: Any = None) -> Array | None:
        """`rows` may hold the given columns themselves."""
        if self.given is None:
            if given is not None:
                raise InvalidArgumentError(
                    "the model has no condition: fit it with given=[names], or with imputer=True "
                    "to give any columns of a frame"
                )
            return None
        if given is None and self.order:
            given = rows
        if given is None:
            raise InvalidArgumentError(f"given is needed, for the columns {list(self.given.names)}")
        if isinstance(given, Mapping) and given is not rows:
            self.check_known(given, self.given.names)
        return self.given.encode(given, "given")

    @staticmethod
    def check_known(wanted: Any, known: Sequence[Hashable]) -> None:
        for name in wanted:
            if name not in known:
                raise InvalidArgumentError(f"column {name!r} is not among {list(known)}", name)

    def decode(self, array: Array, given: Any = None) -> Any:
        schema = self.data.schema
        if schema is None:
            return array
        columns = schema.decode(array)
        if self.order and given is not None and self.given and (other := self.given.schema):
            frame = other.as_frame(given, "given")
            columns |= other.repeat(read(frame, other.names), len(array) // len(frame))
            columns = {name: columns[name] for name in self.order}
        return schema.library.write(columns)


def is_column(frame: Any, value: Any) -> bool:
    """Whether an argument that has a value for each row names a column instead."""
    return library_of(frame) is not None and isinstance(value, str | int | tuple)


def _given_names(data: Any, given: Any) -> list[Hashable] | None:
    if is_column(data, given):
        return [given]
    library = library_of(data)
    if library is None or not isinstance(given, list):
        return None
    # A list as long as the data is a vector of values, unless it is of names.
    if len(given) == len(data) and not all(name in library.names(data) for name in given):
        return None
    return given


def learn_table(
    data: Any, given: Any, aside: list[Hashable], columns: Declarations, given_columns: Declarations
) -> tuple[Table, Array, Array | None]:
    """Also gives the data and the condition, encoded. Columns in `aside` are not modelled."""
    library, given_names = library_of(data), _given_names(data, given)
    order = [name for name in library.names(data) if name not in aside] if library else []
    if given_names:
        Table.check_known(given_names, order)
    modelled = [name for name in order if name not in (given_names or ())]
    side, rows = _learn_side(data, "data", columns, modelled)
    table, condition = Table(side), None
    if given_names:
        other, condition = _learn_side(data, "given", {**columns, **given_columns}, given_names)
        table = Table(side, other, order)
    elif given is not None and given_names is None:
        other, condition = _learn_side(given, "given", given_columns)
        table = Table(side, other)
    Table.check_known(columns, order or side.names)
    Table.check_known(given_columns, table.names["condition"])
    return table, rows, condition


def row_options(frame: Any, count: int, weights: Any, groups: Any, held_out: Any) -> Struct | None:
    """Each is None, a vector, or the name of a column of `frame`."""
    vectors: dict[str, Array] = {}
    for name, value in {"weights": weights, "groups": groups, "held_out": held_out}.items():
        if value is None:
            continue
        if is_column(frame, value):
            cells = read(frame, [value])[value]
            if cells.gaps.any() or (name != "groups" and cells.levels is not None):
                raise InvalidArgumentError(f"column {value!r} has gaps or text, as {name}", value)
            value = cells.values
        vectors[name] = np.asarray(value)
        if vectors[name].shape != (count,):
            raise InvalidArgumentError(f"{name} must have one value for each of the {count} rows")
    if not vectors:
        return None
    fields: dict[str, Any] = {"weights": view(vectors.get("weights"), "weights")}
    if groups is not None:
        fields["groups"] = np.unique(vectors["groups"], return_inverse=True)[1].astype(np.int64)
    if held_out is not None:
        fields["held_out"] = doubles(vectors["held_out"], "held_out") != 0
    return Struct("sbdm_rows_t", count=count, **fields)
