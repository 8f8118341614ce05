# Runs the topics that are named as arguments, or all of them.

using LinearAlgebra, Random, SBDM, Serialization, Test
using SBDM: C

# Most of a run is spent compiling code that runs once.
Base.Experimental.@compiler_options infer = false

include("recording.jl")
include("support.jl")

# BLAS comes first, to see Julia's before the library is loaded. Coverage judges all before it, and
# the manual's examples assert nothing, so they come after.
const TOPICS = [
    "blas", "layout", "model", "table", "inference", "plan", "course", "sinkhorn", "solutions",
    "grids", "learners", "parts", "callbacks", "interrupt", "lifetimes", "files", "copies",
    "arguments", "posterior", "coverage", "manual",
]

@testset verbose = true "SBDM" begin
    @testset "$topic" for topic in (isempty(ARGS) ? TOPICS : ARGS)
        include("$topic.jl")
    end
end
