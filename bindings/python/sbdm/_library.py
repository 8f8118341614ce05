"""The shared library: the package's own, or the one that SBDM_LIBRARY names."""

import ctypes
import os
import sys
from importlib import resources
from typing import Any

import cffi

from ._declarations import DECLARATIONS

ffi: Any = cffi.FFI()
ffi.cdef(DECLARATIONS)
LOAD_WITH_ALTERED_SEARCH_PATH = 8


def _load_flags() -> int:
    if sys.platform == "win32":
        # BLAS and the other DLLs are then sought beside the library, and on the PATH.
        return LOAD_WITH_ALTERED_SEARCH_PATH
    # NumPy may have made MKL global, which would stand in for the BLAS that the library was built
    # with. Deep binding prevents that, but also passes over a preloaded allocator.
    has_global_blas = hasattr(ctypes.CDLL(None), "cblas_dgemm")
    return getattr(os, "RTLD_DEEPBIND", 0) if has_global_blas else 0


_own = resources.files("sbdm") / "libsbdm.so"  # an editable install keeps it in the build folder
lib: Any = ffi.dlopen(os.environ.get("SBDM_LIBRARY") or str(_own), _load_flags())
if hasattr(os, "register_at_fork"):
    # cffi holds this while it first meets a name, and a child would inherit it held.
    _lock = ffi._lock
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def text(pointer: Any) -> str:
    # A long message is cut, perhaps within a character.
    return str(ffi.string(pointer).decode(errors="replace"))
