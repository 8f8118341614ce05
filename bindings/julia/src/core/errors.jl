"""
    SBDMError

A failure in the library. `status` is a symbol such as `:invalid_argument`, `:not_converged` or
`:cancelled`, and `message` gives the cause.
"""
struct SBDMError <: Exception
    status::Symbol
    message::String
end

function Base.showerror(io::IO, failure::SBDMError)
    print(io, "SBDMError (", failure.status, "): ", failure.message)
end
