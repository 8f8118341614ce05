@testset "forms of points, seeds and messages" begin
    model, z = exact_model(), rand(Xoshiro(1), -2:2, 2, 9)
    expected = log_density(model, float(z))
    for form in (z, Matrix{Float64}(z')', (a = z[1, :], b = z[2, :]))
        @test log_density(model, form) ≈ expected
    end
    @test log_density(model, z[:, 1]) ≈ expected[1] rtol = 1e-3
    @test sample(Xoshiro(1), model, 3) == sample(model, 3; rng = Xoshiro(1))
    bad = float(z)
    bad[2, 7] = NaN
    @test_throws "at [2, 7]" fit!(Model(), bad)
    @test repr(Model()) == "Model(not fitted)"
end

@testset "options and the version" begin
    @test SBDM.configure(C.dfm_transport_options_t, (;)).seed == C.SBDM_SEED_NEXT
    @test SBDM.configure(C.sbdm_training_options_t, (;)).validation_share == 0.1
    @test SBDM.configure(C.sinkhorn_options_t, (; tolerance = 0.1)).source_penalty == Inf
    @test_throws "no option `colour`" Model(colour = 1)
    @test_throws "no option `domain_count`" Model(domain_count = 5)
    @test_throws ":noisy is not one of" Model(form = :noisy)
    @test status_of(() -> Context(threads = -1)) == :invalid_argument
    @test SBDM.version() == pkgversion(SBDM)
end

@testset "arrays are used in place" begin
    model = exact_model()
    for T in (Float32, Float64)
        padded = zeros(T, 4, 10)
        sample!(view(padded, 2:3, :), model; seed = 1)
        @test padded[2:3, :] == sample(T, model, 10; seed = 1)
        @test iszero(padded[[1, 4], :])
    end
    @test sample!(zeros(10, 2)', model; seed = 1) == sample(model, 10; seed = 1)
    for refused in (view(zeros(4, 10), 1:2:3, :), view(zeros(2, 10), :, 10:-1:1), zeros(Int, 2, 10))
        @test_throws "an output must be" sample!(refused, model)
    end

    large, solver, target = normal(1, 100, 10_000), Sinkhorn(), normal(2, 100, 2)
    for source in (large, Matrix(large')')
        solve!(solver, source, target, 100)
        @test (@allocated solve!(solver, source, target, 100)) < sizeof(large) / 10
    end
end
