"""Drawing the unknown cells of rows."""

from typing import Any

import numpy as np

from ._arrays import Array, output, positive, view
from ._call import Handle, call
from ._frames.schema import Schema, library_of, read
from ._library import lib
from ._structs import Struct
from ._table import Table


def unknown(model: Handle, rows: Array) -> Array:
    """The mask of NaN, except in columns where a gap is declared to be a value of its own."""
    options = Struct("sbdm_model_options_t")
    call(lib.sbdm_model_get_options, model, options)
    mask = np.isnan(rows, order="C")
    for column in (options.pointer.columns[k] for k in range(options.pointer.column_count)):
        if column.gaps:
            mask[:, column.index] = False
    return mask


def _draw(
    model: Handle, table: Table, rows: Array, mask: Array, given: Any, draws: int, options: Struct
) -> Array:
    filled = np.empty((len(rows) * positive(draws, "draws"), rows.shape[1]), rows.dtype)
    arguments = view(rows, "rows"), mask, view(given, "given"), options, output(filled)
    call(lib.sbdm_model_impute, model, *arguments, names=table.names)
    return filled


def fill(model: Handle, table: Table, data: Any, given: Any, draws: int, options: Struct) -> Any:
    """Known cells come from `data` itself, so that no coding can change them."""
    schema = table.data.schema
    if schema:
        data = schema.as_frame(data, "rows")
    rows = table.data.encode(data, "rows")
    mask = unknown(model, rows)
    filled = _draw(model, table, rows, mask, table.condition(given, data), draws, options)
    library = library_of(data)
    if schema is None or library is None:
        return filled
    if type(library) is not type(schema.library):
        return table.decode(filled)
    gaps = {n: gap.repeat(draws) for n, gap in zip(schema.names, mask.T, strict=True) if gap.any()}
    return library.fill(data, np.arange(len(rows)).repeat(draws), table.decode(filled), gaps)


def complete(model: Handle, table: Table, given: Any, draws: int, options: Struct) -> Any:
    """Whole rows, from any of a frame's columns."""
    schema = table.data.schema
    assert schema is not None
    frame = schema.as_frame(given, "given")
    names = (library_of(frame) or schema.library).names(frame)
    table.check_known(names, schema.names)
    known = Schema(schema.library, [code for code in schema.codes if code.name in names])
    cells, places = read(frame, known.names), [schema.names.index(name) for name in known.names]
    rows = np.full((len(frame), table.data.width), np.nan)
    rows[:, places] = known.encode(cells)
    mask = np.ones(rows.shape, bool)
    mask[:, places] = unknown(model, rows)[:, places]
    columns = schema.decode(_draw(model, table, rows, mask, None, draws, options))
    whole = Schema(schema.library, [c for c in known.codes if not cells[c.name].gaps.any()])
    return schema.library.write(columns | whole.repeat(cells, draws))
