"""The shared library: the package's own, or the one that SBDM_LIBRARY names."""

import ctypes
import os
from importlib import resources
from typing import Any

import cffi

from ._declarations import DECLARATIONS

ffi: Any = cffi.FFI()
ffi.cdef(DECLARATIONS)
# NumPy may have made MKL global, which would stand in for the BLAS that the library was built with.
# Deep binding prevents that, but also passes over a preloaded allocator, so it is only for then.
_binding = (
    os.RTLD_DEEPBIND
    if hasattr(os, "RTLD_DEEPBIND") and hasattr(ctypes.CDLL(None), "cblas_dgemm")
    else 0
)
_own = resources.files("sbdm") / "libsbdm.so"  # an editable install keeps it in the build folder
lib: Any = ffi.dlopen(os.environ.get("SBDM_LIBRARY") or str(_own), _binding)
if hasattr(os, "register_at_fork"):
    # cffi holds this while it first meets a name, and a child would inherit it held.
    _lock = ffi._lock
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def text(pointer: Any) -> str:
    # A long message is cut, perhaps within a character.
    return str(ffi.string(pointer).decode(errors="replace"))
