"""A column's code as JSON, for the heading that a file keeps."""

from dataclasses import fields
from typing import Any

import numpy as np

from .cells import Library
from .codes import Category, Code, Empty, Identifier, Integer, TextDate, Time
from .for_narwhals import Polars

_CODES = {k.__name__: k for k in (Code, Integer, Time, TextDate, Category, Identifier, Empty)}


def plain(value: Any) -> Any:
    """For JSON, which would turn a tuple into a list unnoticed. Raises TypeError for such."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if not isinstance(value, str | int | float | None):
        raise TypeError(f"a name or label such as {value!r}")
    return value


def library_to_json(library: Library) -> Any:
    header = getattr(library, "header", None)
    return "polars" if header is None else {"pandas": plain(list(header))}


def library_from_json(saved: Any) -> Library:
    if saved == "polars":
        return Polars()
    from .for_pandas import Pandas

    return Pandas(tuple(saved["pandas"]))


def code_to_json(code: Code, library: Library) -> Any:
    saved = {field.name: getattr(code, field.name) for field in fields(code)}
    saved |= {"dtype": library.type_to_json(code.dtype), "numpy_dtype": code.numpy_dtype.name}
    for name in saved.keys() & {"zone", "library"}:
        saved[name] = saved[name] is not None
    if saved.get("levels") is not None:
        saved["levels"] = list(saved["levels"])
    return plain(saved | {"code": type(code).__name__})


def code_from_json(saved: dict[str, Any], library: Library) -> Code:
    dtype = library.type_from_json(saved["dtype"])
    values = saved | {"dtype": dtype, "numpy_dtype": np.dtype(saved["numpy_dtype"])}
    if "zone" in values:
        values["zone"] = library.zone(dtype) if values["zone"] else None
    if "library" in values:
        values["library"] = library
    if values.get("levels") is not None:
        values["levels"] = tuple(values["levels"])
    return _CODES[values.pop("code")](**values)
