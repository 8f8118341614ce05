"""A frame's schema, into a fitted model and out of it, so that files hold it."""

import json
import math
from dataclasses import replace
from typing import Any

from ._call import Handle, call, result
from ._frames import saved
from ._frames.codes import Category, Code, Integer
from ._frames.schema import Schema
from ._library import ffi, lib, text
from ._structs import Struct
from ._table import Side, Table
from .errors import BadFileError


def _c_text(value: Any) -> bytes:
    return str(value).replace("\0", "\\0").encode(errors="backslashreplace") + b"\0"


def _sides(table: Table) -> list[Side]:
    return [side for side in (table.data, table.given) if side]


def _types(table: Table, imputer: bool | None) -> list[str]:
    """Raises TypeError for what JSON cannot hold."""
    types: list[dict[str, Any]] = []
    for side in _sides(table):
        schema = side.schema
        own: list[dict[str, Any]] = [{} for _ in side.names]
        if schema:
            own = [{"column": saved.code_to_json(code, schema.library)} for code in schema.codes]
            own[0] |= {"library": saved.library_to_json(schema.library), "series": side.is_series}
        types += own
    types[0] |= {"order": saved.plain(list(table.order)), "imputer": imputer}
    return [json.dumps({"python": kind}) for kind in types]


def lost_in_a_file(table: Table) -> str:
    try:
        _types(table, None)
    except TypeError as error:
        return str(error)
    return ""


def write(model: Handle, table: Table, imputer: bool | None, with_types: bool = True) -> None:
    columns: list[tuple[Any, Code | None]] = []
    for side in _sides(table):
        codes = side.schema.codes if side.schema else [None] * side.width
        columns += zip(side.names, codes, strict=True)
    has_types = with_types and not lost_in_a_file(table)
    types = _types(table, imputer) if has_types else [""] * len(columns)
    headings = []
    for (name, code), kind in zip(columns, types, strict=True):
        levels = code.levels if isinstance(code, Category) else ()
        labels = b"".join(_c_text("" if level is None else level) for level in levels)
        texts = {"name": _c_text(name), "type": _c_text(kind), "labels": labels}
        pointers = {field: ffi.new("char[]", value) for field, value in texts.items()}
        headings.append(Struct("sbdm_heading_t", label_count=len(levels), **pointers))
    array = ffi.new("sbdm_heading_t[]", [heading.pointer[0] for heading in headings])
    call(lib.sbdm_model_set_headings, model, array, len(array), changes=True)


def _heading(model: Handle, column: int) -> Struct:
    heading = Struct("sbdm_heading_t")
    call(lib.sbdm_model_heading, model, column, heading)
    return heading


def _without_rare(model: Handle, column: int, code: Code, schema: Schema) -> Code:
    if isinstance(code, Integer) and column < lib.sbdm_model_columns(model.pointer):
        report = result("sbdm_column_report_t", lib.sbdm_model_column_report, model, column)
        return replace(code, pooled=not math.isnan(report["pooled_code"]))
    if not isinstance(code, Category):
        return code
    label, rare = _heading(model, column).pointer.labels, []
    for place, level in enumerate(code.levels):
        kept = ffi.string(label)
        label += len(kept) + 1
        if not kept and level is not None:
            rare.append(place)
    return code.without(rare, schema.library) if rare else code


def attach(model: Handle, table: Table, imputer: bool | None) -> Table:
    """Gives the table without the labels that the model left out, so that no pickle has them."""
    if not table.schemas:
        return table

    def marked(side: Side) -> Side:
        """With numbers for labels, since a label may itself be empty."""
        if side.schema is None:
            return side
        codes = [
            replace(c, levels=tuple(range(len(c.levels)))) if isinstance(c, Category) else c
            for c in side.schema.codes
        ]
        return replace(side, schema=replace(side.schema, codes=codes))

    def pooled(side: Side, first: int) -> Side:
        if (schema := side.schema) is None:
            return side
        codes = [_without_rare(model, first + k, c, schema) for k, c in enumerate(schema.codes)]
        return replace(side, schema=replace(schema, codes=codes))

    write(model, Table(marked(table.data), table.given and marked(table.given)), imputer, False)
    given = table.given and pooled(table.given, table.data.width)
    table = replace(table, data=pooled(table.data, 0), given=given)
    write(model, table, imputer)
    return table


def _read_side(types: list[dict[str, Any]]) -> Side:
    if "library" not in types[0]:
        return Side(len(types))
    library = saved.library_from_json(types[0]["library"])
    codes = [saved.code_from_json(kind["column"], library) for kind in types]
    return Side(len(types), Schema(library, codes), is_series=types[0]["series"])


def read(model: Handle) -> tuple[Table, bool | None]:
    """Also whether it is an imputer, if that is known. Without types, it is a model of arrays."""
    width = lib.sbdm_model_columns(model.pointer)
    given = lib.sbdm_model_condition_columns(model.pointer)
    first = _heading(model, 0).pointer.type
    if not first or not text(first).startswith('{"python"'):
        return Table(Side(width), Side(given) if given else None), None
    try:
        texts = (text(_heading(model, k).pointer.type) for k in range(width + given))
        types = [json.loads(kind)["python"] for kind in texts]
        sides = _read_side(types[:width]), _read_side(types[width:]) if given else None
        return Table(*sides, types[0]["order"]), types[0]["imputer"]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise BadFileError(f"the types of the file's columns cannot be read: {error!r}") from None
