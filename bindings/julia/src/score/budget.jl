# The bound on the exponential scheme's error, and the grids that make it least.

"Runs `body(call, inputs, settings)`, where `inputs` are the arguments that all three calls share."
function budgeting(
    body, model::Model, data;
    condition = nothing, reference = nothing, context = default_context(), progress = nothing,
    options...,
)
    adopted = adopt(reference)
    reading(context, model, progress) do call
        settings = configure(C.sbdm_budget_options_t, options)
        settings.reference = approximator_table(call, adopted)
        inputs = (model, input(call, "data", model_points(call, model, data)),
                  condition_input(call, model, condition))
        body(call, inputs, settings)
    end
end

"""
    error_budget(model, data, times; condition, reference, options...)

Bounds KL(data | samples) for the exponential scheme on decreasing `times`, from held-out `data`.
Returns a named tuple of `sbdm_budget_t`, with the score `energies` at those times. `reference` is
the true relative score: a [`Mixture`](@ref), or a function as for [`Model`](@ref). The options are
those of `sbdm_budget_options_t`.
"""
function error_budget(model::Model, data, times; options...)
    budgeting(model, data; options...) do call, inputs, settings
        grid = vector_of(Float64, times)
        energies = similar(grid)
        budget = fetch_record(
            call, C.sbdm_budget_t, C.sbdm_model_error_budget, inputs..., grid, length(grid),
            settings, output(call, energies),
        )
        (; named_tuple(budget)..., energies)
    end
end

"""
    energy_grid(model, data, steps; options...)

The `steps + 1` times with the least error from time steps. The options are those of
[`error_budget`](@ref).
"""
function energy_grid(model::Model, data, steps::Integer; options...)
    times = Vector{Float64}(undef, check_count("steps", steps, 1) + 1)
    budgeting(model, data; options...) do call, inputs, settings
        call(C.sbdm_model_energy_grid, inputs..., steps, settings, times)
    end
    return times
end

"""
    plan_grid(model, data, target_kl; max_steps = 10_000, partial = false, options...)

The grid that brings the bound under `target_kl` in the fewest steps. Returns a named tuple of
`sbdm_budget_t`, with the `times`, and with the keywords to [`sample`](@ref) on them as `sampling`.

Without a `reference` or a `score_error`, the score term is unknown and the call throws
`:not_converged`. With `partial = true` it returns the plan for the other two terms, whose `total`
is `Inf`. The options are those of [`error_budget`](@ref).
"""
function plan_grid(
    model::Model, data, target_kl::Real; max_steps = 10_000, partial::Bool = false, options...,
)
    budgeting(model, data; options...) do call, inputs, settings
        times = Vector{Float64}(undef, check_count("max_steps", max_steps, 1) + 1)
        budget, covered = C.sbdm_budget_t(), C.sbdm_sample_options_t()
        settings.sampling = borrow(call, covered)
        try
            call(C.sbdm_model_plan_grid, inputs..., target_kl, max_steps, settings, times, budget)
        catch failure
            partial && failure isa SBDMError && call.status == :not_converged || rethrow()
        end
        resize!(times, budget.steps + 1)
        (; named_tuple(budget)..., times, sampling = (; scheme = Symbol(covered.scheme), times))
    end
end
