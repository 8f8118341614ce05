@testset "a posterior has its closed form" begin
    theta = normal(1, 3000)
    outputs = theta + normal(2, 3000)
    posterior = Posterior(prior = point -> -point[1]^2 / 2, route = :likelihood, network = SMALL)
    fit!(posterior, theta, outputs; steps = 20)
    @test report(posterior).reason == :asked
    @test repr(posterior) == "Posterior(3000 simulations, by the likelihood)"
    log_evidence = zeros(1)
    draws = sample(posterior, 2000, 1.0; log_evidence, seed = 1)
    @test means(draws) ≈ [0.5] atol = 0.1
    @test only(log_evidence) ≈ -0.25 - log(4π) / 2 atol = 0.1
    @test sample(deepcopy(posterior), 2000, 1.0; seed = 1) == draws
    @test means(sample(posterior, 2000, ones(4); trials = 4, seed = 1)) ≈ [0.8] atol = 0.1
    @test log_density(posterior, 0.5, 1.0; seed = 1) ≈ -log(π) / 2 atol = 0.1
    @test calibration(posterior, [-1, 1], [-2, 2]; seed = 1).coverage_50 == 1
    mktempdir() do folder
        SBDM.save(joinpath(folder, "posterior"), posterior)
        @test_throws "prior" SBDM.load(joinpath(folder, "posterior"))
    end
end

@testset "tempering integrates a potential" begin
    found = tempering(point -> abs(point[1] - 2), 5normal(1, 100), 2000; seed = 1)
    @test means(found.draws) ≈ [2] atol = 0.15
    @test found.log_evidence ≈ log(2) atol = 0.1
end
