function gaussian_log_density(points)
    return -vec(sum(abs2, points .- CENTRE; dims = 1)) / 2SPREAD^2 .- log(2π * SPREAD^2)
end

@testset "an exact score gives its law" begin
    model = exact_model()
    samples = sample(model, 8000)
    @test means(samples) ≈ CENTRE atol = 0.03
    @test covariance(samples) ≈ SPREAD^2 * I atol = 0.025
    points, standard_error = cloud(1, 5), fill(NaN, 5)
    @test log_density(model, points; standard_error) ≈ gaussian_log_density(points) atol = 0.02
    @test iszero(standard_error)

    conditional = exact_model(condition_columns = 2)
    @test means(sample(conditional, 4000; condition = [3.0; 4.0;;])) ≈ [3, 4] atol = 0.05
end

@testset "sampling options" begin
    model = exact_model()
    samples = sample(model, 10; seed = 7, steps = 8)
    @test sample(model, 10; seed = 7, steps = 8, first_sample = 1) == samples
    @test sample(model, 4; seed = 7, steps = 8, first_sample = 7) == samples[:, 7:10]
    @test sample(model, 10; seed = 8, steps = 8) != samples
    @test sample(model, 10; seed = 7, steps = 8, keep = :path)[:, 9, :] == samples
    @test sample(model, 3; seed = 7, keep = :path)[:, 65, :] == sample(model, 3; seed = 7)
    @test size(sample(model, 3; times = 4:-1:0, keep = :path)) == (2, 5, 3)
    @test status_of(() -> sample(model, 3; times = ())) == :invalid_argument
    @test sample(model, 3; seed = 1, times = 4:-1:0) ≈
          sample(exact_model(horizon = 4), 3; seed = 1, steps = 4, grid = :uniform)
    flow = (; scheme = :second_order_ode, times = 4:-0.5:0)
    path = sample(model, 3; seed = 7, keep = :path, flow...)
    @test sample(model, 3; start = path[:, 1, :], flow...) ≈ path[:, end, :] rtol = 1e-4
    @test_throws "starts at 1" sample(model, 1; first_sample = 0)
    @test_throws "not both" sample(model, 1; steps = 9, times = (1, 0))

    bounded = exact_model(domains = [Domain(integer = true), Domain(upper = -2)])
    @test sample(bounded, 10; seed = 7, steps = 8) ==
          [round.(samples[1:1, :]); min.(samples[2:2, :], -2)]
end

@testset "a fit in $T" for T in (Float32, Float64)
    model = fit!(Model(network = SMALL), T.(cloud(2, 4000)); steps = 30, validation_share = 0.25)
    record = training_report(model)
    @test (record.stop, record.steps) == (:steps, 30)
    @test startswith(repr(model), "Model(2 coordinates, 30 steps, ")
    @test record.validation_rows ≈ 1000 rtol = 0.1
    @test loss_curve(model)[:, 1] == [0, record.first_loss, record.first_loss]
    @test means(sample(T, model, 4000; steps = 16)) ≈ CENTRE atol = 0.08
    points = cloud(3, 5)
    @test log_density(model, points) ≈ gaussian_log_density(points) atol = 0.5
end

@testset "a conditional fit" begin
    condition = normal(4, 2000)
    model = fit!(Model(network = SMALL), 3condition + 0.1normal(5, 2000); condition, steps = 30)
    @test only(means(sample(model, 500; condition = [1.0], steps = 16))) ≈ 3 atol = 0.05
end

@testset "failures carry the status and the cause" begin
    @test status_of(() -> training_report(Model())) == :not_ready
    @test status_of(() -> sample(Model(), 3)) == :not_ready
    failure = thrown(() -> fit!(Model(), cloud(1, 50); batch_rows = -1))
    @test failure.status == :invalid_argument
    @test occursin("batch_rows", sprint(showerror, failure))
end

@testset "the seed, the clock and patience steer a fit" begin
    data = cloud(1, 100)
    fitted(; options...) = fit!(Model(network = SMALL), data; options...)
    curve(seed) = loss_curve(fitted(; steps = 3, seed))
    @test curve(1) == curve(1) != curve(2)
    @test training_report(fitted(steps = 10^9, seconds = 0.01, patience = 1)).stop == :seconds
    impatient = training_report(fitted(steps = 4000, patience = 0.01, batch_rows = 16))
    @test impatient.stop == :no_improvement && impatient.steps < 4000
end

@testset "uniform times lie between the last time and the horizon" begin
    seen = Float64[]
    approximator = Approximator(
        (_, batch) -> fill!(batch.outputs, 0);
        train_step! = (_, batch) -> (append!(seen, batch.times); 1.0),
    )
    model = Model(; approximator, time_draw = :uniform, last_time = 1, horizon = 3)
    fit!(model, cloud(1, 100); steps = 8)
    times = sort(log1p.(exp.(8seen)) / 2) # an approximator sees a quarter of the log noise level
    @test maximum(abs, times - range(1, 3, length(times))) < 0.12
end

@testset "random probes of the divergence" begin
    mixture = Mixture(zeros(6), covariance(normal(1, 6, 12)))
    model, points, standard_error = Model(mixture), normal(2, 6, 8), zeros(8)
    exact = log_density(mixture, points)
    probed = log_density(model, points; probes = 4, seed = 1, standard_error)
    @test all(>(0), standard_error)
    @test norm(probed - exact) < 3norm(standard_error)
    @test log_density(model, points[:, 5:8]; probes = 4, seed = 1, first_sample = 5) ≈
          probed[5:8] atol = 0.05
    error_at(tolerance) = norm(log_density(model, points; tolerance) - exact)
    @test error_at(1e-6) < error_at(0.1)
end
