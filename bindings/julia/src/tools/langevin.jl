function potential_slot(user, address)
    guarded() do
        (; rows, columns, points, potentials, gradients) = unsafe_load(address)
        potential! = unbox(user)
        potential!(
            wrap(potentials, rows), wrap(gradients, columns, rows), wrap(points, columns, rows),
        )
    end
end

"""
    langevin(potential!, start, n; options...) -> (; draws, step_size, acceptance, r_hat, …)

Draws from the density ∝ exp(−U), with a chain from each point of `start`. `draws` is
`d × n × chains`. `potential!(values, gradients, points)` writes U and ∇U for each column of
`points`, and must not keep the arrays. `Inf` marks a point as impossible. The options are those of
`sbdm_langevin_options_t`.
"""
function langevin(
    potential!, start, count::Integer; context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        points, potential = as_points(start), C.sbdm_potential_t()
        potential.user = borrow(call, Boxed(potential!))
        potential.evaluate = @callback(potential_slot, Ptr{Cvoid}, Ptr{C.sbdm_potential_batch_t})
        draws = for_each(points, width(points), check_count("the number of draws", count, 1))
        record = fetch_record(
            call, C.sbdm_langevin_report_t, C.sbdm_langevin_run, potential,
            input(call, "start", points), configure(C.sbdm_langevin_options_t, options),
            output(call, draws),
        )
        (; draws, named_tuple(record)...)
    end
end
