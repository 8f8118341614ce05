"""Drawing the unknown cells of rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import Array, output, positive, view
from ._call import Handle, call
from ._frames.codes import Time
from ._frames.schema import Schema, library_of, read, with_index_of
from ._library import lib
from ._structs import Struct
from ._table import Table
from .errors import InvalidArgumentError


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
        if type(library_of(data)) is not type(schema.library):
            raise InvalidArgumentError("rows must be a frame of the same library as in the fit")
        for name, cells in read(data, (c.name for c in schema.codes if type(c) is Time)).items():
            if cells.levels:
                raise InvalidArgumentError(f"column {name!r} must be parsed into times first", name)
    rows = table.data.encode(data, "rows")
    mask = unknown(model, rows)
    filled = _draw(model, table, rows, mask, table.condition(given, data), draws, options)
    if schema is None:
        return filled
    gaps = {n: gap.repeat(draws) for n, gap in zip(schema.names, mask.T, strict=True) if gap.any()}
    drawn = schema.library.write(schema.decode(filled))
    places = np.arange(len(rows)).repeat(draws)
    return table.like_the_data(schema.library.fill(data, places, drawn, gaps))


def complete(model: Handle, table: Table, given: Any, draws: int, options: Struct) -> Any:
    """Whole rows, from any of a frame's columns."""
    schema = table.data.schema
    assert schema is not None
    frame = schema.as_frame(given, "given")
    names = (library_of(frame) or schema.library).names(frame)
    table.check_known(names, schema.names)
    if not names:
        raise InvalidArgumentError("given has no columns; leave it out to draw whole rows")
    known = Schema(schema.library, [code for code in schema.codes if code.name in names])
    cells, places = read(frame, known.names), [schema.names.index(name) for name in known.names]
    rows = np.full((len(frame), table.data.width), np.nan)
    rows[:, places] = known.encode(cells)
    mask = np.ones(rows.shape, bool)
    mask[:, places] = unknown(model, rows)[:, places]
    columns = schema.decode(_draw(model, table, rows, mask, None, draws, options))
    # Decoding may have moved a given value to the fit's grid.
    for name, exact in known.repeat(cells, draws).items():
        drawn = columns[name]
        if not exact.gaps.any():
            columns[name] = exact
        elif exact.levels == drawn.levels:
            columns[name] = replace(drawn, values=np.where(exact.gaps, drawn.values, exact.values))
    return with_index_of(
        frame if frame is given else None, table.like_the_data(schema.library.write(columns))
    )
