"""
    Mixture(means, covariances; weights)

A Gaussian mixture. `means` is `d × k`, and `covariances` is `d × d × k` or a vector of matrices.
`Model(mixture)` samples it by its exact score, and it can be the `reference` of an error budget.
"""
struct Mixture <: Handle
    resource::Resource
end

own_mixture(pointer) = Mixture(Resource(pointer, C.sbdm_mixture_destroy))

side_by_side(covariances::AbstractArray{<:Real,3}) = flatten_points(covariances, 1)
side_by_side(covariances::AbstractVector{<:AbstractMatrix}) = reduce(hcat, covariances)
side_by_side(covariances) = covariances

function Mixture(means, covariances; weights = nothing, context = default_context())
    calling(context) do call
        matrices = as_points(side_by_side(covariances))
        own_mixture(create(
            call, C.sbdm_mixture_create, input(call, "weights", weights),
            input(call, "means", means, width(matrices)), input(call, "covariances", matrices),
        ))
    end
end

"""
    fit_mixture(data; options...) -> Mixture

Fits full covariances by EM. The options are those of `sbdm_mixture_options_t`.
"""
function fit_mixture(data; context = default_context(), progress = nothing, options...)
    calling(context, progress) do call
        settings = configure(C.sbdm_mixture_options_t, options)
        own_mixture(create(call, C.sbdm_mixture_fit, input(call, "data", data), settings))
    end
end

width(mixture::Mixture) = C.sbdm_mixture_columns(mixture)

"""
    parameters(mixture) -> (; weights, means, covariances)

The arrays that [`Mixture`](@ref) takes.
"""
function parameters(mixture::Mixture; context = default_context())
    reading(context, mixture) do call
        d, k = width(mixture), C.sbdm_mixture_components(mixture)
        weights, means, covariances = zeros(k), zeros(d, k), zeros(d, d, k)
        call(
            C.sbdm_mixture_parameters, mixture, output(call, weights), output(call, means),
            output(call, covariances),
        )
        (; weights, means, covariances)
    end
end

"""
    log_density(mixture, points)

The log-density of each point.
"""
function log_density(mixture::Mixture, given; context = default_context(), progress = nothing)
    reading(context, mixture, progress) do call
        points = as_points(given, width(mixture))
        densities = Vector{Float64}(undef, length(points))
        call(
            C.sbdm_mixture_log_density, mixture, input(call, "points", points),
            output(call, densities),
        )
        shaped(densities, points)
    end
end

# A copy, so that closing the mixture cannot take it from under a model.
adopt(mixture::Mixture) = deepcopy(mixture)

function approximator_table(call::Call, mixture::Mixture)
    push!(call.borrowed, mixture)
    table = fetch_record(call, C.sbdm_approximator_t, C.sbdm_mixture_approximator, mixture)
    return borrow(call, table)
end
