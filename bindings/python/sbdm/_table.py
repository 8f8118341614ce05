"""A model's view of its data and its condition, be they frames or arrays."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from narwhals.dependencies import is_pandas_index

from ._arrays import Array, check_aligned, column_names, doubles, gapless, matrix, real, view
from ._frames import identifiers
from ._frames.codes import Category, Code, Identifier, Integer, choose
from ._frames.schema import Schema, framed, is_series, library_of, read
from ._library import ffi
from ._structs import Struct
from .errors import IdentifierError, InvalidArgumentError
from .types import ColumnKind


@dataclass(frozen=True)
class Column:
    """A declaration about a column. Bounds are in its own terms, such as dates.

    With `gaps`, NaN is learned and generated. A frame's column that has some needs no declaring.
    `spelling` is the format of dates that are text, as for strptime.
    """

    kind: ColumnKind = "found"
    lower: Any = None
    upper: Any = None
    gaps: bool = False
    spelling: str | None = None


Declarations = Mapping[Any, Column | ColumnKind]
Columns = Mapping[Hashable, Column]


_DECLARABLE = "found", "continuous", "integer", "category", "date"


def declarations_of(given: Declarations | None, name: str) -> dict[Hashable, Column]:
    if not isinstance(given, Mapping | None):
        raise InvalidArgumentError(f"{name} must be a dict, such as {{'zip': 'category'}}")
    columns = {k: v if isinstance(v, Column) else Column(v) for k, v in (given or {}).items()}
    for label, column in columns.items():
        if column.kind not in _DECLARABLE:
            raise InvalidArgumentError(
                f"column {label!r} is declared {column.kind!r}, not one of {_DECLARABLE}", label
            )
    return columns


@dataclass(frozen=True)
class Side:
    """The data or the condition. An array has no schema."""

    width: int
    schema: Schema | None = None
    dtype: Any = np.float64
    is_series: bool = False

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
        is_float = isinstance(value, float | np.floating)
        if value is None or (is_float and math.isinf(value)):
            return default
        if self.schema is None or code is None:
            return real(value, "a bound")
        if isinstance(code, Category):
            raise InvalidArgumentError(
                f"column {code.name!r} is a category, so has no bounds", code.name
            )
        if isinstance(code, Integer) and is_float:
            return float(value) - code.origin
        frame = self.schema.library.from_lists({code.name: [value]})
        return float(code.encode(self.schema.library.read(frame, code.name))[0])

    def declare(self, declarations: Columns, rows: Array | None = None) -> Any:
        """An array of sbdm_column_t. A frame's column has gaps if it does in `rows`."""
        structs = []
        for index, name in enumerate(self.names):
            column = declarations.get(name, Column())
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
    values: Any, name: str, declarations: Columns, names: Sequence[Hashable] | None = None
) -> tuple[Side, Array]:
    """Also gives the values, encoded. `names` picks some of a frame's columns."""
    was_series, values = is_series(values), framed(values)
    library = library_of(values)
    if library is None:
        try:
            array = matrix(values, name)
        except InvalidArgumentError as error:
            error.add_note("Names, text and dates need a pandas or Polars frame.")
            raise
        return Side(array.shape[1], dtype=array.dtype), array
    columns = read(values, library.names(values) if names is None else names)
    if not columns or len(values) == 0:
        raise InvalidArgumentError(f"{name} has no rows, or no columns to model")
    codes: list[Code] = []
    unusable = []
    for label, cells in columns.items():
        declared = declarations.get(label, Column())
        try:
            codes.append(choose(label, cells, library, codes, declared.kind, declared.spelling))
        except IdentifierError as error:
            unusable.append(error)
    if unusable:
        raise identifiers.refusal(unusable)
    schema = Schema(library, codes)
    return Side(len(codes), schema, is_series=was_series), schema.encode(columns)


@dataclass(frozen=True)
class Table:
    data: Side
    given: Side | None = None
    # The columns of a sample, if the given ones were named among the data's.
    order: Sequence[Hashable] = field(default=())

    @property
    def names(self) -> dict[str, Sequence[Hashable]]:
        given = self.given.names if self.given else ()
        return {"": self.data.names, "condition": given, "rules": [*self.data.names, *given]}

    @property
    def schemas(self) -> list[Schema]:
        return [side.schema for side in (self.data, self.given) if side and side.schema]

    def groups_in(self, data: Any) -> Array | None:
        """By the id that repeats and has most values, if there is one. A gap is a group of its own."""
        codes = [c for s in self.schemas[:1] + self.schemas[1:] * bool(self.order) for c in s.codes]
        names = [code.name for code in codes if isinstance(code, Identifier) and code.repeats]
        if not names or library_of(framed(data)) is None:
            return None
        groupings = []
        for cells in read(framed(data), names).values():
            places = np.unique(cells.values, return_inverse=True)[1]
            groupings.append(np.where(cells.gaps, -1 - np.arange(len(places)), places))
        return max(groupings, key=lambda places: places.max())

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
        check_aligned(rows, given=given)
        if isinstance(given, Mapping) and given is not rows:
            self.check_known(given, self.given.names)
            if self.given.schema is None:
                raise InvalidArgumentError("given must be an array, as in the fit")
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
        return self.like_the_data(schema.library.write(columns))

    def like_the_data(self, frame: Any) -> Any:
        return frame[self.data.names[0]] if self.data.is_series else frame


def is_column(frame: Any, value: Any) -> bool:
    """Whether an argument that has a value for each row names a column instead."""
    if library_of(frame) is None:
        return False
    if isinstance(value, tuple):
        return any(isinstance(name, tuple) and name == value for name in column_names(frame))
    return isinstance(value, str | int | np.integer)


def _given_names(data: Any, given: Any) -> list[Hashable] | None:
    if is_column(data, given):
        return [given]
    is_list = isinstance(given, list | tuple | set) or is_pandas_index(given)
    if library_of(data) is None or not is_list:
        return None
    names, known = list(given), column_names(data)
    if not all(isinstance(name, Hashable) for name in names):
        return None
    # A list as long as the data is a vector of values, unless it is of distinct names.
    is_vector = len(names) == len(data) and len(set(names) & set(known)) < len(names)
    return None if is_vector else names


def learn_table(
    data: Any, given: Any, aside: list[Hashable], columns: Columns, given_columns: Columns
) -> tuple[Table, Array, Array | None]:
    """Also gives the data and the condition, encoded. Columns in `aside` are not modelled."""
    library, given_names = library_of(data), _given_names(data, given)
    kept = given_names or []
    names = library.names(data) if library else []
    order = [name for name in names if name not in aside or name in kept]
    Table.check_known(kept, order)
    modelled = [name for name in order if name not in kept] if library else None
    side, rows = _learn_side(data, "data", columns, modelled)
    table, condition = Table(side), None
    if given_names:
        if isinstance(given, set):
            given_names = [name for name in order if name in kept]  # a set has no fixed order
        other, condition = _learn_side(data, "given", {**columns, **given_columns}, given_names)
        table = Table(side, other, order)
    elif given is not None and given_names is None:
        check_aligned(data, given=given)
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
        check_aligned(frame, **{name: value})
        vectors[name] = gapless(value, name)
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
