function potential_slot(user, address)
    guarded() do
        (; first_row, rows, columns, points, potentials, gradients) = unsafe_load(address)
        potential! = unbox(user)
        potential!(
            wrap(potentials, rows), wrap(gradients, columns, rows), wrap(points, columns, rows),
            first_row .+ (1:rows),
        )
    end
end

function potential_table(call::Call, boxed::Boxed)
    potential = C.sbdm_potential_t()
    potential.user = borrow(call, boxed)
    potential.evaluate = @callback(potential_slot, Ptr{Cvoid}, Ptr{C.sbdm_potential_batch_t})
    return borrow(call, potential)
end

potential_table(::Call, ::Nothing) = C_NULL

"A function of one point, times a sign, as a potential whose gradient is never read."
struct Pointwise{F}
    value::F
    sign::Int
end

(f::Pointwise)(values, _, points, _) = values .= f.sign .* f.value.(eachcol(points))

pointwise(value, sign) = isnothing(value) ? nothing : Boxed(Pointwise(value, sign))

"""
    langevin(potential!, start, n; indexed, options...) -> (; draws, step_size, r_hat, …)

Draws from the density ∝ exp(−U), with a chain from each point of `start`. `draws` is
`d × n × chains`. `potential!(values, gradients, points)` writes U and ∇U for each column of
`points`, and must not keep the arrays. `Inf` marks a point as impossible. With `indexed = true` it
also gets the range of the chains that these points belong to. The options are those of
`sbdm_langevin_options_t`.
"""
function langevin(
    potential!, start, count::Integer;
    indexed::Bool = false, context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        points = as_points(start)
        potential = potential_table(call, Boxed(indexed ? potential! : Unindexed(potential!)))
        draws = for_each(points, width(points), check_count("the number of draws", count, 1))
        record = fetch_record(
            call, C.sbdm_langevin_report_t, C.sbdm_langevin_run, potential,
            input(call, "start", points), configure(C.sbdm_langevin_options_t, options),
            output(call, draws),
        )
        (; draws, named_tuple(record)...)
    end
end

"""
    tempering(potential, start, n; reference, options...) -> (; draws, log_evidence, effective_size, …)

Draws `d × n` points from the density ∝ exp(−U), across separate modes. `potential(point)` gives U.
The points of `start` must cover the target. `reference(point)` is minus the normalised log-density of
their law; without it, particles are drawn afresh from the normal law with their moments.
"""
function tempering(
    potential, start, count::Integer;
    reference = nothing, context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        points, settings = as_points(start), configure(C.sbdm_tempering_options_t, options)
        settings.reference = potential_table(call, pointwise(reference, 1))
        draws = zeros(width(points), check_count("the number of draws", count, 1))
        record = fetch_record(
            call, C.sbdm_tempering_report_t, C.sbdm_tempering_run,
            potential_table(call, pointwise(potential, 1)), input(call, "start", points), settings,
            output(call, draws),
        )
        (; draws, named_tuple(record)...)
    end
end
