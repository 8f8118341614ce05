"""
    Approximator(evaluate!; create, train_step!, input_gradient!, save, load!, abilities...)

Julia functions in place of the built-in network, for the `approximator` of a [`Model`](@ref) or a
[`Plan`](@ref). Fitting needs `train_step!`.

| function | does |
| :-- | :-- |
| `create(shape)` | returns a `state` for a named tuple of `sbdm_shape_t`; by default `nothing` |
| `evaluate!(state, batch)` | fills `batch.outputs` from `times`, `inputs` and `conditions` |
| `train_step!(state, batch)` | steps towards `targets`, by `weights`; returns the prior loss |
| `input_gradient!(state, batch)` | fills `outputs`, and `input_gradients` from `cotangents` |
| `save(state)`, `load!(state, bytes)` | the state as a `Vector{UInt8}`, for checkpoints and files |

`batch` is a named tuple that also has `budget_spent`, and `rough` if products may be in bfloat16.
Its `Float32` arrays have a column for each point, are `nothing` where absent, and **must not be
kept**. The functions run on the calling task, and what they throw is thrown from the running call.

With `save` and `load!`, a fit keeps its best checkpoint, and the result can be saved and copied.
Each ability is a `Bool`. With all four, it is used as the built-in network is.

| ability | if it is `true` |
| :-- | :-- |
| `any_shape` | `create` takes any widths, and gets Fourier features, states and both drifts |
| `row_loss` | a step follows `batch.row_loss` in place of squares, unless that is `nothing` |
| `same_inputs` | `batch.same_inputs` tells `input_gradient!` that only the cotangents changed |
| `second_order` | batches are fewer and larger |

`batch.row_loss(outputs)` returns `(; loss, gradients)`: the mean loss over the points, and the
gradient of each one's own loss. It too must not be kept.

# Example

```julia
features(batch) = [batch.inputs; batch.times']
evaluate!(matrix, batch) = batch.outputs .= matrix * features(batch)

function descend!(matrix, batch)
    errors = matrix * features(batch) - batch.targets
    weighted = something(batch.weights, 1) .* errors
    matrix .-= 0.05 .* weighted * features(batch)' ./ size(errors, 2)
    return sum(weighted .* errors) / length(errors)
end

create(shape) = zeros(Float32, shape.outputs, shape.inputs + 1)
approximator = Approximator(evaluate!; create, train_step! = descend!)
model = fit!(Model(; approximator), randn(2, 1000); steps = 100)
```
"""
struct Approximator
    evaluate!::Any
    create::Any
    train_step!::Any
    input_gradient!::Any
    save::Any
    load!::Any
    abilities::Int64
end

function Approximator(
    evaluate!;
    create = nothing, train_step! = nothing, input_gradient! = nothing, save = nothing,
    load! = nothing, any_shape = false, row_loss = false, same_inputs = false, second_order = false,
)
    isnothing(save) == isnothing(load!) || throw(ArgumentError("give both `save` and `load!`"))
    has = Dict{Symbol,Bool}(pairs((; any_shape, row_loss, same_inputs, second_order)))
    abilities = sum(has[name] * bit for (name, bit) in C.choices(C.sbdm_ability_t))
    return Approximator(evaluate!, create, train_step!, input_gradient!, save, load!, abilities)
end

"What C points to. The first belongs to a handle, and keeps alive those that `create` makes."
mutable struct Instance
    const approximator::Approximator
    state::Any
    destroyed::Bool
    const created::Vector{Instance}
end

Instance(approximator, state = nothing) = Instance(approximator, state, false, Instance[])
instance_at(address::Ptr{Cvoid}) = unsafe_pointer_to_objref(address)::Instance

"What a handle keeps for the `approximator` that it was given."
adopt(approximator::Approximator) = Instance(approximator)
adopt(::Nothing) = nothing

function adopt(evaluate!)
    return adopt(Approximator() do _, (; outputs, times, inputs, conditions)
        evaluate!(outputs, times, inputs, conditions)
    end)
end

"What to `adopt` again for a copy of the handle."
original(instance::Instance) = instance.approximator
original(adopted) = adopted

"The library's loss in place of squares, for the length of a training step."
struct RowLoss
    batch::C.sbdm_batch_t
end

function (given::RowLoss)(outputs)
    (; rows, output_columns, weight_columns, targets, weights, row_loss, loss_user) = given.batch
    gradients, total = Matrix{Float32}(outputs), 0.0
    if size(gradients) != (output_columns, rows)
        cause = "has size $(size(gradients)), but needs $((output_columns, rows))"
        throw(DimensionMismatch("outputs $cause"))
    end
    GC.@preserve gradients for point in 1:rows
        offset = (point - 1) * sizeof(Float32)
        total += @ccall $row_loss(
            loss_user::Ptr{Cvoid}, (targets + offset * output_columns)::Ptr{Float32},
            (weights + offset * weight_columns)::Ptr{Float32},
            (pointer(gradients) + offset * output_columns)::Ptr{Float32},
        )::Float32
    end
    return (; loss = total / rows, gradients)
end

function wrap_batch(address::Ptr{C.sbdm_batch_t})
    batch = unsafe_load(address)
    (; rows, input_columns, output_columns, weight_columns) = batch
    return (;
        times = wrap(batch.times, rows),
        inputs = wrap(batch.inputs, input_columns, rows),
        conditions = wrap(batch.conditions, batch.condition_columns, rows),
        outputs = wrap(batch.outputs, output_columns, rows),
        targets = wrap(batch.targets, output_columns, rows),
        weights = weight_columns == 0 ? nothing : wrap(batch.weights, weight_columns, rows),
        cotangents = wrap(batch.cotangents, output_columns, rows),
        input_gradients = wrap(batch.input_gradients, input_columns, rows),
        row_loss = batch.row_loss == C_NULL ? nothing : RowLoss(batch),
        batch.budget_spent, rough = batch.rough != 0, same_inputs = batch.same_inputs != 0,
    )
end

function run_slot(address::Ptr{Cvoid}, slot::Symbol, arguments...)
    (; approximator, state) = instance_at(address)
    return getfield(approximator, slot)(state, arguments...)
end

evaluate_slot(instance, batch) = guarded(() -> run_slot(instance, :evaluate!, wrap_batch(batch)))

input_gradient_slot(instance, batch) =
    guarded(() -> run_slot(instance, :input_gradient!, wrap_batch(batch)))

train_step_slot(_, instance, batch, loss) =
    guarded(() -> unsafe_store!(loss, run_slot(instance, :train_step!, wrap_batch(batch))))

function create_slot(_, user, shape, made)
    guarded() do
        (; approximator, created) = instance_at(user)
        instance = Instance(approximator, approximator.create(named_tuple(shape)))
        push!(filter!(earlier -> !earlier.destroyed, created), instance)
        unsafe_store!(made, pointer_from_objref(instance))
    end
end

function destroy_slot(address)
    instance = instance_at(address)
    instance.state, instance.destroyed = nothing, true
    return
end

saved_state(instance) = run_slot(instance, :save)::AbstractVector{UInt8}

state_size_slot(instance, count) =
    guarded(() -> unsafe_store!(count, length(saved_state(instance))))

load_slot(instance, bytes, count) =
    guarded(() -> run_slot(instance, :load!, copy(wrap(bytes, count))))

function save_slot(instance, bytes, count)
    guarded() do
        state = saved_state(instance)
        length(state) == count || throw(ArgumentError("`save` gave two lengths for one state"))
        copyto!(wrap(bytes, count), state)
    end
end

"The address of the C table. It is not `concurrent`, so the library's threads never enter Julia."
function approximator_table(call::Call, instance::Instance)
    table, (; approximator) = C.sbdm_approximator_t(), instance
    table.user = borrow(call, instance)
    table.abilities = approximator.abilities
    table.evaluate = @callback(evaluate_slot, Ptr{Cvoid}, Ptr{C.sbdm_batch_t})
    if !isnothing(approximator.create)
        table.create =
            @callback(create_slot, Ptr{Cvoid}, Ptr{Cvoid}, Ptr{C.sbdm_shape_t}, Ptr{Ptr{Cvoid}})
        table.destroy = @cfunction(destroy_slot, Cvoid, (Ptr{Cvoid},))
    end
    if !isnothing(approximator.train_step!)
        table.train_step =
            @callback(train_step_slot, Ptr{Cvoid}, Ptr{Cvoid}, Ptr{C.sbdm_batch_t}, Ptr{Float64})
    end
    if !isnothing(approximator.input_gradient!)
        table.input_gradient = @callback(input_gradient_slot, Ptr{Cvoid}, Ptr{C.sbdm_batch_t})
    end
    if !isnothing(approximator.save)
        table.state_size = @callback(state_size_slot, Ptr{Cvoid}, Ptr{Csize_t})
        table.save = @callback(save_slot, Ptr{Cvoid}, Ptr{UInt8}, Csize_t)
        table.load = @callback(load_slot, Ptr{Cvoid}, Ptr{UInt8}, Csize_t)
    end
    return borrow(call, table)
end

approximator_table(::Call, ::Nothing) = C_NULL

"Sets a model's or a plan's `network` and `approximator`."
function set_learner!(settings, call::Call, network, adopted)
    settings.approximator = approximator_table(call, adopted)
    isempty(network) && return
    settings.network = borrow(call, configure(C.sbdm_network_options_t, network))
    return
end
