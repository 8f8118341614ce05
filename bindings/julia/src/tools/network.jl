"""
    Network(inputs, outputs; conditions = 0, batch_rows = 256, seed = 0, options...)
    Network(shape; options...)

The built-in network alone, for training loops of your own. `network(times, inputs; conditions)`
evaluates it, with a time for each point. See [`train_step!`](@ref) and [`input_gradient`](@ref).
`SBDM.to_bytes` and `SBDM.load!` save and restore its state. The options are those of
`sbdm_network_options_t`, and the hints for size of `sbdm_shape_t`.

To wrap it in an [`Approximator`](@ref), make it from the `shape` that `create` gets, pass on each
batch's `rough` and `row_loss`, and give its calls a [`Context`](@ref) of their own.
"""
struct Network <: Handle
    resource::Resource
    table::C.sbdm_approximator_t
    shape::C.sbdm_shape_t
end

const SCRATCH_ALIGNMENT = 64

function Network(
    inputs::Integer, outputs::Integer;
    conditions = 0, batch_rows = 256, training_rows = 0, steps = 0, indicators = 0, weights = 0,
    rank = 0, seed = nothing, rng = nothing, context = default_context(), options...,
)
    hints = (; training_rows, steps, indicators, weights, rank)
    sizes = (; inputs, outputs, conditions, batch_rows, hints...)
    shape = configure(C.sbdm_shape_t, (; sizes..., seed = choose_seed(seed, rng, 0)))
    calling(context) do call
        settings = borrow(call, configure(C.sbdm_network_options_t, options))
        table = fetch_record(call, C.sbdm_approximator_t, C.sbdm_network_approximator, settings)
        instance = Ref(C_NULL)
        call() do context
            @ccall $(table.create)(
                context::Ptr{Cvoid}, table.user::Ptr{Cvoid}, shape::Ptr{C.sbdm_shape_t},
                instance::Ptr{Ptr{Cvoid}},
            )::C.sbdm_status_t
        end
        destroy = pointer -> @ccall $(table.destroy)(pointer::Ptr{Cvoid})::Cvoid
        Network(Resource(instance[], destroy), table, shape)
    end
end

function Network(shape::NamedTuple; options...)
    rest = Base.structdiff(shape, NamedTuple{(:inputs, :outputs)})
    return Network(shape.inputs, shape.outputs; rest..., options...)
end

"The address of `given` as contiguous Float32. A batch has no views, so its shape is checked here."
function batch_array(call::Call, name, given, coordinates, count)
    points = as_points(given, coordinates)
    found = isnothing(points) ? (0, count) : size(points.matrix)
    if found != (coordinates, count)
        throw(DimensionMismatch("$name has size $found, but needs $((coordinates, count))"))
    end
    return isnothing(points) ? C_NULL : borrow(call, convert(Matrix{Float32}, points.matrix))
end

function network_batch(call::Call, network::Network, times, inputs, conditions)
    batch, (; shape) = C.sbdm_batch_t(), network
    batch.context, batch.rows = call.context.pointer, length(times)
    batch.input_columns, batch.output_columns = shape.inputs, shape.outputs
    batch.condition_columns = shape.conditions
    batch.times = batch_array(call, "times", times, 1, batch.rows)
    batch.inputs = batch_array(call, "inputs", inputs, shape.inputs, batch.rows)
    batch.conditions = batch_array(call, "conditions", conditions, shape.conditions, batch.rows)
    return batch
end

"Runs a const slot on the batch, and returns its outputs."
function run_const_slot(call::Call, network::Network, slot::Ptr{Cvoid}, batch)
    bytes, outputs = Ref{Csize_t}(0), Matrix{Float32}(undef, batch.output_columns, batch.rows)
    call() do _
        @ccall $(network.table.scratch_size)(
            network::Ptr{Cvoid}, batch.rows::Int64, bytes::Ptr{Csize_t},
        )::C.sbdm_status_t
    end
    scratch = borrow(call, Vector{UInt8}(undef, bytes[] + SCRATCH_ALIGNMENT))
    batch.scratch = scratch + mod(-UInt(scratch), SCRATCH_ALIGNMENT)
    batch.outputs = borrow(call, outputs)
    call(_ -> @ccall $slot(network::Ptr{Cvoid}, batch::Ptr{C.sbdm_batch_t})::C.sbdm_status_t)
    return outputs
end

function (network::Network)(
    times, inputs; conditions = nothing, rough::Bool = false, context = default_context(),
)
    reading(context, network) do call
        batch = network_batch(call, network, times, inputs, conditions)
        batch.rough = rough
        run_const_slot(call, network, network.table.evaluate, batch)
    end
end

"""
    input_gradient(network, times, inputs, cotangents; conditions)

For each point, the gradient of `dot(cotangent, output)` in its input.
"""
function input_gradient(
    network::Network, times, inputs, cotangents; conditions = nothing, context = default_context(),
)
    reading(context, network) do call
        batch = network_batch(call, network, times, inputs, conditions)
        gradients = Matrix{Float32}(undef, batch.input_columns, batch.rows)
        batch.cotangents =
            batch_array(call, "cotangents", cotangents, batch.output_columns, batch.rows)
        batch.input_gradients = borrow(call, gradients)
        run_const_slot(call, network, network.table.input_gradient, batch)
        gradients
    end
end

"""
    train_step!(network, times, inputs, targets; budget_spent, conditions, weights) -> loss

One update on the mean squared error, which it returns from before the update. `budget_spent` goes
from 0 to 1 over the training, and sets the rate. `weights` are by point, or by element. With
`rough = true`, products may be in bfloat16. `row_loss` is that of the [`Approximator`](@ref) batch
that the targets and weights came from, and replaces the squares.
"""
function train_step!(
    network::Network, times, inputs, targets;
    budget_spent, conditions = nothing, weights = nothing, rough::Bool = false, row_loss = nothing,
    context = default_context(),
)
    changing(context, network) do call
        batch, loss = network_batch(call, network, times, inputs, conditions), Ref(0.0)
        batch.targets = batch_array(call, "targets", targets, batch.output_columns, batch.rows)
        batch.weight_columns = isnothing(weights) ? 0 : width(as_points(weights))
        batch.weights = batch_array(call, "weights", weights, batch.weight_columns, batch.rows)
        batch.budget_spent, batch.rough = budget_spent, rough
        isnothing(row_loss) || set_row_loss!(batch, row_loss)
        call() do context
            @ccall $(network.table.train_step)(
                context::Ptr{Cvoid}, network::Ptr{Cvoid}, batch::Ptr{C.sbdm_batch_t},
                loss::Ptr{Float64},
            )::C.sbdm_status_t
        end
        loss[]
    end
end

function set_row_loss!(batch::C.sbdm_batch_t, given::RowLoss)
    (; output_columns, weight_columns, row_loss, loss_user) = given.batch
    if (batch.output_columns, batch.weight_columns) != (output_columns, weight_columns)
        throw(DimensionMismatch("`row_loss` needs targets and weights like those of its own batch"))
    end
    batch.row_loss, batch.loss_user = row_loss, loss_user
    return
end

"Runs `save` or `load`. They have no context, and so leave no message."
function move_state(slot::Ptr{Cvoid}, network::Network, bytes::Vector{UInt8})
    status = @ccall $slot(
        network::Ptr{Cvoid}, bytes::Ptr{UInt8}, length(bytes)::Csize_t,
    )::C.sbdm_status_t
    Symbol(status) == :ok || throw(SBDMError(Symbol(status), "the state does not fit the network"))
    return bytes
end

function to_bytes(network::Network; context = default_context())
    reading(context, network) do call
        count, state_size = Ref{Csize_t}(0), network.table.state_size
        call(_ -> @ccall $state_size(network::Ptr{Cvoid}, count::Ptr{Csize_t})::C.sbdm_status_t)
        move_state(network.table.save, network, Vector{UInt8}(undef, count[]))
    end
end

"""
    SBDM.load!(network, bytes) -> network

Restores the state that [`to_bytes`](@ref) gave for a network of the same shape and options.
"""
function load!(network::Network, bytes::Vector{UInt8}; context = default_context())
    changing(_ -> move_state(network.table.load, network, bytes), context, network)
    return network
end
