@testset "imputation draws from the conditional law" begin
    data = [1 0; 0.9 sqrt(1 - 0.9^2)] * normal(1, 2, 2000)
    holed = Matrix{Union{Missing,Float64}}(data)
    holed[2, 1:10:end] .= missing
    model = fit_imputer!(Model(network = SMALL), holed; steps = 300)

    points = [1 NaN 0.5; NaN -1 0.25]
    filled = impute(model, points; draws = 300, steps = 16, seed = 1)
    @test all(==(1), filled[1, :, 1]) && all(==(-1), filled[2, :, 2])
    @test all(filled[:, :, 3] .== [0.5, 0.25])
    @test means([filled[2, :, 1] filled[1, :, 2]]') ≈ [0.9, -0.9] atol = 0.25
    once = impute(model, points; seed = 1)
    @test impute(model, replace(points, NaN => 99); mask = isnan.(points), seed = 1) == once
    @test impute(model, (a = [1, missing, 0.5], b = [missing, -1, 0.25]); seed = 1) == once
    @test impute(model, [1, missing]; seed = 1) ≈ once[:, 1] rtol = 0.02
    @test_throws DimensionMismatch impute(model, points; mask = trues(3, 2))

    best = impute(model, repeat([1, NaN], 1, 50); best_of = 15, seed = 1)
    @test covariance(best)[2, 2] < covariance(filled[:, :, 1])[2, 2] / 3

    masked = resume!(deepcopy(model), holed; mask = ismissing.(holed), steps = 3)
    @test training_report(resume!(model, holed; steps = 3)).steps == 3
    @test loss_curve(model) == loss_curve(masked)
    @test status_of(() -> impute(exact_model(), points)) == :unsupported
end

@testset "an imputer follows its condition, and resumes beside declared gaps" begin
    condition, columns = normal(1, 400), [Column(2; gaps = true)]
    data = [3condition' + 0.1normal(2, 1, 400); normal(3, 1, 400)]
    data[2, 1:10:end] .= NaN
    model = fit_imputer!(Model(; network = SMALL, columns), data; condition, steps = 100)
    resume!(model, data; condition, steps = 1)
    filled = impute(model, [NaN, 0.0]; condition = 1.0, draws = 100, seed = 1)
    @test means(filled)[1] ≈ 3 atol = 0.3
    @test !any(isnan, filled)
end

@testset "a Gaussian's score and its map to noise" begin
    model, points = exact_model(), cloud(1, 5)
    noise = (points .- CENTRE) / SPREAD
    @test score(model, points) ≈ -noise / SPREAD rtol = 0.01
    expected = gaussian_score!(zero(points), 0.7, points, nothing)
    @test score(model, points; time = 0.7) ≈ expected rtol = 1e-4
    @test encode(model, points) ≈ noise atol = 0.01
    @test decode(model, noise) ≈ points atol = 0.01
    @test decode(model, Float32[0, 0])::Vector{Float32} ≈ CENTRE atol = 0.01
    conditional = exact_model(condition_columns = 2)
    condition, moved = [3.0, 4.0], SPREAD * noise .+ [3, 4]
    @test decode(conditional, noise; condition) ≈ moved atol = 0.01
    @test encode(conditional, moved; condition) ≈ noise atol = 0.01
    @test score(conditional, moved; condition) ≈ -noise / SPREAD rtol = 0.01
    @test error_budget(conditional, points, [3, 1, 0.5]; condition = CENTRE).energies ≈
          error_budget(model, points, [3, 1, 0.5]).energies

    # A constant coordinate has no noise of its own.
    data = [cloud(2, 300); fill(7, 1, 300)]
    fitted = fit!(Model(network = SMALL), data; steps = 5)
    @test (report(fitted).columns, report(fitted).dimension) == (3, 2)
    @test decode(fitted, encode(fitted, data[:, 1:4])) ≈ data[:, 1:4] atol = 0.01
end

@testset "calibration tells a right model from a wrong one" begin
    model, condition = exact_model(condition_columns = 2), normal(1, 2, 200)
    truths = condition + SPREAD * normal(2, 2, 200)
    right = calibration(model, truths; condition, draws = 50, steps = 16, seed = 1)
    @test right.p_value > 0.001
    @test right.coverage_90 ≈ 0.9 atol = 0.07
    @test right.explained ≈ 1 / (1 + SPREAD^2) atol = 0.07
    @test all(right.ranks[truths-condition.>SPREAD] .> 0.55)
    wrong = calibration(model, truths .+ [0, 1]; condition, draws = 50, steps = 16, seed = 1)
    @test wrong.worst_column == 2
    @test wrong.p_value < 1e-6
end

@testset "mixtures" begin
    weights, centres = [0.25, 0.75], [-3.0 2; 0 1]
    covariances = [[0.5 0.2; 0.2 0.3], [0.2 -0.1; -0.1 0.4]]
    mixture, points = Mixture(centres, covariances; weights = 4weights), normal(1, 2, 4)
    density(x) = sum(zip(weights, eachcol(centres), covariances)) do (weight, centre, spread)
        weight * exp(-dot(x - centre, spread \ (x - centre)) / 2) / (2π * sqrt(det(spread)))
    end
    expected = log.(density.(eachcol(points)))
    @test log_density(mixture, points) ≈ expected
    @test log_density(round_trip(mixture), points[:, 1]) ≈ expected[1]
    @test all(map(≈, values(parameters(mixture)), (weights, centres, stack(covariances))))
    @test repr(mixture) == "Mixture(2 coordinates, 2 components)"
    @test log_density(Mixture([-1, 1], [4, 4]), 0) ≈ -1 / 8 - log(8π) / 2
    @test_throws "covariance 2" Mixture(centres, [covariances[1], -covariances[2]])

    model = Model(mixture)
    close(mixture)
    GC.gc()
    @test log_density(model, points) ≈ expected rtol = 0.01
    @test sample(deepcopy(model), 5; seed = 1) == sample(model, 5; seed = 1)
    fitted = parameters(fit_mixture(sample(model, 4000; seed = 1); components = 2))
    order = sortperm(fitted.weights)
    @test fitted.weights[order] ≈ weights atol = 0.04
    @test fitted.means[:, order] ≈ centres atol = 0.12
    @test fitted.covariances[:, :, order] ≈ stack(covariances) atol = 0.12
end

@testset "the error budget of a Gaussian" begin
    reference = Mixture(CENTRE, SPREAD^2 * Matrix(I, 2, 2))
    model, data = Model(reference), cloud(1, 2000)
    function energy(time)
        variance = 1 + exp(-2time) * (SPREAD^2 - 1)
        return 4exp(-2time) * sum(abs2, CENTRE) + 8(variance - 1)^2 / variance
    end
    times = [3, 2, 1, 0.5, 0.1]
    budget = error_budget(model, data, times; reference)
    @test budget.basis == :reference
    @test budget.energies ≈ energy.(times) rtol = 0.05
    @test budget.steps_term ≈ -dot(diff(times), diff(energy.(times))) / 2 rtol = 0.05
    @test budget.score_term ≈ 0 atol = 1e-6
    @test budget.total ≈ budget.start_term + budget.steps_term atol = 1e-6
    @test error_budget(model, data, times).total == Inf
    function off_by_one!(relative, times, points, conditions)
        relative .= 2 .* (gaussian_score!(relative, times, points, conditions) .+ points) .+ [1, 0]
    end
    shifted = error_budget(model, data, times; reference = off_by_one!)
    @test shifted.score_term ≈ (3 - 0.1) / 2 rtol = 0.01

    plain = error_budget(model, data, times; reference = gaussian_score!, reference_form = :score)
    @test plain.score_term ≈ 0 atol = 1e-6
    energies(seed, draws) = error_budget(model, data[:, 1:10], times; seed, draws).energies
    @test energies(1, 10) == energies(1, 10) != energies(2, 10) != energies(2, 20)

    grid = energy_grid(model, data, 8)
    @test (length(grid), grid[1], grid[end]) == (9, SBDM.options(model).horizon, 0)
    steps_term(times) = error_budget(model, data, times).steps_term
    @test steps_term(grid) < steps_term(range(grid[1], 0, 9)) / 2

    planned = plan_grid(model, data, 0.5; reference)
    @test length(planned.times) == planned.steps + 1
    @test 0.4 < planned.total <= 0.5
    @test error_budget(model, data, planned.times; reference).total ≈ planned.total rtol = 0.1
    @test planned.sampling.scheme == :exponential
    @test means(sample(model, 2000; planned.sampling..., seed = 1)) ≈ CENTRE atol = 0.15
    @test status_of(() -> plan_grid(model, data, 0.5)) == :not_converged
    assumed = plan_grid(model, data, 0.5; score_error = 0.01)
    @test assumed.basis == :given_error
    @test assumed.score_term ≈ 0.01 * (assumed.horizon - assumed.end_time) / 2 rtol = 0.01
    partial = plan_grid(model, data, 0.5; partial = true)
    @test partial.total == Inf && 0.4 < partial.known_total <= 0.5
    @test status_of(() -> plan_grid(model, data, 0.5; reference, max_steps = 2)) == :infeasible
end

@testset "the seed and the limits of a mixture's fit" begin
    data, iterations = normal(1, 2, 300), Ref(0)
    function fitted(seed, max_iterations, tolerance)
        iterations[], progress = 0, _ -> iterations[] += 1
        mixture = fit_mixture(data; components = 3, seed, max_iterations, tolerance, progress)
        return parameters(mixture).means, iterations[]
    end
    @test fitted(1, 5, 1e-12) == fitted(1, 5, 1e-12) != fitted(2, 5, 1e-12)
    @test last(fitted(1, 20, 1.0)) < last(fitted(1, 10, 1e-12)) < last(fitted(1, 20, 1e-12))
end
