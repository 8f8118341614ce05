@testset "a posterior has its closed form" begin
    theta = normal(1, 3000)
    outputs = theta + normal(2, 3000)
    prior(point) = -point[1]^2 / 2
    posterior = Posterior(; prior, route = :likelihood, network = SMALL)
    fit!(posterior, theta, outputs; steps = 20)
    @test report(posterior).reason == :asked
    @test repr(posterior) == "Posterior(3000 simulations, by the likelihood)"
    log_evidence = zeros(1)
    draws = sample(posterior, 2000, 1.0; log_evidence, seed = 1)
    @test means(draws) ≈ [0.5] atol = 0.1
    @test only(log_evidence) ≈ -0.25 - log(4π) / 2 atol = 0.1
    @test sample(deepcopy(posterior), 2000, 1.0; seed = 1) == draws
    @test means(sample(posterior, 2000, ones(4); trials = 4, seed = 1)) ≈ [0.8] atol = 0.1
    @test log_density(posterior, 0.5, 1.0; log_evidence = fill!(log_evidence, 0), seed = 1) ≈
          -log(π) / 2 atol = 0.1
    @test only(log_evidence) ≈ -0.25 - log(4π) / 2 atol = 0.1
    pair = sample(posterior, 50, [1.0, 2.0]; particles = 200, seed = 1)
    @test sample(posterior, 50, 2.0; particles = 200, seed = 1, first_sample = 51) ==
          pair[:, 51:end]
    proposed = sample(posterior, 2000, 1.0; proposal = true, seed = 1)
    @test only(covariance(proposed)) > 1.2only(covariance(draws))
    @test_throws "no parameter explains observation 2:" sample(posterior, 5, [1.0, 50.0]; seed = 1)
    @test all(isfinite, sample(posterior, 5, [1.0, 50.0]; accept_outliers = true, seed = 1))
    @test calibration(posterior, [-1, 1], [-2, 2]; seed = 1).coverage_50 == 1
    mktempdir() do folder
        SBDM.save(joinpath(folder, "posterior"), posterior)
        @test_throws "prior" SBDM.load(joinpath(folder, "posterior"))
        loaded = SBDM.load(joinpath(folder, "posterior"); prior)
        GC.gc()
        @test sample(loaded, 2000, 1.0; seed = 1) == draws
    end
end

@testset "tempering integrates a potential" begin
    potential(point) = abs(point[1] - 2)
    found = tempering(potential, 5normal(1, 100), 2000; seed = 1)
    @test means(found.draws) ≈ [2] atol = 0.15
    @test found.log_evidence ≈ log(2) atol = 0.1
    # Only the part of the target that the reference covers counts.
    reference(point) = 2 <= point[1] <= 12 ? log(10) : Inf
    half = tempering(potential, 2 .+ 10rand(Xoshiro(1), 2000), 2000; reference, seed = 1)
    @test half.log_evidence ≈ 0 atol = 0.1
end

@testset "a posterior reads tables by name, and reports on its diffusion" begin
    theta, noise = normal(1, 300), normal(2, 2, 300)
    outputs = (near = theta + 0.1noise[1, :], far = noise[2, :] .+ 9)
    outputs.near[1:3] .= NaN
    posterior = Posterior(route = :diffusion, network = SMALL)
    @test status_of(() -> quality(posterior)) == :not_ready
    @test status_of(() -> sample(posterior, 5, 1.0)) == :not_ready
    fit!(posterior, (; theta), outputs; prior_points = 250, steps = 10)
    @test (report(posterior).simulations, report(posterior).failed) == (300, 3)
    @test [heading.name for heading in headings(posterior)] == [:theta, :near, :far]
    @test sample(posterior, 5, (far = [9.0], near = [1.0]); seed = 1) ==
          sample(posterior, 5, [1.0, 9]; seed = 1)
    @test loss_curve(posterior)[1, end] == training_report(posterior).steps == 10
    @test quality(posterior).worst_distance == column_report(posterior, 1).distance
    @test isempty(rules(posterior))
    @test last(headings(set_headings!(posterior, [:a, :b, :c]))).name == :c
    close(posterior)
    @test_throws "Posterior is closed" headings(posterior)
end
