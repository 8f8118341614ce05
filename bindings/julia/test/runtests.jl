using LinearAlgebra, Random, SBDM, Serialization, Test

include("support.jl")

# BLAS comes first, to see Julia's before the library is loaded.
const TOPICS = (
    "blas", "layout", "model", "table", "plan", "sinkhorn", "callbacks", "lifetimes", "files",
    "copies",
)

@testset verbose = true "SBDM" begin
    @testset "$topic" for topic in TOPICS
        include("$topic.jl")
    end
end
