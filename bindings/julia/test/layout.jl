# The C compiler checks every mirror against the installed headers.

const STRUCTS = [
    SBDM.View => "sbdm_input_t",
    SBDM.View => "sbdm_output_t",
    SBDM.Domain => "sbdm_domain_t",
    SBDM.Column => "sbdm_column_t",
    SBDM.Quality => "sbdm_quality_t",
    SBDM.ColumnReport => "sbdm_column_report_t",
    SBDM.Progress => "sbdm_progress_t",
    SBDM.Batch => "sbdm_batch_t",
    SBDM.TrainingReport => "sbdm_training_report_t",
    SBDM.PlanReport => "dfm_report_t",
    SBDM.RoundReport => "dfm_round_report_t",
    SBDM.SinkhornResult => "sinkhorn_result_t",
    (T => replace(string(init), r"init$" => "t") for (T, init) in SBDM.INITIALISERS)...,
]

const ENUMS = [
    SBDM.Status => "SBDM",
    SBDM.Isa => "SBDM_ISA",
    SBDM.Form => "SBDM_FORM",
    SBDM.Scaling => "SBDM_SCALING",
    SBDM.ColumnKind => "SBDM_COLUMN",
    SBDM.TimeDraw => "SBDM_TIME_DRAW",
    SBDM.Scheme => "SBDM_SCHEME",
    SBDM.Optimizer => "SBDM_OPTIMIZER",
    SBDM.Activation => "SBDM_ACTIVATION",
    SBDM.Grid => "SBDM_GRID",
    SBDM.Keep => "SBDM_KEEP",
    SBDM.Stop => "SBDM_STOP",
    SBDM.PlanMethod => "DFM_METHOD",
    SBDM.Coupling => "DFM_COUPLING",
    SBDM.Direction => "DFM",
    SBDM.Round => "DFM_ROUND",
    SBDM.Side => "SINKHORN",
    SBDM.Metric => "SINKHORN_METRIC",
    SBDM.SinkhornMethod => "SINKHORN_METHOD",
]

choices(::Type{SBDM.Choice{names}}) where {names} = names

"Pairs of a C expression and the value that the binding takes it to have."
function assumptions()
    assumed = Pair{String,Int}[]
    for (T, name) in STRUCTS
        push!(assumed, "sizeof($name)" => sizeof(T))
        for (index, field) in enumerate(fieldnames(T))
            push!(assumed, "offsetof($name, $field)" => fieldoffset(T, index))
            push!(assumed, "sizeof((($name *)0)->$field)" => sizeof(fieldtype(T, index)))
        end
    end
    for (T, prefix) in ENUMS, name in choices(T)
        push!(assumed, uppercase("$(prefix)_$name") => convert(T, name).value)
    end
    for (value, name) in enumerate(SBDM.STAGES)
        push!(assumed, uppercase("SBDM_STAGE_$name") => value)
    end
    return assumed
end

function evaluate_in_c(expressions)
    mktempdir() do folder
        source, program = joinpath(folder, "layout.c"), joinpath(folder, "layout")
        prints = join("printf(\"%d\\n\", (int)$expression);\n" for expression in expressions)
        write(source, "#include <sbdm/sbdm.h>\n#include <stdio.h>\nint main(void) {\n$prints}\n")
        flags = Base.shell_split(readchomp(`pkg-config --cflags sbdm`))
        run(`cc -Wall -Werror $flags $source -o $program`)
        parse.(Int, readlines(`$program`))
    end
end

@testset "structs and enums match the headers" begin
    members = [getglobal(SBDM, name) for name in names(SBDM; all = true) if isdefined(SBDM, name)]
    mirrors = filter(T -> T isa DataType && isconcretetype(T), members)
    @test filter(T -> T <: SBDM.Sized, mirrors) ⊆ first.(STRUCTS)
    @test filter(T -> T <: SBDM.Choice, mirrors) ⊆ first.(ENUMS)

    assumed = assumptions()
    for (assumption, value) in zip(assumed, evaluate_in_c(first.(assumed)))
        @test assumption == (first(assumption) => value)
    end
    @test SBDM.version() == pkgversion(SBDM)
end

@testset "options" begin
    @test SBDM.configure(SBDM.TransportOptions).seed == SBDM.SEED_NEXT
    @test SBDM.configure(SBDM.TrainingOptions).validation_share == 0.1
    @test SBDM.configure(SBDM.SinkhornOptions; tolerance = 0.1).source_penalty == Inf
    @test_throws "no option `colour`" Model(colour = 1)
    @test_throws "no option `domain_count`" Model(domain_count = 5)
    @test_throws ":noisy is not one of" Model(form = :noisy)
    @test status_of(() -> Context(threads = -1)) == :invalid_argument
end

@testset "arrays are used in place" begin
    model = exact_model()
    for T in (Float32, Float64)
        padded = zeros(T, 4, 10)
        sample!(view(padded, 2:3, :), model; seed = 1)
        @test padded[2:3, :] == sample(T, model, 10; seed = 1)
        @test iszero(padded[[1, 4], :])
    end
    @test_throws "adjacent" sample!(view(zeros(4, 10), 1:2:3, :), model)
    @test status_of(() -> sample!(view(zeros(2, 10), :, 10:-1:1), model)) == :invalid_argument
    @test_throws "Float32 or Float64" fit!(Model(), ones(Int, 2, 10))
    @test_throws "Float32 or Float64" fit!(Model(), ones(10, 2)')

    large, solver, target = normal(1, 100, 10_000), Sinkhorn(), normal(2, 100, 2)
    solve!(solver, large, target, 100)
    @test (@allocated solve!(solver, large, target, 100)) < sizeof(large) / 10
end
