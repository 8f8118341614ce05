@testset "a course passes each population" begin
    times = repeat([5, 0, 2], 300)
    points = (times .- 2) .^ 2 + 0.3normal(1, 900)
    plan = fit_course!(Plan(method = :gaussian, sigma = 0.2), points, times)
    @test course_times(plan) == [0, 2, 5]
    paths = transport(plan, points[times.==0]; times = [0, 1, 2, 5], keep = :path, seed = 1)
    @test means(paths[1, :, :]) ≈ [4, 2, 0, 9] atol = 0.2
    @test repr(plan) == "Plan(1 coordinate, 3 times, σ = 0.2)"

    # A Gaussian bridge cannot reach a last population with a far second mode.
    points[1:30:end] .+= 100
    fit_course!(plan, points, times; held_out = (1:900) .<= 450)
    @test quality(plan, 1).rows == 150
    @test quality(plan, 1).worst_distance < 0.25
    @test quality(plan).worst_distance == quality(plan, 2).worst_distance > 0.35
    @test report(plan).worst_segment == 2
    @test_throws "not in 1:2" quality(plan, 3)
end

@testset "$name choose where a point goes" for name in (:labels, :conditions)
    times, signs = repeat([0, 1]; inner = 300), repeat([-1, 1], 300)
    given(values) = (; name => name == :labels ? values : [values'; normal(2, 1, length(values))])
    plan = Plan(sigma = 0.3, network = SMALL)
    fit_course!(plan, 2signs .* times + 0.3normal(1, 600), times; given(signs)..., steps = 150)
    @test (report(plan).labels > 1, report(plan).condition_columns) ==
          (name == :labels ? (true, 0) : (false, 2))
    moved = transport(plan, zeros(2); given([1, -1])..., draws = 100, steps = 16, seed = 1)
    @test means(moved[1, :, :]') ≈ [2, -2] atol = 0.5
    @test drift(plan, 0.5, [1, -1]; given([1, -1])...) ≈ [2, -2] atol = 0.7
    one = (; name => name == :labels ? -1 : [-1, 0])
    @test only(drift(plan, 0.5, -1; one...)) ≈ -2 atol = 0.5
    @test status_of(() -> transport(plan, zeros(2))) == :invalid_argument
end

@testset "weights choose a course's points" begin
    times, signs = repeat([0, 1]; inner = 200), repeat([-1, 1], 200)
    points, weights = signs .* times + normal(1, 400), signs .+ 2
    plan = Plan(method = :gaussian, sigma = 0.2)
    fit_course!(plan, points, times; weights, validation_share = 0)
    before, after = (dot(points, weights .* (times .== time)) / 400 for time in 0:1)
    @test only(transport(plan, before; deterministic = true)) ≈ after atol = 0.01
end

@testset "mass grows to the totals" begin
    plan, times = Plan(growth = true, sigma = 0.3, network = SMALL), repeat([0, 2]; inner = 300)
    fit_course!(plan, normal(1, 600), times; totals = [10, 30], steps = 100)
    starts, weights, growth_rates = normal(2, 200), zeros(3, 200), zeros(3, 200)
    paths = transport(plan, starts; times = 0:2, keep = :path, weights, growth_rates, seed = 1)
    @test means(weights) ≈ [1, sqrt(3), 3] rtol = 0.15
    @test means(growth_rates)[2] ≈ log(3) / 2 rtol = 0.2
    @test growth_rate(plan, 1, paths[:, 2, :]) ≈ growth_rates[2, :] rtol = 0.01
end

@testset "a high penalty keeps growth to its guess" begin
    plan = Plan(growth = true, growth_penalty = 100, sigma = 0.3, network = SMALL)
    times, sides = repeat([0, 1]; inner = 200), repeat([-1, 1], 200)
    fit_course!(plan, 3sides + 0.3normal(1, 400), times; growth_rates = fill(0.5, 400), steps = 50)
    @test report(plan).growth_penalty == 100
    @test growth_rate(plan, 0.5, [-3.0 3.0]) ≈ [0.5, 0.5] atol = 0.1
end

@testset "a coupling that is drawn" begin
    plan, random, asked = Plan(sigma = 0.2, network = SMALL), Xoshiro(1), UnitRange{Int}[]
    fit_drawn!(plan, 2; steps = 20) do source, target, first
        push!(asked, range(first; length = size(source, 2)))
        target .= CENTRE .+ SPREAD .* randn!(random, source)
    end
    @test asked[1][1] == 1
    @test length(asked) > 1 && allunique(reduce(vcat, asked))
    moved = transport(plan, normal(2, 2, 2000); steps = 16, seed = 1)
    @test means(moved) ≈ CENTRE atol = 0.1
    @test covariance(moved) ≈ SPREAD^2 * I atol = 0.08
    @test_throws DomainError fit_drawn!((_...) -> sqrt(-1.0), plan, 2)
end

@testset "fates, and labels that share a past" begin
    times, sides = repeat([0, 1]; inner = 300), repeat([-1, 1], 300)
    points, names = 3sides + 0.3normal(1, 600), ifelse.(sides .> 0, "right", "left")
    plan = fit_course!(Plan(method = :gaussian, sigma = 0.1), points, times)
    found = fates(plan, points[1:300], points[301:end], names[301:end]; types = sides[1:300])
    @test (found.states, found.types, found.transitions) == (["left", "right"], [-1, 1], I)
    @test found.ancestors ≈ found.probabilities / 150
    halves = fates(plan, fill(3.0, 40), [2.9, 3.1], [1, 2]; draws = 2, seed = 1).probabilities
    @test Set(halves) == Set([0, 0.5, 1])

    plan, labels = Plan(sigma = 0.3, network = SMALL), sides .* (times .+ 1)
    parents = [2 => 1, -2 => -1]
    fit_course!(plan, labels + 0.3normal(1, 600), times; labels, parents, steps = 10)
    @test means(transport(plan, 1; labels = 2, draws = 200, seed = 1)) ≈ [2] atol = 0.2
    early = fates(plan, [1, -1], [-2, -1, 1, 2], 1:4; labels = [2, -2], times = (0, 0.1), seed = 1)
    @test early.probabilities ≈ [0 0; 0 1; 1 0; 0 0] atol = 0.05
end
