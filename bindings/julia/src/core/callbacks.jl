# Julia functions that C calls. They run on the calling task, and no exception unwinds through C.

# Kept by task, because many tasks may evaluate one approximator.
const CALLBACK_FAILURE = :SBDM_callback_failure

"Gives a Julia value an address, to be a callback's `user`."
mutable struct Boxed
    const value::Any
end

unbox(user::Ptr{Cvoid}) = (unsafe_pointer_to_objref(user)::Boxed).value

"A function of three arrays or numbers, as one that is also told which points those are for."
struct Unindexed
    body::Any
end

(given::Unindexed)(first, second, third, _) = given.body(first, second, third)

"Runs `body()`, and keeps any exception for later. A pending Ctrl-C is raised here."
function guarded(body)::C.sbdm_status_t
    try
        reenable_sigint(body)
        return :ok
    catch failure
        get!(task_local_storage(), CALLBACK_FAILURE, Some(failure))
        return :callback_failed
    end
end

function throw_callback_failure()
    failure = pop!(task_local_storage(), CALLBACK_FAILURE, nothing)
    isnothing(failure) || throw(something(failure))
    return
end

"The address of a Julia function that returns a status, for C to call."
macro callback(name, parameters...)
    return esc(:(@cfunction($name, C.sbdm_status_t, ($(parameters...),))))
end

"The library's memory as an array, for the length of a callback. NULL is `nothing`."
wrap(data::Ptr, sizes...) = data == C_NULL ? nothing : unsafe_wrap(Array, data, Int.(sizes))

# The views that callbacks get are contiguous float64.
function wrap(address::Union{Ptr{C.sbdm_input_t},Ptr{C.sbdm_output_t}})
    (; data, columns, rows) = unsafe_load(address)
    return unsafe_wrap(Array, Ptr{Float64}(data), (columns, rows))
end
