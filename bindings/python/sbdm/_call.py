"""Calls into the library: contexts, handles, callbacks, and failures as exceptions."""

import os
import threading
import weakref
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _settings
from ._arrays import copy_of, write_to
from ._library import ffi, lib, text
from ._progress import Bar
from ._structs import Struct, argument, read, word
from .errors import BY_STATUS, BusyError, Error, system_error
from .types import Isa, Progress

# The names of the columns of each argument, by the library's name for the argument. Those
# under "" are for any other.
Names = Mapping[str, Sequence[Hashable]]
# Beside a busy thread, taking the GIL costs 5 ms. This is soon enough for Ctrl-C and for a bar.
_REPORT_SECONDS = 0.1


class Handle:
    """Owns a pointer, and keeps what that borrows alive until it is destroyed."""

    def __init__(self, pointer: Any, destroy: Callable[[Any], None], borrowed: object = None):
        self.pointer = pointer
        self.borrowed = borrowed
        self.users: list[bool] = []  # for each running call, whether it changes the handle
        # At exit, a daemon thread may still be using it.
        weakref.finalize(self, destroy, pointer).atexit = False  # type: ignore[misc]


@dataclass
class _Call:
    settings: _settings.Settings
    bar: Bar | None
    failure: BaseException | None = None


class _Running(threading.local):
    def __init__(self) -> None:
        self.calls: list[_Call] = []  # more than one if a callback calls the library


_running = _Running()
_idle_contexts: dict[tuple[int, Isa], list[Handle]] = {}
if hasattr(os, "register_at_fork"):
    # An inherited context has lost its threads.
    os.register_at_fork(after_in_child=_idle_contexts.clear)


def _keep_failure(_kind: object, failure: BaseException, _traceback: object) -> None:
    if _running.calls and _running.calls[-1].failure is None:
        _running.calls[-1].failure = failure


def callback(kind: str, function: Callable[..., None]) -> Any:
    """A C function that returns a status. What it raises, Ctrl-C included, ends the running call."""

    def run(*arguments: Any) -> int:
        function(*arguments)
        return 0

    return ffi.callback(kind, run, error=lib.SBDM_CALLBACK_FAILED, onerror=_keep_failure)


def slot(struct: str, field: str, function: Callable[..., None]) -> Any:
    return callback(dict(ffi.typeof(struct).fields)[field].type, function)


def _report(_user: Any, progress: Any) -> None:
    running = _running.calls[-1]
    if callable(listener := running.settings["progress"]):
        listener(Progress(**read(progress)))
    elif running.bar:
        running.bar.show(progress)


def _reduce(_user: Any, values: Any, count: int) -> None:
    ranks = _running.calls[-1].settings["ranks"]
    assert ranks is not None
    write_to(values, (count,), ranks.reduce(copy_of(values, (count,))), "reduce")


_REPORT = callback("sbdm_progress_fn", _report)
_REDUCE = callback("sbdm_reduce_fn", _reduce)


def _kind(status: int) -> type[Error]:
    return BY_STATUS.get(word("sbdm_status_t", status), Error)


def _error(status: int, context: Any, names: Names) -> Error:
    message, place = text(lib.sbdm_context_message(context)), Struct("sbdm_place_t").pointer
    lib.sbdm_context_place(context, place)
    if place.system_error:
        return system_error(place.system_error, message)
    index, argument = place.column, text(place.argument)
    columns = names.get(argument, names.get("", ()))
    if not 0 <= index < len(columns):
        return _kind(status)(message, index if index >= 0 else None)
    for rest in " (counting from 0)", f" of the {argument} (counting from 0)":
        message = message.replace(f"column {index}{rest}", f"column {columns[index]!r}")
    return _kind(status)(message, columns[index])


def _take_context(threads: int, isa: Isa) -> Handle:
    try:
        return _idle_contexts[threads, isa].pop()
    except (KeyError, IndexError):
        made = ffi.new("sbdm_context_t **")
    options = Struct("sbdm_context_options_t", threads=threads, isa=isa)
    if status := lib.sbdm_context_create(options.pointer, made):
        cause = text(lib.sbdm_status_string(status))
        raise _kind(status)(f"cannot run with threads={threads} and isa={isa!r}: {cause}")
    return Handle(made[0], lib.sbdm_context_destroy)


def _run(function: Any, arguments: list[Any], names: Names) -> None:
    settings = _settings.current()
    key = settings["threads"], settings["isa"]
    context = _take_context(*key)
    progress, ranks = settings["progress"], settings["ranks"]
    running = _Call(settings, None if progress is False else Bar(anywhere=progress is True))
    # Python handles Ctrl-C only while the main thread runs Python. Others need not take the GIL.
    reports = progress or threading.current_thread() is threading.main_thread()
    lib.sbdm_context_set_progress(context.pointer, _REPORT if reports else ffi.NULL, ffi.NULL)
    interval = 0 if callable(progress) else _REPORT_SECONDS
    lib.sbdm_context_set_progress_interval(context.pointer, interval)
    share = (ranks.rank, ranks.count, _REDUCE) if ranks else (0, 1, ffi.NULL)
    _running.calls.append(running)
    try:
        status = lib.sbdm_context_set_ranks(context.pointer, *share, ffi.NULL)
        status = status or function(context.pointer, *arguments)
        if running.failure is not None:
            raise running.failure
        if status:
            raise _error(status, context.pointer, names)
    finally:
        _running.calls.pop()
        _idle_contexts.setdefault(key, []).append(context)
        if running.bar:
            running.bar.close()


def call(function: Any, *arguments: Any, changes: bool = False, names: Names | None = None) -> None:
    """Gives `function` a context and the arguments. `changes` is for one that writes its handle."""
    users = next((value.users for value in arguments if isinstance(value, Handle)), [])
    users.append(changes)
    try:
        if len(users) > 1 and any(users):
            raise BusyError("one call would change this object while another uses it; use a copy")
        raw = [
            value.pointer if isinstance(value, Handle) else argument(value) for value in arguments
        ]
        _run(function, raw, names or {})
    finally:
        users.remove(changes)


def create(
    kind: str, function: Any, *arguments: Any, borrowed: object = None, **how: Any
) -> Handle:
    """Calls a function whose last argument gets a new handle, such as an `sbdm_model`."""
    made = ffi.new(f"{kind}_t **")
    call(function, *arguments, made, **how)
    return Handle(made[0], getattr(lib, f"{kind}_destroy"), borrowed)


def result(kind: str, function: Any, *arguments: Any, **how: Any) -> dict[str, Any]:
    """Calls a function whose last argument gets a result struct."""
    struct = Struct(kind)
    call(function, *arguments, struct, **how)
    return read(struct.pointer)


def scalar(kind: str, function: Any, *arguments: Any, **how: Any) -> Any:
    """Calls a function whose last argument gets a number."""
    value = ffi.new(kind + " *")
    call(function, *arguments, value, **how)
    return value[0]


def runtime() -> dict[str, str | int]:
    """The library's version and BLAS, and the threads and instruction set that a call would use."""
    settings = _settings.current()
    context = _take_context(settings["threads"], settings["isa"])
    return {
        "version": text(lib.sbdm_version()),
        "blas": text(lib.sbdm_blas_name()),
        "threads": lib.sbdm_context_threads(context.pointer),
        "isa": word("sbdm_isa_t", lib.sbdm_context_isa(context.pointer)),
    }
