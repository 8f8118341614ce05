"""
Diffusion models ([`Model`](@ref)), bridges ([`Plan`](@ref)) and entropic transport
([`Sinkhorn`](@ref)), from libsbdm.

Points are the columns of a real matrix, or the rows of a column table. Every call takes the keyword
`context`, every long one takes `progress` (see [`Context`](@ref)), and every random one takes
`seed` or `rng`. Other keywords are the fields of the C option structs, with the library's defaults.
An enum is a symbol, such as `scheme = :second_order_ode`. Indices start at 1.
"""
module SBDM

using LinearAlgebra: Adjoint, Transpose
using Random: AbstractRNG
using Serialization

# Many calls here are dynamic by design, and inferring every candidate only delays the first one.
Base.Experimental.@max_methods 1

export Context, SBDMError, default_context, set_ranks!
export Approximator, Network, train_step!, input_gradient
export Model, Column, Domain, fit!, fit_imputer!, resume!, sample, sample!, impute
export log_density, score, encode, decode, error_budget, energy_grid, plan_grid, calibration
export quality, column_report, training_report, loss_curve, Rule, rules, headings, set_headings!
export Posterior, Mixture, fit_mixture, parameters
export Plan, fit_course!, fit_drawn!, refine!, transport, fates, drift, growth_rate
export course_times, report
export Sinkhorn, solve!, solve_cost!, solve_grid!, solve_many, solve_many!
export align!, align_costs!, barycentre, barycentre!
export potentials, plan_matrix, plan_entries, best_partners, apply_plan, draw_pairs, draw_partners
export extend, gradient, divergence, divergence_gradient
export langevin, tempering, time_grid, score_steps, drift_steps, run_sampler
export simulate_ou, simulate_bridge, interpolant, normal_noise, uniform_noise
export energy_distance, sliced_wasserstein, compare

@static if VERSION >= v"1.11"
    eval(Expr(:public, :C, :save, :load, :load!, :to_bytes, :file_kind))
    eval(Expr(:public, :options, :version, :blas_name))
end

include("c/C.jl")

include("core/errors.jl")
include("core/options.jl")
include("core/callbacks.jl")
include("core/context.jl")
include("core/handle.jl")
include("core/points.jl")
include("core/call.jl")
include("core/views.jl")
include("core/messages.jl")
include("core/ranks.jl")

include("tools/approximator.jl")
include("tools/network.jl")
include("tools/training.jl")
include("tools/mixture.jl")
include("tools/langevin.jl")
include("tools/sampler.jl")
include("tools/process.jl")
include("tools/noise.jl")
include("tools/metrics.jl")

include("score/columns.jl")
include("score/model.jl")
include("score/headings.jl")
include("score/rules.jl")
include("score/sampling.jl")
include("score/likelihood.jl")
include("score/budget.jl")
include("score/reports.jl")
include("score/posterior.jl")

include("transport/cost.jl")
include("transport/sinkhorn.jl")
include("transport/many.jl")
include("transport/solution.jl")
include("transport/grid.jl")
include("transport/plan.jl")
include("transport/moves.jl")
include("transport/reports.jl")

include("files.jl")
include("copies.jl")
include("show.jl")

"The version of the C library that is loaded."
version() = VersionNumber(unsafe_string(C.sbdm_version()))

"The name and version of the BLAS that the C library was built against."
blas_name() = unsafe_string(C.sbdm_blas_name())

end
