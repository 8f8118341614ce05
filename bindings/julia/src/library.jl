# Finding libsbdm and its functions.

const library = OncePerProcess{Ptr{Cvoid}}() do
    # Julia exports BLAS names of its own. Deep binding keeps libsbdm on the BLAS it was linked to.
    dlopen(get(ENV, "SBDM_LIBRARY", "libsbdm.so.0"), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND)
end

c_function(name::Symbol) = dlsym(library(), name)

"The version of the C library that is loaded."
version() = VersionNumber(unsafe_string(@ccall $(c_function(:sbdm_version))()::Cstring))
