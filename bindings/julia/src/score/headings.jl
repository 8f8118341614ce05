# The names and labels that a model keeps for its columns, and tables read by them.

function heading(call::Call, model::Model, column)
    record = fetch_record(call, C.sbdm_heading_t, C.sbdm_model_heading, model, column - 1)
    labels, next = String[], pointer(record.labels)
    for _ in 1:record.label_count
        push!(labels, unsafe_string(next))
        next += sizeof(last(labels)) + 1
    end
    name = record.name == C_NULL ? "" : unsafe_string(record.name)
    return (; name = Symbol(name), labels)
end

"""
    headings(model)

The `name` and `labels` of each coordinate of the data, and then of the condition. A fit on a table
keeps its names, and a file from Python has labels too. Code `k` has the label `labels[k + 1]`.
"""
function headings(model::Model; context = default_context())
    reading(context, model) do call
        count = width(model) + C.sbdm_model_condition_columns(model)
        [heading(call, model, column) for column in 1:count]
    end
end

"Gives a new fit the names of the tables that the call has read."
function name_columns!(call::Call, model::Model)
    sides = [call.inputs[name] for name in ("data", "condition") if haskey(call.inputs, name)]
    names = [string(get(side.names, k, "")) for side in sides for k in 1:width(side)]
    count = width(model) + C.sbdm_model_condition_columns(model)
    # A fit that was cancelled early leaves the model as it was.
    is_new = length(names) == count && heading(call, model, 1).name == Symbol()
    is_new && any(!isempty, names) || return
    records = map(names) do name
        record = C.sbdm_heading_t()
        record.name = Cstring(Ptr{UInt8}(borrow(call, [codeunits(name); 0x00])))
        record
    end
    return call(C.sbdm_model_set_headings, model, borrow_structs(call, records), count)
end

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
