# Finding libsbdm, and calling its functions.

const LIBRARY_NAME =
    Sys.iswindows() ? "libsbdm-0.dll" : Sys.isapple() ? "libsbdm.0.dylib" : "libsbdm.so.0"
const LIBRARY = Ref(C_NULL)
const LOADING = ReentrantLock()

function library()
    @lock LOADING begin
        if LIBRARY[] == C_NULL
            # Julia exports BLAS names of its own. Deep binding keeps libsbdm on the BLAS it was
            # linked to.
            flags = RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND
            LIBRARY[] = dlopen(get(ENV, "SBDM_LIBRARY", LIBRARY_NAME), flags)
        end
        LIBRARY[]
    end
end

# Finalizers come here and must not wait for a lock, but by then the library is loaded.
address(name) = dlsym(LIBRARY[] == C_NULL ? library() : LIBRARY[], name)

"""
    @foreign name(parameter::Type, ...)::Result

Defines `name` to call the C function. From Julia 1.12, other threads can collect garbage in the
meantime. Before that, they wait for the call's next report of progress.
"""
macro foreign(signature)
    invocation, result = signature.args
    name, parameters... = invocation.args
    callee = Expr(:$, :(address($(QuoteNode(name)))))
    typed = :($callee($(parameters...))::$result)
    body = VERSION >= v"1.12" ? :(@ccall gc_safe = true $typed) : :(@ccall $typed)
    return esc(:($name($((parameter.args[1] for parameter in parameters)...)) = $body))
end
