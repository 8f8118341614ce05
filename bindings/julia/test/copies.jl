@testset "$duplicate" for duplicate in (deepcopy, round_trip)
    data, source = cloud(1, 300), normal(2, 2, 300)

    @testset "a model's copy outlasts a refit and a close" begin
        model = fit!(Model(network = SMALL), data; steps = 20)
        expected, best = sample(model, 9; seed = 1), duplicate(model)
        fit!(model, data .+ 5; steps = 20)
        @test sample(best, 9; seed = 1) == expected != sample(model, 9; seed = 1)
        close(model)
        @test sample(best, 9; seed = 1) == expected
        @test_throws "Model is closed" duplicate(model)
    end

    @testset "so does a plan's, inside another object" begin
        plan = fit!(Plan(network = SMALL), source, data; steps = 20)
        expected, held = transport(plan, source; seed = 1), duplicate((; plans = [plan], tag = 7))
        close(plan)
        @test transport(only(held.plans), source; seed = 1) == expected
        @test held.tag == 7
    end

    @testset "a model keeps its Julia function" begin
        model = duplicate(exact_model())
        GC.gc()
        @test sample(model, 9; seed = 1) == sample(exact_model(), 9; seed = 1)
    end

    @testset "what cannot be copied says so" begin
        @test status_of(() -> duplicate(Model())) == :not_ready
        @test status_of(() -> duplicate(Plan())) == :not_ready
        @test_throws "Sinkhorn cannot be copied" duplicate(solve!(Sinkhorn(), source, data, 1))
        @test_throws "Context cannot be copied" duplicate([Context(threads = 1)])
    end
end

@testset "deepcopy keeps two references to one model as one" begin
    model = exact_model()
    first_copy, second_copy = deepcopy([model, model])
    @test first_copy === second_copy !== model
end
