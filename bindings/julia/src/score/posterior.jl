"""
    Posterior(; prior, route = :chosen, approximator, options...)

An empty posterior of a simulator's parameters, for [`fit!`](@ref). `prior(point)` is a log-density up
to a constant; without it, the prior is the law of the simulations' parameters. The other options are
those of a [`Model`](@ref) of the parameters, with the outputs as its condition.

[`quality`](@ref), [`column_report`](@ref), [`training_report`](@ref), [`loss_curve`](@ref),
[`rules`](@ref), [`headings`](@ref) and [`set_headings!`](@ref) take a fitted posterior, and apply
to its diffusion. One that was fitted to tables reads later tables by their names.
"""
struct Posterior <: Handle
    resource::Resource
end

function own(::Type{Posterior}, pointer, borrowed)
    return Posterior(Resource(pointer, C.sbdm_posterior_destroy, borrowed))
end

function Posterior(;
    prior = nothing, route = :chosen, approximator = nothing, context = default_context(), options...,
)
    adopted, potential = adopt(approximator), pointwise(prior, -1)
    calling(context) do call
        settings = configure(C.sbdm_posterior_options_t, (; route))
        settings.model = borrow(call, model_options(call, adopted; options...))
        settings.prior = potential_table(call, potential)
        own(Posterior, create(call, C.sbdm_posterior_create, settings), (adopted, potential))
    end
end

"Its diffusion, which it goes on owning. The result must not outlast a claim on the posterior."
model_of(posterior::Posterior) = Model(Resource(C.sbdm_posterior_model(posterior), identity))

width(posterior::Posterior) = width(model_of(posterior))

"Gives `action(model, arguments...; context)` for the diffusion of a fitted posterior."
function on_diffusion(
    @nospecialize(action), posterior::Posterior, changes::Bool, context,
    @nospecialize(arguments...),
)
    @lock context.turn claim(posterior.resource, changes) do
        isopen(posterior) || throw(ArgumentError("the Posterior is closed"))
        calling(call -> figures(call, posterior), context) # fails before a fit
        action(model_of(posterior), arguments...; context)
    end
end

for name in (:quality, :column_report, :training_report, :loss_curve, :rules, :headings)
    @eval function $name(posterior::Posterior, arguments...; context = default_context())
        return on_diffusion($name, posterior, false, context, arguments...)
    end
end

function set_headings!(posterior::Posterior, given; context = default_context())
    on_diffusion(set_headings!, posterior, true, context, given)
    return posterior
end

"The number of observations, and the address of their view."
function observed(call::Call, posterior::Posterior, observations, settings)
    model = model_of(posterior)
    points = model_points(call, model, observations, condition_indices(model))
    return cld(length(points), max(settings.trials, 1)), input(call, "observations", points)
end

"""
    fit!(posterior, parameters, outputs; prior_points, options...) -> posterior

Learns from simulations. One has failed if an output is not finite. The first `prior_points`, by default
all, were drawn from the prior, and the rest from any laws. The options are those of
`sbdm_training_options_t`.
"""
function fit!(
    posterior::Posterior, parameters, outputs;
    prior_points = 0, context = default_context(), progress = nothing, options...,
)
    changing(context, posterior, progress) do call
        naming(call, posterior, ("parameters", "outputs")) do
            call(
                C.sbdm_posterior_fit, posterior, input(call, "parameters", parameters),
                input(call, "outputs", outputs), prior_points,
                configure(C.sbdm_training_options_t, options),
            )
        end
    end
    return posterior
end

"""
    sample(posterior, n, observations; log_evidence, options...)

`n` draws for each observation, in one run after another. With `trials = k`, each `k` points make one
observation. A vector `log_evidence` is filled. The options are those of `sbdm_inference_options_t`.
"""
function sample(
    posterior::Posterior, count::Integer, observations;
    log_evidence = nothing, context = default_context(), progress = nothing, options...,
)
    reading(context, posterior, progress) do call
        settings = configure(C.sbdm_inference_options_t, options)
        settings.log_evidence = values_output(call, log_evidence)
        runs, seen = observed(call, posterior, observations, settings)
        draws = zeros(width(posterior), check_count("the number of draws", count, 1) * runs)
        call(C.sbdm_posterior_sample, posterior, seen, settings, output(call, draws))
        draws
    end
end

"""
    log_density(posterior, parameters, observations; log_evidence, options...)

For an equal run of `parameters` for each observation. The keywords are those of its
[`sample`](@ref).
"""
function log_density(
    posterior::Posterior, parameters, observations;
    log_evidence = nothing, context = default_context(), progress = nothing, options...,
)
    reading(context, posterior, progress) do call
        settings = configure(C.sbdm_inference_options_t, options)
        settings.log_evidence = values_output(call, log_evidence)
        points = model_points(call, model_of(posterior), parameters)
        values = for_each(points)
        call(
            C.sbdm_posterior_log_density, posterior, input(call, "parameters", points),
            last(observed(call, posterior, observations, settings)), settings, output(call, values),
        )
        shaped(values, points)
    end
end

"""
    calibration(posterior, truths, observations; draws = 100, options...)

As for a model, with an observation for each true point.
"""
function calibration(
    posterior::Posterior, truths, observations;
    draws = 100, context = default_context(), progress = nothing, options...,
)
    reading(context, posterior, progress) do call
        settings = configure(C.sbdm_inference_options_t, options)
        points = model_points(call, model_of(posterior), truths)
        ranks = for_each(points, width(points))
        record = fetch_record(
            call, C.sbdm_calibration_t, C.sbdm_posterior_calibration, posterior,
            input(call, "truths", points), last(observed(call, posterior, observations, settings)),
            draws, settings, output(call, ranks),
        )
        (; named_tuple(record)..., ranks)
    end
end

function figures(call::Call, posterior::Posterior)
    return fetch_record(call, C.sbdm_posterior_report_t, C.sbdm_posterior_report, posterior)
end

"""
    report(posterior)

A named tuple of `sbdm_posterior_report_t`: which route the fit took, and why.
"""
function report(posterior::Posterior; context = default_context())
    return reading(call -> named_tuple(figures(call, posterior)), context, posterior)
end
