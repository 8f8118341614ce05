# Distances between two sets of points.

function measure(c_function, x, y, settings, context, progress)
    calling(context, progress) do call
        distance, other = Ref(0.0), ordered_like(y, x)
        call(c_function, input(call, "x", x), input(call, "y", other), settings..., distance)
        distance[]
    end
end

"""
    energy_distance(x, y)

The unbiased estimate of 2 E|x − y| − E|x − x′| − E|y − y′|, which can be slightly negative.
"""
function energy_distance(x, y; context = default_context(), progress = nothing)
    return measure(C.sbdm_energy_distance, x, y, (), context, progress)
end

"""
    sliced_wasserstein(x, y; directions = 128, seed = 0)

The root of the mean squared 2-Wasserstein distance between projections on random directions.
"""
function sliced_wasserstein(
    x, y;
    directions = 128, seed = nothing, rng = nothing, context = default_context(),
    progress = nothing,
)
    settings = (directions, choose_seed(seed, rng, 0))
    return measure(C.sbdm_sliced_wasserstein, x, y, settings, context, progress)
end

"""
    compare(real, synthetic; columns)

What [`quality`](@ref) says of a model, for any two sets of points. `columns` lists a
[`Column`](@ref) for each category and date. Two tables are matched by their names.
"""
function compare(
    real, synthetic; columns = nothing, context = default_context(), progress = nothing,
)
    calling(context, progress) do call
        points = as_points(real)
        by_name = points.form == :table && is_table(synthetic)
        record = fetch_record(
            call, C.sbdm_quality_t, C.sbdm_compare, input(call, "real", points),
            input(call, "synthetic", by_name ? select_columns(synthetic, points.names) : synthetic),
            declare(call, Column, columns)...,
        )
        named_tuple(record)
    end
end
