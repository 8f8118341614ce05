# Julia functions that C calls. They run on the calling task, and no exception unwinds through C.

# Kept by task, because many tasks may evaluate one approximator.
const CALLBACK_FAILURE = :SBDM_callback_failure
const STAGES = (:training, :sampling, :sinkhorn, :plan, :distance, :table)

"Returns `body()`, or keeps its exception for later and returns `failed`."
function stop_exceptions(body, failed::Int32)::Int32
    try
        return reenable_sigint(body)
    catch failure
        get!(task_local_storage(), CALLBACK_FAILURE, Some(failure))
        return failed
    end
end

function throw_callback_failure()
    failure = pop!(task_local_storage(), CALLBACK_FAILURE, nothing)
    isnothing(failure) || throw(something(failure))
    return
end

function report_progress(user::Ptr{Cvoid}, address::Ptr{Progress})
    stop_exceptions(Int32(1)) do
        call = unsafe_pointer_to_objref(user)::Call
        (; stage, done, fraction, error) = unsafe_load(address)
        call.progress((; stage = get(STAGES, stage, :unknown), done, fraction, error)) === false
    end
end

"Sends the context's reports to the call's `progress`, or turns them off for `nothing`."
function set_progress(context::Context, call::Union{Call,Nothing})
    callback, user = C_NULL, C_NULL
    if !isnothing(call)
        callback = @cfunction(report_progress, Int32, (Ptr{Cvoid}, Ptr{Progress}))
        user = pointer_from_objref(call)
    end
    set = c_function(:sbdm_context_set_progress)
    @ccall $set(context.pointer::Ptr{Cvoid}, callback::Ptr{Cvoid}, user::Ptr{Cvoid})::Cvoid
end

"Gives a Julia function an address."
mutable struct Evaluator
    const evaluate!::Any
end

function evaluate_batch(user::Ptr{Cvoid}, address::Ptr{Batch})
    stop_exceptions(convert(Status, :callback_failed).value) do
        evaluator = unsafe_pointer_to_objref(user)::Evaluator
        batch = unsafe_load(address)
        wrap(data, width) = data == C_NULL ? nothing : unsafe_wrap(Array, data, (width, batch.rows))
        evaluator.evaluate!(
            wrap(batch.outputs, batch.output_columns),
            unsafe_wrap(Array, batch.times, batch.rows),
            wrap(batch.inputs, batch.input_columns),
            wrap(batch.conditions, batch.condition_columns),
        )
        return 0
    end
end

"The table for an evaluator. It is not `concurrent`, so the library's threads never enter Julia."
function approximator_table(call::Call, evaluator::Evaluator)
    table = configure(Approximator)
    table.user = borrow(call, evaluator)
    table.evaluate = @cfunction(evaluate_batch, Int32, (Ptr{Cvoid}, Ptr{Batch}))
    return borrow(call, table)
end

approximator_table(::Call, ::Nothing) = C_NULL
