const MANUAL = joinpath(pkgdir(SBDM), "..", "..", "docs", "julia.md")

function run_examples(text)
    blocks = [found[1] for found in eachmatch(r"```julia\n(.*?)```"s, text)]
    scope = Module()
    Random.seed!(1)
    Core.eval(scope, :(using SBDM))
    mktempdir() do folder
        cd(() -> redirect_stdout(() -> include_string(scope, join(blocks)), devnull), folder)
    end
    return length(blocks)
end

# A package that was copied out of the repository has no manual beside it.
@testset "the manual's examples run" begin
    @test run_examples(read(MANUAL, String)) > 0 skip = !isfile(MANUAL)
end

@testset "the example of an approximator runs" begin
    @test run_examples(read(joinpath(pkgdir(SBDM), "src", "tools", "approximator.jl"), String)) == 1
end
