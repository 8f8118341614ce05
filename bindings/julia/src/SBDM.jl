"""
Diffusion models ([`Model`](@ref)), bridges ([`Plan`](@ref)) and entropic transport
([`Sinkhorn`](@ref)), from libsbdm.

A point is a column of a `Float32` or `Float64` matrix, which is passed without a copy. Every call
takes the keyword `context`, and every long one takes `progress`; see [`Context`](@ref). Other
keywords are the fields of the C option structs, with the library's defaults. An enum is a symbol,
such as `scheme = :second_order_ode`. Indices start at 1.
"""
module SBDM

using Libdl, Serialization

export Context, SBDMError, default_context
export Model, Domain, fit!, resume!, sample, sample!, log_density, training_report, loss_curve
export Column, quality, column_report
export Plan, refine!, transport, drift, report
export Sinkhorn, solve!, solve_cost!, potentials, plan_matrix, apply_plan, draw_pairs
export gradient, divergence, divergence_gradient
public save, load, version

include("library.jl")
include("structs.jl")
include("errors.jl")
include("context.jl")
include("handle.jl")
include("call.jl")
include("callbacks.jl")
include("arrays.jl")
include("options.jl")
include("model.jl")
include("plan.jl")
include("sinkhorn.jl")
include("files.jl")
include("copies.jl")

end
