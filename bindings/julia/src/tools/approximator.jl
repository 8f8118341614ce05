"""
    Approximator(evaluate!; create, train_step!, input_gradient!, save, load!, any_shape = false)

Julia functions in place of the built-in network, for the `approximator` of a [`Model`](@ref) or a
[`Plan`](@ref). Fitting needs `train_step!`.

| function | does |
| :-- | :-- |
| `create(shape)` | returns a `state` for a named tuple of `sbdm_shape_t`; by default `nothing` |
| `evaluate!(state, batch)` | fills `batch.outputs` from `times`, `inputs` and `conditions` |
| `train_step!(state, batch)` | steps towards `targets`, by `weights`; returns the prior loss |
| `input_gradient!(state, batch)` | fills `outputs`, and `input_gradients` from `cotangents` |
| `save(state)`, `load!(state, bytes)` | the state as a `Vector{UInt8}`, for checkpoints and files |

Set `any_shape` if `create` takes any widths, whatever they mean. It then gets Fourier features, a
model's discrete states and both directions of a bridge, as the built-in network does.

`batch` is a named tuple that also has `budget_spent`. Its `Float32` arrays have a column for each
point, are `nothing` where absent, and **must not be kept**. The functions run on the calling task,
and what they throw is thrown from the running call.
"""
struct Approximator
    evaluate!::Any
    create::Any
    train_step!::Any
    input_gradient!::Any
    save::Any
    load!::Any
    any_shape::Bool
end

function Approximator(
    evaluate!;
    create = nothing, train_step! = nothing, input_gradient! = nothing, save = nothing,
    load! = nothing, any_shape = false,
)
    isnothing(save) == isnothing(load!) || throw(ArgumentError("give both `save` and `load!`"))
    return Approximator(evaluate!, create, train_step!, input_gradient!, save, load!, any_shape)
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
        batch.budget_spent,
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
    table.abilities =
        approximator.any_shape * reinterpret(Int32, convert(C.sbdm_ability_t, :any_shape))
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
