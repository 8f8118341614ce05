@testset "Langevin chains" begin
    function potential!(values, gradients, points)
        gradients .= (points .- CENTRE) / SPREAD^2
        values .= vec(sum(abs2, points .- CENTRE; dims = 1)) / 2SPREAD^2
    end
    run = langevin(potential!, normal(1, 2, 20), 400; warm_up = 200, seed = 1)
    @test size(run.draws) == (2, 400, 20)
    @test means(reshape(run.draws, 2, :)) ≈ CENTRE atol = 0.05
    @test covariance(reshape(run.draws, 2, :)) ≈ SPREAD^2 * I atol = 0.04
    @test run.acceptance ≈ 0.574 atol = 0.1
    @test run.r_hat < 1.05
    starts = normal(2, 2, 3)
    still = langevin(potential!, starts, 2; warm_up = 0, step_size = 1e-12, seed = 1)
    @test still.draws[:, 2, :] ≈ starts atol = 1e-4
    chains(starts, count, thinning, first_sample) = langevin(
        potential!, starts, count; warm_up = 0, step_size = 0.1, seed = 1, thinning, first_sample,
    ).draws
    @test chains(starts[:, 2:3], 2, 3, 2) == chains(starts, 6, 1, 1)[:, [3, 6], 2:3]
    # Without the test, a step of h widens the variance by 1 / (1 − h / 2 variance).
    biased = langevin(potential!, starts, 2000; unadjusted = true, step_size = SPREAD^2, seed = 1)
    @test covariance(reshape(biased.draws, 2, :)) ≈ 2SPREAD^2 * I atol = 0.05
    @test langevin(potential!, normal(1, 2, 20), 100; acceptance = 0.9, seed = 1).acceptance ≈
          0.9 atol = 0.05
    centred!(values, gradients, points, chains) = potential!(values, gradients, points .- chains')
    own = langevin(centred!, CENTRE .+ (1:1500)', 1; indexed = true, warm_up = 60, seed = 1)
    @test means(own.draws[:, 1, :] .- (1:1500)') ≈ CENTRE atol = 0.1
    @test_throws DomainError langevin((_...) -> sqrt(-1.0), starts, 2)
end

@testset "samplers over a Julia field" begin
    @test time_grid(4; horizon = 2, last_time = 0.01, grid = :uniform) ≈ 2:-0.5:0
    function relative_score!(values, time, points)
        values .= 2 .* (gaussian_score!(values, time, points, nothing) .+ points)
    end
    steps = score_steps(time_grid(64; horizon = 5, last_time = 1e-3))
    samples = run_sampler(relative_score!, steps, 2, 4000; seed = 1)
    @test means(samples) ≈ CENTRE atol = 0.05
    @test covariance(samples) ≈ SPREAD^2 * I atol = 0.04
    @test run_sampler(relative_score!, steps, 2, 3; seed = 1, first_sample = 5) ≈ samples[:, 5:7]
    euler = only(score_steps([1, 0.75]; scheme = :euler_maruyama))
    @test collect(euler) ≈ [1, 0.75, 0.25, 0, sqrt(0.5)]

    @test collect(only(drift_steps([1, 5], 3))) ≈ [1, 1, 4, 0, 6]
    clock!(values, time, _) = fill!(values, time)
    paths = run_sampler(clock!, drift_steps(0:3, 0), [10, 20]; keep = :path)
    @test paths == reshape([10, 10, 11, 13, 20, 20, 21, 23], 1, 4, 2)
    own = [(; noise = 0, time = 3, state = 2, field = 1, previous_field = 0)]
    @test run_sampler(clock!, own, [10, 20]) == [23 43]
    own_index!(values, _, _, samples) = values .= samples'
    @test run_sampler(own_index!, own, zeros(3000); indexed = true) == (1:3000)'
    @test_throws DomainError run_sampler((_...) -> sqrt(-1.0), own, 1, 1)
end

@testset "reference processes" begin
    start, finish = repeat(CENTRE, 1, 8000), repeat([3, 4], 1, 8000)
    paths = simulate_ou(start, [0, 0.2, 1]; keep = :path, seed = 1)
    @test paths[:, 1, :] == start
    @test means(paths[:, 3, :]) ≈ CENTRE / ℯ atol = 0.05
    @test covariance(paths[:, 3, :]) ≈ (1 - exp(-2)) * I atol = 0.07
    @test simulate_ou(start, [0, 0.2, 1]; seed = 1) == paths[:, 3, :]
    @test simulate_ou(start[:, 5:7], [0, 0.2, 1]; seed = 1, first_sample = 5) == paths[:, 3, 5:7]
    euler = simulate_ou(start, [0, 1]; transition = :euler_maruyama, seed = 1)
    @test means(euler) ≈ [0, 0] atol = 0.07

    bridges = simulate_bridge(start, finish, 2, [0, 0.25, 1]; keep = :path, seed = 1)
    (; points, drifts) = interpolant(start, finish, 2, 0.25; seed = 1)
    for between in (bridges[:, 2, :], points)
        @test means(between) ≈ 0.75CENTRE + 0.25 * [3, 4] atol = 0.05
        @test covariance(between) ≈ 0.75I atol = 0.07
    end
    @test bridges[:, 3, :] ≈ finish
    @test drifts ≈ (finish - points) / 0.75
    ends = interpolant([1, 2], [5, 6], 2, [0, 1]; drifts = false)
    @test ends == (points = [1 6], drifts = nothing)
end

@testset "noise" begin
    noise = normal_noise(2, 8000; seed = 1)
    @test means(noise) ≈ [0, 0] atol = 0.05
    @test covariance(noise) ≈ I atol = 0.07
    @test normal_noise(Float32, 2, 3; seed = 1, first_sample = 5)::Matrix{Float32} ≈ noise[:, 5:7]
    @test normal_noise(2, 3; seed = 1, stream = 1) != noise[:, 1:3]
    @test normal_noise(2, 3; seed = 1, step = 1) != noise[:, 1:3]
    @test normal_noise(2, 3) != normal_noise(2, 3)
    uniform = sort(vec(uniform_noise(2, 4000; seed = 1)))
    @test 0 < uniform[1] && uniform[end] < 1
    @test maximum(abs, uniform - (1:8000) / 8000) < 0.03
end

@testset "distances" begin
    x, y = normal(1, 2, 20), cloud(2, 30)
    total(from, to) = sum(sqrt, costs(squared, from, to))
    expected = 2total(x, y) / (20 * 30) - total(x, x) / (20 * 19) - total(y, y) / (30 * 29)
    @test energy_distance(x, y) ≈ expected rtol = 1e-5
    a, b = normal(3, 20), normal(4, 20)
    @test sliced_wasserstein(a, b) ≈ sqrt(squared(sort(a), sort(b)) / 20) rtol = 1e-5
    @test sliced_wasserstein(x, x .+ CENTRE; directions = 2000) ≈ norm(CENTRE) / √2 rtol = 0.05
    sliced(seed) = sliced_wasserstein(x, y; seed)
    @test sliced(0) == sliced_wasserstein(x, y) != sliced(1)
    @test status_of(() -> energy_distance(x, a)) == :invalid_argument
end
