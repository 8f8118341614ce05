"""NumPy arrays as the library's views."""

import contextlib
import math
import operator
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import narwhals.dependencies as recognise
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import ffi, lib
from ._structs import Struct, View
from .errors import InvalidArgumentError

Array = NDArray[Any]
EXACT_INTEGERS = 2**53  # float64 holds every whole number up to this
_FLOATS = np.dtype(np.float64), np.dtype(np.float32)


def numbers(values: ArrayLike, name: str) -> Array:
    """As float32 or float64, with no copy if it is one already. A masked cell is NaN."""
    if type(values) is np.ndarray and values.dtype in _FLOATS:
        return values
    if recognise.is_polars_dataframe(values):
        # As a whole, it would turn dates into counts of days or ticks.
        if not all(kind.is_numeric() for kind in values.dtypes):
            return _by_column(values, name)
    elif values is None or hasattr(values, "toarray"):
        raise InvalidArgumentError(f"{name} must be a dense array, not {type(values).__name__}")
    try:
        array = np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InvalidArgumentError(f"{name} is no array: {error}") from None
    if array.dtype.kind not in "biuf" and recognise.is_pandas_dataframe(values):
        return _by_column(values, name)
    if array.dtype.kind == "O" and not any(isinstance(v, str | bytes) for v in array.flat):
        try:
            array = array.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise InvalidArgumentError(f"{name} must hold numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InvalidArgumentError(f"{name} must hold real numbers, but has the type {array.dtype}")
    if array.dtype.kind in "iu" and array.size and magnitude(array) > EXACT_INTEGERS:
        raise InvalidArgumentError(f"{name} has integers beyond 2**53, which float64 would round")
    if array.dtype not in _FLOATS:
        array = array.astype(np.float64)
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def _by_column(frame: Any, name: str) -> Array:
    columns = []
    for label in frame.columns:
        try:
            columns.append(numbers(frame[label], f"column {label!r} of {name}"))
        except InvalidArgumentError as error:
            error.column = label
            raise
    return np.column_stack(columns)


def _is_gap(value: object) -> bool:
    """NaN is unequal to itself, and pandas' NA does not know."""
    same = operator.eq(value, value)
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def gapless(values: ArrayLike, name: str) -> Array:
    """Numbers or labels, of which none may be missing."""
    array = np.asarray(values)
    if array.dtype.kind == "O":
        has_gaps = any(map(_is_gap, array.flat))
    else:
        has_gaps = array.dtype.kind in "fmM" and bool(np.isnan(array).any())
    if has_gaps or np.ma.is_masked(values):
        raise InvalidArgumentError(f"{name} has gaps, but needs a value for each row")
    if array.dtype.kind == "O" and len({isinstance(v, str) for v in array.flat}) > 1:
        raise InvalidArgumentError(f"{name} mixes text with other values")
    return array


def magnitude(integers: Array) -> int:
    return max(int(integers.max()), -int(integers.min()))


def matrix(values: ArrayLike, name: str, width: int = 0) -> Array:
    """A vector is a column, unless rows are known to be `width` wide and that is over 1."""
    array = numbers(values, name)
    if array.ndim > 2:
        raise InvalidArgumentError(f"{name} must have a row for each point, not {array.ndim} axes")
    if array.ndim == 2:
        return array
    return array.reshape((1, -1) if width > 1 else (-1, 1))


def doubles(values: ArrayLike, name: str) -> Array:
    array = np.atleast_1d(numbers(values, name))
    if array.ndim > 1:
        raise InvalidArgumentError(f"{name} must be a vector, but has the shape {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def _layout(array: Array) -> tuple[int, int] | None:
    """The order and stride, if the library can read the array where it is."""
    for order, (across, along) in ((lib.SBDM_ROW_MAJOR, (0, 1)), (lib.SBDM_COLUMN_MAJOR, (1, 0))):
        length = array.shape[along]
        stride = array.strides[across] // array.itemsize if array.shape[across] > 1 else length
        contiguous = length == 1 or array.strides[along] == array.itemsize
        if array.flags.aligned and contiguous and stride >= length:
            return order, stride
    return None


def _view(kind: str, array: Array) -> Struct:
    layout = _layout(array)
    if layout is None:
        array, layout = array.copy(order="C"), (lib.SBDM_ROW_MAJOR, array.shape[1])
    return View(kind, array, *layout)


def view(values: ArrayLike | None, name: str, width: int = 0) -> Struct | None:
    return None if values is None else _view("sbdm_input_t *", matrix(values, name, width))


class _Views(Struct):
    def __init__(self, arrays: list[Array]) -> None:
        self._kept = [arrays]
        self.pointer = ffi.new("sbdm_input_t[]", list(map(_row_major, arrays)))


def _row_major(array: Array) -> tuple[Any, ...]:
    element = lib.SBDM_FLOAT32 if array.itemsize == 4 else lib.SBDM_FLOAT64
    return ffi.from_buffer(array), *array.shape, array.shape[1], element, lib.SBDM_ROW_MAJOR


def views(many: Iterable[ArrayLike], name: str) -> Struct:
    """A C array of views."""
    arrays = (matrix(values, name) for values in many)
    return _Views([a if a.flags.carray else a.copy(order="C") for a in arrays])


def output(array: Array | None) -> Struct | None:
    """Of a new array. Beyond a vector, all axes but the last count as rows."""
    if array is None:
        return None
    width = array.shape[-1] if array.ndim > 1 else 1
    return _view("sbdm_output_t *", array.reshape(array.size // max(width, 1), width))


def positive(count: int, name: str) -> int:
    if not isinstance(count, int | np.integer) or count < 1:
        raise InvalidArgumentError(f"{name} must be a whole number from 1, but is {count!r}")
    return int(count)


def real(value: Any, name: str) -> float:
    if not isinstance(value, str) and getattr(value, "ndim", 0) == 0:
        with contextlib.suppress(TypeError, ValueError):
            return float(value)
    raise InvalidArgumentError(f"{name} must be one number, but is {value!r}")


def pair(values: Any, function: str, what: str) -> tuple[Any, Any]:
    """An array of two rows would unpack too, into the wrong things."""
    if not isinstance(values, tuple | list) or len(values) != 2:
        raise InvalidArgumentError(f"{function} must return a pair: {what}")
    return values[0], values[1]


def time_fields(times: ArrayLike | None) -> dict[str, Any]:
    if times is None:
        return {}
    array = doubles(times, "times")
    return {"times": array, "time_count": positive(len(array), "the number of times")}


def column_names(values: object) -> list[Hashable]:
    return list(getattr(values, "column_names", getattr(values, "columns", ())))


def check_same_columns(first: list[Hashable], values: object, name: str) -> None:
    """Frames of points are matched by position, so another order would give a wrong answer."""
    second = column_names(values)
    if recognise.is_pandas_series(values) and len(first) > 1 and set(first) == set(values.index):
        second = list(values.index)  # one row
    if first and second and first != second:
        raise InvalidArgumentError(f"{name} has the columns {second}, but needs {first}")


def check_aligned(data: Any, **others: Any) -> None:
    """Rows are matched by position, which is not what a shuffled index means to pandas."""
    first = _index(data)
    for name, other in others.items() if first is not None else ():
        second = _index(other)
        if second is None or (len(first), first.nlevels) != (len(second), second.nlevels):
            continue
        if not first.equals(second) and first.isin(second).all():
            raise InvalidArgumentError(
                f"{name} has the data's index in another order. Reindex it, or reset both indexes "
                "to match rows by position"
            )


def _index(values: Any) -> Any:
    is_pandas = recognise.is_pandas_dataframe(values) or recognise.is_pandas_series(values)
    return values.index if is_pandas else getattr(values, "obs_names", None)


@cache
def _element_type(pointer_type: Any) -> np.dtype[Any]:
    return np.dtype(np.float32 if pointer_type.item.cname == "float" else np.float64)


def _borrow(pointer: Any, shape: tuple[int, ...]) -> Array:
    dtype = _element_type(ffi.typeof(pointer))
    return np.ndarray(shape, dtype, ffi.buffer(pointer, math.prod(shape) * dtype.itemsize))


def copy_of(pointer: Any, shape: tuple[int, ...]) -> Array:
    """A callback gets copies, since it may keep them for longer than the library does."""
    return _borrow(pointer, shape).copy()


def write_to(pointer: Any, shape: tuple[int, ...], values: ArrayLike, name: str) -> None:
    array = numbers(values, f"the result of {name}")
    if array.shape != shape and (*array.shape, 1) != shape:
        raise InvalidArgumentError(f"{name} returned the shape {array.shape}, but needs {shape}")
    _borrow(pointer, shape)[...] = array.reshape(shape)


def copy_of_view(given: Any) -> Array:
    return copy_of(ffi.cast("double *", given.data), (given.rows, given.columns))


def write_to_view(wanted: Any, values: ArrayLike, name: str) -> None:
    write_to(ffi.cast("double *", wanted.data), (wanted.rows, wanted.columns), values, name)
