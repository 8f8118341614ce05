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
    @test_throws "no option `colour`" Model(colour = 1)
    @test repr(Model()) == "Model(not fitted)"
    padded = zeros(4, 10)
    sample!(view(padded, 2:3, :), model; seed = 1)
    @test padded[2:3, :] == sample(model, 10; seed = 1)
end
