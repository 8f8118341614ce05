"""C structs from keywords, and back."""

import secrets
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import ffi, lib
from .errors import InvalidArgumentError
from .types import ENUMS, OPTIONS, Seed

_NOT_DATA = ("size", "reserved", "explicit_zeros")


def number(enum: str, name: str, value: str) -> int:
    if value not in ENUMS[enum]:
        raise InvalidArgumentError(f"{name} is {value!r}, but must be one of {list(ENUMS[enum])}")
    return ENUMS[enum][value]


def word(enum: str, value: int) -> str:
    return next((name for name, known in ENUMS[enum].items() if known == value), str(value))


def seed_number(seed: Seed) -> int:
    """Contexts all count their seeds from 0, so threads and workers would repeat each other's."""
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**63))
    if seed is None:
        return secrets.randbits(64)
    if not isinstance(seed, int | np.integer) or not 0 <= int(seed) < 2**64:
        raise InvalidArgumentError(
            f"seed must be a whole number from 0, a numpy.random.Generator or None, not {seed!r}"
        )
    return int(seed)


@cache
def _field_types(name: str) -> dict[str, Any]:
    return {field: about.type for field, about in ffi.typeof(name).fields}


@cache
def _initialiser(name: str) -> Any:
    return getattr(lib, name.removesuffix("_t") + "_init", None)


class Struct:
    """Owns a struct and all that it points to. `options` are the user's, and None is the default."""

    def __init__(self, name: str, options: Mapping[str, object] | None = None, /, **fields: Any):
        self.pointer = ffi.new(name + " *")
        self._types = _field_types(name)
        self._kept: list[object] = [fields]
        if initialise := _initialiser(name):
            initialise(self.pointer, ffi.sizeof(name))
        elif "size" in self._types:
            self.pointer.size = ffi.sizeof(name)
        if options is not None and not hasattr(options, "keys"):
            raise InvalidArgumentError(f"options must be a dict, not {options!r}")
        if options and (unknown := options.keys() - OPTIONS[name].__annotations__.keys()):
            known = ", ".join(OPTIONS[name].__annotations__)
            raise TypeError(f"{min(unknown)!r} is no option here; they are {known}")
        for field, value in {**(options or {}), **fields}.items():
            if value is not None:
                self._set(field, value)
        if "seed" in self._types and self.pointer.seed == lib.SBDM_SEED_NEXT:
            self.pointer.seed = seed_number(None)

    def keep(self, borrowed: object) -> None:
        self._kept.append(borrowed)

    def _set(self, field: str, value: Any) -> None:
        kind = self._types[field]
        if kind.kind == "enum":
            value = number(kind.cname, field, value)
        elif kind.kind == "pointer":
            value = argument(value)
        elif field == "seed":
            value = seed_number(value)
        elif isinstance(value, np.generic):
            value = value.item()
        try:
            setattr(self.pointer, field, value)
        except (TypeError, OverflowError) as error:
            raise InvalidArgumentError(f"{field} cannot be {value!r}: {error}") from None


def refuse_training_options(options: Mapping[str, object]) -> None:
    """Other libraries take them in the constructor."""
    if misplaced := options.keys() & OPTIONS["sbdm_training_options_t"].__annotations__.keys():
        raise TypeError(f"{min(misplaced)!r} is an option of fit, so pass it there")


class View(Struct):
    """Of an array. A small call makes several, so it skips all that only options need."""

    def __init__(self, kind: str, array: NDArray[Any], order: int, stride: int) -> None:
        element = lib.SBDM_FLOAT32 if array.itemsize == 4 else lib.SBDM_FLOAT64
        self.pointer = ffi.new(kind, (argument(array), *array.shape, stride, element, order))
        self._kept = [array]


def argument(value: Any) -> Any:
    """What C takes for a value, which the caller keeps alive. An array must be contiguous."""
    if isinstance(value, Struct):
        return value.pointer
    if isinstance(value, np.ndarray):
        return ffi.cast("void *", value.ctypes.data)
    return ffi.NULL if value is None else value


@cache
def _readers(kind: Any) -> dict[str, Callable[[Any], Any]]:
    readers: dict[str, Callable[[Any], Any]] = {}
    for field, about in kind.item.fields:
        if about.type.kind == "enum":
            readers[field] = partial(word, about.type.cname)
        elif about.type.kind == "primitive" and field not in _NOT_DATA:
            readers[field] = {"int32_t": bool, "double": float}.get(about.type.cname, int)
    return readers


def read(pointer: Any) -> dict[str, Any]:
    """The fields of a result, whose 32-bit integers are all flags."""
    readers = _readers(ffi.typeof(pointer))
    return {field: convert(getattr(pointer, field)) for field, convert in readers.items()}


def read_options(name: str, pointer: Any) -> Any:
    """Those that a user can give as keywords, or None for NULL."""
    if not pointer:
        return None
    values = {field: getattr(pointer, field) for field in OPTIONS[name].__annotations__}
    return values | {field: w for field, w in read(pointer).items() if isinstance(w, str)}
