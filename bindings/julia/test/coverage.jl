# What recording.jl saw of all the other topics. An exception that is no longer needed fails too.

const UNCALLED = [
    "views are built in Julia, with their strides" => [
        :sbdm_input_f32, :sbdm_input_f64, :sbdm_input_column_major, :sbdm_output_f32,
        :sbdm_output_f64, :sbdm_output_column_major,
    ],
    "an enum is a symbol, which is its own name" => [:sbdm_stage_name, :sbdm_column_kind_name],
    "a callback's exception is thrown again as it is" => [:sbdm_context_fail],
    "dfm_plan_field does all that it does" => [:dfm_plan_drift],
]

const UNREACHED = [
    "the library's threads must not enter Julia" => [
        "sbdm_approximator_t.concurrent", "sbdm_field_t.concurrent", "sbdm_potential_t.concurrent",
        "sinkhorn_cost_t.concurrent",
    ],
    "handles are freed in finalizers, where a Julia allocator could not safely run" => [
        "sbdm_context_options_t.allocate", "sbdm_context_options_t.release",
        "sbdm_context_options_t.allocator_data",
    ],
    "a Julia approximator allocates its own scratch" => ["sbdm_approximator_t.scratch_size"],
    "a Network keeps no scratch between calls, so there is no forward pass to use again" =>
        ["sbdm_batch_t.same_inputs"],
    "only the library fills it" => ["sbdm_rule_t.exceptions"],
    "steps cross as named tuples with the same fields" =>
        ["sbdm_step_t.$field" for field in fieldnames(C.sbdm_step_t)],
]

# The library fills these, and the package all others.
const RESULTS =
    r"_(report|result|quality|budget|calibration|place|progress|(field|potential)_batch)_t$"
const BOOKKEEPING = (:size, :reserved, :explicit_zeros)

function test_missed_only(exceptions, missed)
    excused = reduce(vcat, last.(exceptions))
    @test sort(setdiff(missed, excused)) == []
    @test setdiff(excused, missed) == []
end

@testset "every C function was called" begin
    test_missed_only(UNCALLED, [name for (name, called) in CALLED if !called[]])
end

@testset "every field of a result was read, and every other was set away from its default" begin
    missed = String[]
    for name in nameof.(STRUCTS)
        for (field, reached) in (contains(string(name), RESULTS) ? WAS_READ : WAS_CHANGED)[name]
            reached[] || field in BOOKKEEPING || push!(missed, "$name.$field")
        end
    end
    test_missed_only(UNREACHED, missed)
end
