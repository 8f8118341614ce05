@testset "forms of points and seeds" begin
    model, z = exact_model(), rand(Xoshiro(1), -2:2, 2, 9)
    expected = log_density(model, float(z))
    for form in (z, Matrix{Float64}(z')', (a = z[1, :], b = z[2, :]))
        @test log_density(model, form) ≈ expected
    end
    @test log_density(model, z[:, 1]) ≈ expected[1] rtol = 1e-3
    @test sample(Xoshiro(1), model, 3) == sample(model, 3; rng = Xoshiro(1))
    @test sample(model, 3; seed = nothing, rng = Xoshiro(1)) == sample(Xoshiro(1), model, 3)
    @test sample(model, 3; seed = nothing) != sample(model, 3; seed = nothing)
    @test_throws "not both" sample(model, 3; seed = 1, rng = Xoshiro(1))
    @test_throws "`stack` the points" log_density(model, collect(eachcol(z)))
    @test repr(Model()) == "Model(not fitted)"
    column = Column(2, :integer; lower = 0, gaps = true)
    @test eval(Meta.parse(repr(column))) == column
    @test SBDM.options(Model(columns = column)).columns == [column]
end

@testset "messages have Julia's axes, counting and names" begin
    bad, good = cloud(1, 9), cloud(1, 9)
    bad[2, 7] = NaN
    @test_throws "at [2, 7]; values must be finite, unless the coordinate is" fit!(Model(), bad)
    @test_throws "at b[7]" fit!(Model(), (a = bad[1, :], b = bad[2, :]))
    @test_throws "negative at point 9: -1" fit!(Model(), good; weights = 7:-1:-1)
    @test_throws "coordinate 3 is declared" fit!(Model(columns = [Column(3)]), good)
    @test_throws "columns declares coordinate 2 twice" Model(columns = [Column(2), Column(2)])
    @test_throws "2 coordinates, but domains has 1" fit!(Model(domains = [Domain()]), good)
    @test_throws "has 1 coordinate, but needs 2" log_density(exact_model(), ones(1, 3))
    @test_throws "times[3] is 2" sample(exact_model(), 1; times = [3, 1, 2, 0])
    @test_throws "with fit_imputer!" impute(exact_model(), bad)
    @test_throws "covariance 2 is not positive" Mixture(zeros(1, 2), [1 -1])
end

@testset "options and the version" begin
    @test SBDM.configure(C.dfm_transport_options_t, (;)).seed == C.SBDM_SEED_NEXT
    @test SBDM.configure(C.sbdm_training_options_t, (;)).validation_share == 0.1
    @test SBDM.configure(C.sinkhorn_options_t, (; tolerance = 0.1)).source_penalty == Inf
    @test_throws "no option `colour`" Model(colour = 1)
    @test_throws "no option `domain_count`" Model(domain_count = 5)
    @test_throws ":noisy is not one of" Model(form = :noisy)
    @test status_of(() -> Context(threads = -1)) == :invalid_argument
    context = Context(threads = 2, isa = :portable)
    @test SBDM.options(context) == (threads = 2, isa = :portable)
    @test repr(context) == "Context(2 threads, portable)"
    @test !isempty(SBDM.blas_name())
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

@testset "a failure says where it lies" begin
    bad = cloud(1, 9)
    bad[2, 7] = Inf
    (; argument, point, coordinate, errno) = thrown(() -> fit!(Model(), bad))
    @test (argument, point, coordinate, errno) == (:data, 7, 2, nothing)
    @test thrown(() -> SBDM.load(tempname())).errno == Libc.ENOENT
    @test_throws "problem 2: " solve_many([cloud(1, 9), bad], [cloud(1, 9), cloud(1, 9)], 1)
    lopsided = [0.0 1; 2 0]
    @test_throws r"1 at \(1, 2\)" align_costs!(Sinkhorn(), lopsided, lopsided, 1)
end
