"""Fits as bytes, files and pickles."""

import copy
import os
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from ._call import Handle, call, create, scalar
from ._library import ffi, lib
from ._structs import word
from .approximator import AnyApproximator, table_of
from .errors import InvalidArgumentError, NotReadyError, UnsupportedError

Path = str | os.PathLike[str]
Source = Path | bytes | bytearray | memoryview


def _c_path(path: Path) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise InvalidArgumentError(
            f"a path is needed, not a {type(path).__name__}. For a stream, write to_bytes(), and "
            "load the bytes"
        )
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InvalidArgumentError("the path has a null byte")
    return encoded


def kind_of(source: Source) -> str:
    arguments: tuple[Any, ...]
    if isinstance(source, bytes | bytearray | memoryview):
        data = ffi.from_buffer(source)
        arguments = lib.sbdm_serialized_kind, data, len(data)
    else:
        arguments = lib.sbdm_file_kind, _c_path(source)
    return word("sbdm_file_kind_t", scalar("sbdm_file_kind_t", *arguments))


@dataclass(frozen=True)
class Fit:
    """Replaced as a whole, so that other threads see one fit or the next."""

    handle: Handle

    @property
    def lost_in_a_file(self) -> str:
        """What only Python knows of it, if anything."""
        raise NotImplementedError


AnyFit = TypeVar("AnyFit", bound=Fit)


class Savable(Generic[AnyFit]):
    _C_NAME: ClassVar[str]
    _approximator: AnyApproximator | None
    _fit: AnyFit | None = None

    @property
    def _fitted(self) -> AnyFit:
        if self._fit is None:
            raise NotReadyError(f"the {type(self).__name__.lower()} has not been fitted")
        return self._fit

    def _savable(self, as_numbers: bool) -> Handle:
        fit = self._fitted
        if fit.lost_in_a_file and not as_numbers:
            raise UnsupportedError(
                f"the library's files cannot hold {fit.lost_in_a_file}. Pickle it, or pass "
                "as_numbers=True for a file that loads as arrays, with labels numbered in order"
            )
        return fit.handle

    def save(self, path: Path, *, as_numbers: bool = False) -> None:
        """Atomically writes a safetensors file, which every language's binding can load."""
        call(getattr(lib, f"{self._C_NAME}_save"), self._savable(as_numbers), _c_path(path))

    def to_bytes(self, *, as_numbers: bool = False) -> bytes:
        return self._serialize(self._savable(as_numbers))

    def _serialize(self, handle: Handle) -> bytes:
        serialize = getattr(lib, f"{self._C_NAME}_serialize")
        buffer = np.empty(scalar("size_t", serialize, handle, None, 0), np.uint8)
        return buffer[: scalar("size_t", serialize, handle, buffer, len(buffer))].tobytes()

    @classmethod
    def _open(cls, source: Source, approximator: AnyApproximator | None, *more: Any) -> Handle:
        kind, given = cls._C_NAME, (table_of(approximator), *more)
        if isinstance(source, bytes | bytearray | memoryview):
            data, function = ffi.from_buffer(source), getattr(lib, f"{kind}_deserialize")
            return create(kind, function, data, len(data), *given, borrowed=given)
        return create(kind, getattr(lib, f"{kind}_load"), _c_path(source), *given, borrowed=given)

    def _reopen(self, data: bytes) -> Handle:
        return self._open(data, self._approximator)

    def __getstate__(self) -> dict[str, Any]:
        fit: Any = self._fit
        return vars(self) | {"_fit": fit and replace(fit, handle=self._serialize(fit.handle))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if fit := state["_fit"]:
            self._fit = replace(fit, handle=self._reopen(fit.handle))

    def __copy__(self) -> Self:
        return copy.deepcopy(self)
