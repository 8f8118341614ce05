"Plain gradient descent on `matrix * [input; time; 1]`. It logs the slots that are called."
function linear_learner(called = Set{Symbol}())
    features(batch) = [batch.inputs; batch.times'; ones(Float32, 1, length(batch.times))]
    evaluate!(matrix, batch) = batch.outputs .= matrix * features(batch)
    function train_step!(matrix, batch)
        errors = matrix * features(batch) - batch.targets
        weighted = something(batch.weights, 1) .* errors
        matrix .-= 0.2 * (1 - batch.budget_spent) * weighted * features(batch)' / size(errors, 2)
        return dot(weighted, errors) / length(errors)
    end
    function input_gradient!(matrix, batch)
        push!(called, :input_gradient)
        evaluate!(matrix, batch)
        batch.input_gradients .= matrix[:, 1:end-2]' * batch.cotangents
    end
    return Approximator(
        evaluate!;
        create = shape -> zeros(Float32, shape.outputs, shape.inputs + 2), train_step!,
        input_gradient!, save = matrix -> collect(reinterpret(UInt8, vec(matrix))),
        load! = (matrix, bytes) -> copyto!(matrix, reinterpret(Float32, bytes)),
    )
end

@testset "a Julia approximator learns a score" begin
    called, time, points = Set{Symbol}(), 0.5, cloud(2, 5)
    options = (; form = :score, scaling = :none, training_times = [time])
    model = Model(; approximator = linear_learner(called), options...)
    fit!(model, cloud(1, 4000); steps = 400)
    GC.gc()
    learned = score(model, points; time)
    @test learned ≈ gaussian_score!(zero(points), time, points, nothing) rtol = 0.15

    loaded = SBDM.load(SBDM.to_bytes(model); approximator = linear_learner())
    @test score(loaded, points; time) == score(deepcopy(model), points; time) == learned
    @test status_of(() -> SBDM.load(SBDM.to_bytes(model))) == :invalid_argument
    resume!(loaded, cloud(3, 4000); steps = 1)
    @test score(loaded, points; time) ≈ learned rtol = 0.15
end

@testset "an approximator's gradient gives the divergence" begin
    calls, points = Ref(0), cloud(1, 5)
    evaluate!(_, batch) = gaussian_score!(batch.outputs, batch.times, batch.inputs, nothing)
    function input_gradient!(state, batch)
        calls[] += 1
        evaluate!(state, batch)
        batch.input_gradients .= .-batch.cotangents ./ (1 .+ exp.(-2batch.times') * (SPREAD^2 - 1))
    end
    model = Model(Approximator(evaluate!; input_gradient!), 2; form = :score)
    @test log_density(model, points) ≈ log_density(exact_model(), points) atol = 0.02
    @test calls[] > 0
end

@testset "a Julia approximator in a plan, and its failures" begin
    source = normal(1, 2, 300)
    plan = Plan(approximator = linear_learner(), sigma = 0.5, both_directions = true)
    fit!(plan, source, cloud(2, 300); steps = 30)
    GC.gc()
    moved = transport(plan, source; steps = 16, seed = 1)
    @test means(moved) ≈ CENTRE atol = 0.2
    @test means(transport(plan, moved; times = (1, 0), steps = 16, seed = 1)) ≈ [0, 0] atol = 0.3
    @test transport(deepcopy(plan), source; steps = 16, seed = 1) == moved

    silent!(_, batch) = fill!(batch.outputs, 0)
    broken = Approximator(silent!; train_step! = (_, _) -> sqrt(-1.0))
    @test_throws DomainError fit!(Model(approximator = broken), source; steps = 2)
    @test_throws "both `save` and `load!`" Approximator(silent!; save = identity)
end

@testset "a network alone" begin
    fresh() = Network(2, 3; conditions = 1, batch_rows = 64, SMALL...)
    network, random = fresh(), Xoshiro(1)
    truth(times, inputs, conditions) = [inputs[1:1, :] - 2inputs[2:2, :]; times'; conditions']
    draw(count) = (rand(random, count), randn(random, 2, count), randn(random, count))
    times, inputs, conditions = draw(64)
    targets = truth(times, inputs, conditions)

    # The last layer starts at zero, so the first loss is that of the targets.
    for weights in (nothing, rand(random, 64), rand(random, 3, 64))
        loss = train_step!(fresh(), times, inputs, targets; conditions, weights, budget_spent = 0)
        scale = weights isa Vector ? weights' : something(weights, 1)
        @test loss ≈ sum(scale .* targets .^ 2) / length(targets) rtol = 0.01
    end
    for step in 1:400
        t, x, c = draw(64)
        train_step!(network, t, x, truth(t, x, c); conditions = c, budget_spent = step / 400)
    end
    outputs = network(times, inputs; conditions)
    @test outputs ≈ targets rtol = 0.2

    cotangents = randn(random, 3, 64)
    paired(shift) = sum(cotangents .* network(times, inputs .+ shift; conditions); dims = 1)
    differences = [paired([0.01, 0]) - paired([-0.01, 0]); paired([0, 0.01]) - paired([0, -0.01])]
    found = input_gradient(network, times, inputs, cotangents; conditions)
    @test found ≈ differences / 0.02 rtol = 0.01

    bytes = SBDM.to_bytes(network)
    @test SBDM.load!(fresh(), bytes)(times, inputs; conditions) == outputs
    @test_throws "does not fit" SBDM.load!(fresh(), bytes[1:end-4])
    @test_throws "conditions has size" network(times, inputs)
    @test_throws "inputs has size" network(times[2:end], inputs; conditions)
    @test repr(network) == "Network(2 inputs, 3 outputs)"
    close(network)
    @test_throws "Network is closed" network(times, inputs; conditions)
end

@testset "the built-in network, wrapped with its abilities, fits as itself" begin
    context, mismatches, repeats = Context(threads = 1), Float64[], Ref(0)
    function evaluate!(network, batch)
        (; times, inputs, conditions, rough) = batch
        batch.outputs .= network(times, inputs; conditions, rough, context)
    end
    function input_gradient!(network, batch)
        (; times, inputs, conditions, cotangents) = batch
        repeats[] += batch.same_inputs
        evaluate!(network, batch)
        batch.input_gradients .=
            input_gradient(network, times, inputs, cotangents; conditions, context)
    end
    function step!(network, batch)
        (; times, inputs, conditions, targets, weights, budget_spent, rough, row_loss) = batch
        # Before its first step, the network evaluates the weights that it trains.
        is_first = !isnothing(row_loss) && isempty(mismatches)
        expected = is_first ? row_loss(network(times, inputs; conditions, context)).loss : NaN
        loss = train_step!(
            network, times, inputs, targets; conditions, weights, budget_spent, rough, row_loss,
            context,
        )
        is_first && push!(mismatches, loss / expected - 1)
        return loss
    end
    approximator = Approximator(
        evaluate!;
        create = shape -> Network(shape; SMALL..., context), train_step! = step!, input_gradient!,
        save = network -> SBDM.to_bytes(network; context),
        load! = (network, bytes) -> SBDM.load!(network, bytes; context),
        any_shape = true, row_loss = true, same_inputs = true, second_order = true,
    )
    codes, columns = rand(Xoshiro(1), 0:2, 2, 300), [Column(1, :category), Column(2, :category)]
    data = [codes; cloud(1, 300) + codes]
    wrapped = fit!(Model(; approximator, columns), data; steps = 10, seed = 3)
    built_in = fit!(Model(; network = SMALL, columns), data; steps = 10, seed = 3)
    @test sample(wrapped, 20; seed = 1) == sample(built_in, 20; seed = 1)
    @test log_density(wrapped, data[:, 1:2]) ≈ log_density(built_in, data[:, 1:2]) rtol = 1e-4
    @test only(mismatches) ≈ 0 atol = 0.01
    @test repeats[] > 0
end

@testset "a network's options" begin
    times, inputs, targets = zeros(8), normal(1, 2, 8), normal(2, 1, 8)
    function trained(steps, changes)
        options = merge(Dict{Symbol,Any}(pairs(SMALL)), Dict(:optimizer => :adamw), Dict(changes))
        network = Network(2, 1; options...)
        for _ in 1:steps
            train_step!(network, times, inputs, targets; budget_spent = 0.5)
        end
        return network(times, inputs)
    end
    # The first step of Adam has the size of the rate, and starts from an output of zero.
    @test trained(1, :learning_rate => 2e-5) ≈ 2trained(1, :learning_rate => 1e-5) rtol = 0.01
    plain = trained(20, :seed => 0)
    @test norm(trained(20, :weight_decay => 50)) < norm(plain)
    latest, averaged = trained(20, :averaging => 0), trained(20, :averaging => 1)
    @test norm(latest - targets) < norm(averaged - targets)
    for change in Pair{Symbol,Any}[:activation=>:silu, :optimizer=>:soap, :seed=>1]
        @test trained(20, change) != plain
    end
end
