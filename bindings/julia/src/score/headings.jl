# The names and labels that a model keeps for its columns, and tables read by them.

function heading(call::Call, model::Model, column)
    record = fetch_record(call, C.sbdm_heading_t, C.sbdm_model_heading, model, column - 1)
    labels, next = String[], pointer(record.labels)
    for _ in 1:record.label_count
        push!(labels, unsafe_string(next))
        next += sizeof(last(labels)) + 1
    end
    text(address) = address == C_NULL ? "" : unsafe_string(address)
    return (; name = Symbol(text(record.name)), labels, type = text(record.type))
end

"""
    headings(model)

The `name`, `labels` and `type` of each coordinate of the data, and then of the condition. A fit on
a table keeps its names, and [`set_headings!`](@ref) or a file from Python adds the rest. Code `k`
has the label `labels[k + 1]`. A table may hold labels in place of codes; samples hold the codes.
"""
function headings(model::Model; context = default_context())
    reading(context, model) do call
        count = width(model) + C.sbdm_model_condition_columns(model)
        [heading(call, model, column) for column in 1:count]
    end
end

"The address of `texts`, one after another and each ended by a zero byte."
function borrow_texts(call::Call, texts)
    bytes = UInt8[]
    for text in texts
        units = codeunits(string(text))
        0x00 in units && throw(ArgumentError("$(repr(text)) holds a zero byte"))
        push!(append!(bytes, units), 0x00)
    end
    return Cstring(Ptr{UInt8}(borrow(call, bytes)))
end

heading_record(call::Call, given::NamedTuple) = heading_record(call; given...)
heading_record(call::Call, name::Union{Symbol,AbstractString}) = heading_record(call; name)

function heading_record(call::Call; name, labels = (), type = "")
    record = C.sbdm_heading_t()
    record.name, record.type = borrow_texts(call, (name,)), borrow_texts(call, (type,))
    record.labels, record.label_count = borrow_texts(call, labels), length(labels)
    return record
end

function write_headings!(call::Call, model::Model, given)
    records = C.sbdm_heading_t[heading_record(call, one) for one in given]
    return call(C.sbdm_model_set_headings, model, borrow_structs(call, records), length(records))
end

"""
    set_headings!(model, headings) -> model

Gives a fitted model a heading for each coordinate of the data, and then of the condition, which its
file keeps. Each is a name, or a named tuple as from [`headings`](@ref), where `labels` and `type`
may be left out. `type` is any text. A code that the fit pooled or never saw loses its label.
"""
function set_headings!(model::Model, given; context = default_context())
    changing(call -> write_headings!(call, model, given), context, model)
    return model
end

"A value that differs from one fit to the next."
function fit_mark(call::Call, model::Model)
    record = C.sbdm_training_report_t()
    C.sbdm_model_training_report(call.context.pointer, model, record) # zeros, if there is no fit
    return (record.checkpoints, record.seconds)
end

"""
Runs `fit()`, and gives the model that it leaves in `handle` the names of the tables among the
call's `arguments`.
"""
function naming(@nospecialize(fit), call::Call, handle::Handle, arguments)
    before = fit_mark(call, model_of(handle))
    try
        fit()
    finally
        model, names = model_of(handle), Symbol[]
        for argument in arguments
            side = get(call.inputs, argument, nothing)
            isnothing(side) && continue
            append!(names, side.form == :table ? side.names : fill(Symbol(), width(side)))
        end
        # A fit that was cancelled early leaves the model as it was.
        is_new = call.status == :ok || call.status == :cancelled && fit_mark(call, model) != before
        is_new && any(!=(Symbol()), names) && write_headings!(call, model, names)
    end
end

model_of(model::Model) = model

function as_codes(column, (; name, labels))
    isempty(labels) && return column
    codes = Dict(label => code - 1 for (code, label) in enumerate(labels) if !isempty(label))
    map(column) do value
        value isa Union{AbstractString,Symbol} || return value
        get(codes, string(value)) do
            throw(ArgumentError("column `$name` holds $(repr(value)), which is no label of it"))
        end
    end
end

"As `as_points`, for those `columns` of a model. If it has their names, a table is read by them."
function model_points(call::Call, model::Model, given, columns = 1:width(model))
    wanted = is_table(given) ? [heading(call, model, column) for column in columns] : []
    names = [known.name for known in wanted]
    (isempty(names) || Symbol() in names) && return as_points(given, length(columns))
    table = select_columns(given, names)
    return as_points((; (known.name => as_codes(table[known.name], known) for known in wanted)...))
end
