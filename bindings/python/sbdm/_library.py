"""The shared library: the package's own, or the one that SBDM_LIBRARY names."""

import os
from pathlib import Path
from typing import Any

import cffi

from ._declarations import DECLARATIONS

ffi: Any = cffi.FFI()
ffi.cdef(DECLARATIONS)
lib: Any = ffi.dlopen(os.environ.get("SBDM_LIBRARY") or str(Path(__file__).with_name("libsbdm.so")))


def text(pointer: Any) -> str:
    # A long message is cut, perhaps within a character.
    return str(ffi.string(pointer).decode(errors="replace"))
