@testset "progress reports and cancels" begin
    model, steps = Model(network = SMALL), Int[]
    function progress(state)
        state.stage == :training && push!(steps, state.done)
        return length(steps) == 5 && :cancel # and `false` until then
    end
    @test status_of(() -> fit!(model, cloud(1, 200); steps = 100, progress)) == :cancelled
    @test training_report(model).stop == :cancelled
    fit!(model, cloud(1, 200); steps = 10)
    @test steps == 1:5 # the second fit has no progress function
end

@testset "exceptions come back as they were thrown" begin
    failure, failing = DomainError(1), Ref(true)
    model = Model(2; form = :score) do arrays...
        failing[] ? throw(failure) : gaussian_score!(arrays...)
    end
    @test thrown(() -> sample(model, 5)) === failure
    failing[] = false
    @test thrown(() -> sample(model, 5; progress = _ -> throw(failure))) === failure
    @test sample(model, 5; seed = 1) == sample(exact_model(), 5; seed = 1)
end

@testset "a callback cannot disturb its own call" begin
    model, context, other = exact_model(), Context(threads = 1), Context(threads = 1)
    for disturb in (
        _ -> sample(model, 1; context),
        _ -> close(context),
        _ -> close(model),
        _ -> fit!(model, cloud(1, 50); context = other),
    )
        @test_throws ConcurrencyViolationError sample(model, 5; context, progress = disturb)
    end
    nested = Ref{Any}()
    progress = _ -> nested[] = sample(model, 5; seed = 1, context = other)
    samples = sample(model, 5; seed = 1, context, progress)
    @test nested[] == samples
end

@testset "an approximator stays on its task and thread" begin
    places, context = Set(), Context(threads = 2)
    model = Model(2; form = :score) do arrays...
        yield()
        push!(places, (current_task(), Threads.threadid()))
        gaussian_score!(arrays...)
    end
    task = Threads.@spawn sample(model, 5000; steps = 8, context)
    wait(task)
    @test first(only(places)) === task
end

@testset "tasks with $name" for (name, choose) in (
    "the default context" => default_context, "a context each" => () -> Context(threads = 1),
)
    model = Model((arrays...) -> (yield(); gaussian_score!(arrays...)), 2; form = :score)
    tasks = [Threads.@spawn sample(model, 200; seed, context = choose()) for seed in 1:8]
    @test fetch.(tasks) == [sample(exact_model(), 200; seed) for seed in 1:8]
end
