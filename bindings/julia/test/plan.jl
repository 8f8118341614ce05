@testset "the Gaussian bridge of a translation" begin
    source, sigma = normal(1, 1, 4000), 0.5
    source = (source .- means(source)) ./ sqrt.(covariance(source))
    plan = fit!(Plan(; method = :gaussian, sigma), source, source .+ 3)
    @test report(plan).sigma == sigma
    @test report(plan).has_backward === true
    @test drift(plan, 0.5, [1.5]) ≈ [3] atol = 1e-3
    @test drift(plan, 0.5, [1.5]; direction = :backward) ≈ [-3] atol = 1e-3

    moved = transport(plan, source; seed = 1)
    @test transport(plan, source[:, 5:7]; seed = 1, first_sample = 5) ≈ moved[:, 5:7]
    @test only(covariance(source, moved)) ≈ (sqrt(4 + sigma^4) - sigma^2) / 2 atol = 0.03
    @test transport(plan, source; deterministic = true) ≈ source .+ 3 rtol = 0.01
    @test only(means(transport(plan, moved; times = (1, 0)))) ≈ 0 atol = 0.04

    starts, energy = Float32[-1 0 1], zeros(6)
    paths = transport(plan, starts; times = 0:0.25:1, keep = :path, draws = 2, energy)
    @test paths isa Array{Float32,4} && size(paths) == (1, 5, 2, 3)
    @test paths[1, 1, :, :] ≈ [starts; starts] atol = 1e-6
    @test energy ≈ fill(9, 6) rtol = 0.15
    @test status_of(() -> refine!(plan)) == :unsupported
end

@testset "weights" begin
    target_weights = [1.0, 3.0]
    plan = fit!(Plan(method = :potentials, sigma = 1), normal(2, 200), [-1.0, 1.0]; target_weights)
    @test sum(transport(plan, normal(2, 200); draws = 20, seed = 1)) / 4000 ≈ 0.5 atol = 0.06
    fit!(plan, [-1.0, 1.0], normal(2, 200); source_weights = target_weights)
    @test sum(transport(plan, normal(2, 200); times = (1, 0), draws = 20, seed = 1)) / 4000 ≈
          0.5 atol = 0.06
end

@testset "a learned bridge, refined" begin
    plan = Plan(sigma = 0.5, network = SMALL, sinkhorn = (; tolerance = 1e-4))
    @test status_of(() -> report(plan)) == :not_ready
    fit!(plan, normal(3, 2, 500), cloud(4, 500); steps = 30)
    @test report(plan).coupling_error <= 1e-4
    @test (report(plan).rounds, report(plan).has_backward) == (0, true)
    @test loss_curve(plan)[1, end] == training_report(plan).steps == 30

    @test abs(refine!(plan; steps = 20).target_distance) < 0.1
    @test (report(plan).rounds, report(plan).has_backward) == (1, true)
    @test training_report(plan; direction = :backward).steps == 20
    @test loss_curve(plan; direction = :backward)[1, end] == 20
    @test means(transport(plan, normal(5, 2, 2000); steps = 16)) ≈ CENTRE atol = 0.15
    @test isfinite(refine!(plan; round = :forward_only, steps = 5).source_distance)
end

@testset "kept pairs cross" begin
    source, points = normal(6, 1, 1000), [-1.0 1.0]
    ends = map((false, true)) do keep_pairs
        plan = Plan(; coupling = :paired, keep_pairs, sigma = 0.3, network = SMALL)
        fit!(plan, source, -source; steps = 300)
        @test SBDM.options(plan).keep_pairs === keep_pairs
        means(transport(plan, points; draws = 200, seed = 1)[1, :, :]')
    end
    @test all(ends[1] .* vec(points) .> -0.3) # where paths meet, they forget their starts
    @test ends[2] ≈ -vec(points) atol = 0.1
end
