"""An exception for each status of the library."""

from collections.abc import Hashable
from typing import Any


class Error(Exception):
    """`column` is the name or index of the column at fault, if there is one."""

    def __init__(self, message: str, column: Hashable = None) -> None:
        super().__init__(message)
        self.column = column


class InvalidArgumentError(Error, ValueError):
    pass


class IdentifierError(InvalidArgumentError):
    """Columns look like names or free text. The message lists all, and `column` is the first."""


class OutOfMemoryError(Error, MemoryError):
    pass


class NotConvergedError(Error):
    """`partial` is the last iterate: the solver, plan, barycentre or planned budget."""

    partial: object = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves `partial` behind, since a solver that did not converge has none."""
        return type(self), self.args, vars(self) | {"partial": None}


class CancelledError(Error):
    """For a progress function to raise. The last good state stays readable."""


class NotFiniteError(Error, ArithmeticError):
    pass


class UnsupportedError(Error):
    pass


class NotReadyError(Error, RuntimeError):
    """Nothing has been fitted or solved."""


class BusyError(Error, RuntimeError):
    """One call would change an object while another uses it."""


class SystemCallError(Error, OSError):
    pass


class MissingFileError(SystemCallError, FileNotFoundError):
    pass


class AccessError(SystemCallError, PermissionError):
    pass


def system_error(code: int, message: str) -> SystemCallError:
    """OSError knows what each system's codes mean."""
    known = OSError(code, "", None, code)
    kinds = {FileNotFoundError: MissingFileError, PermissionError: AccessError}
    error = kinds.get(type(known), SystemCallError)(message)
    error.errno = known.errno
    return error


class InfeasibleError(Error, ValueError):
    pass


class BadFileError(Error, ValueError):
    pass


BY_STATUS: dict[str, type[Error]] = {
    "invalid_argument": InvalidArgumentError,
    "out_of_memory": OutOfMemoryError,
    "not_converged": NotConvergedError,
    "cancelled": CancelledError,
    "not_finite": NotFiniteError,
    "unsupported": UnsupportedError,
    "not_ready": NotReadyError,
    "system_error": SystemCallError,
    "infeasible": InfeasibleError,
    "bad_file": BadFileError,
}
