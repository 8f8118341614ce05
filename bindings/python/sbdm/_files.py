"""Handles as bytes and as files."""

import os
from typing import Any

import numpy as np

from ._call import Handle, create, scalar
from ._library import ffi, lib
from ._structs import Struct
from .errors import InvalidArgumentError

Path = str | os.PathLike[str]


def c_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InvalidArgumentError("the path has a null byte")
    return encoded


def to_bytes(kind: str, handle: Handle) -> bytes:
    serialize = getattr(lib, f"{kind}_serialize")
    buffer = np.empty(scalar("size_t", serialize, handle, None, 0), np.uint8)
    return buffer[: scalar("size_t", serialize, handle, buffer, len(buffer))].tobytes()


def from_bytes(kind: str, data: bytes, table: Struct | None) -> Handle:
    function = getattr(lib, f"{kind}_deserialize")
    return create(kind, function, ffi.from_buffer(data), len(data), table, borrowed=table)


def from_source(kind: str, source: Path | bytes, table: Struct | None) -> Handle:
    if isinstance(source, bytes):
        return from_bytes(kind, source, table)
    return create(kind, getattr(lib, f"{kind}_load"), c_path(source), table, borrowed=table)


def holds_plan(source: Path | bytes) -> bool:
    arguments: tuple[Any, ...]
    if isinstance(source, bytes):
        arguments = lib.sbdm_serialized_kind, ffi.from_buffer(source), len(source)
    else:
        arguments = lib.sbdm_file_kind, c_path(source)
    return bool(scalar("sbdm_file_kind_t", *arguments) == lib.SBDM_FILE_PLAN)
