"The raw layer: every enum, struct and function of the C API, under its name in the headers."
module C

using Libdl

include("library.jl")
include("types.jl")
include("generated.jl")

end
