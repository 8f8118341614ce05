# What a model says of itself and of its fit.

"""
    report(model) -> (; columns, condition_columns, dimension, default_steps)

The coordinates of its points, of their condition and of their noise, and the steps of its default
sampler. All are 0 before a fit.
"""
function report(model::Model; context = default_context())
    reading(context, model) do _
        (;
            columns = width(model), condition_columns = C.sbdm_model_condition_columns(model),
            dimension = C.sbdm_model_dimension(model),
            default_steps = C.sbdm_model_default_steps(model),
        )
    end
end

"""
    quality(model)

How generated points compare with the last fit's held-out ones: a named tuple of `sbdm_quality_t`.
"""
function quality(model::Model; context = default_context())
    reading(context, model) do call
        named_tuple(fetch_record(call, C.sbdm_quality_t, C.sbdm_model_quality, model))
    end
end

"Counts `index` from 0. With nothing to index, it leaves the library to say why."
function index_from_zero(name, index::Integer, count)
    count == 0 || index in 1:count || throw(ArgumentError("$name $index is not in 1:$count"))
    return index - 1
end

"""
    column_report(model, index)

What the last fit made of `data[index, :]`: a named tuple of `sbdm_column_report_t`.
"""
function column_report(model::Model, index::Integer; context = default_context())
    return reading(call -> named_tuple(column_record(call, model, index)), context, model)
end

function column_record(call::Call, model::Model, index)
    column = index_from_zero("column", index, width(model))
    return fetch_record(call, C.sbdm_column_report_t, C.sbdm_model_column_report, model, column)
end

function training_record(call::Call, model::Model)
    return fetch_record(call, C.sbdm_training_report_t, C.sbdm_model_training_report, model)
end

function training_report(model::Model; context = default_context())
    return reading(call -> named_tuple(training_record(call, model)), context, model)
end

function loss_curve(model::Model; context = default_context())
    reading(context, model) do call
        curve = Matrix{Float64}(undef, 3, training_record(call, model).checkpoints)
        call(C.sbdm_model_loss_curve, model, output(call, curve))
        curve
    end
end
