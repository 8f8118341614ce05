@testset "a handle outlives its context" begin
    context, expected = Context(threads = 2), sample(exact_model(), 5; seed = 1)
    model = exact_model(; context)
    finalize(context)
    close(context)
    @test_throws "context is closed" sample(model, 5; context)
    @test sample(model, 5; seed = 1) == expected
end

@testset "a context outlives its handles" begin
    context = Context(threads = 2)
    model, plan, solver = Model(; context), Plan(; context), Sinkhorn(; context)
    for handle in (model, plan, solver)
        close(handle)
        finalize(handle.resource)
        @test !isopen(handle)
    end
    @test_throws "Model is closed" sample(model, 5; context)
    @test_throws "Plan is closed" report(plan; context)
    @test_throws "Sinkhorn is closed" report(solver; context)
    @test sample(exact_model(; context), 5; seed = 1, context) ==
          sample(exact_model(), 5; seed = 1)
end

@testset "collections during a call take nothing that it needs" begin
    model = let score! = Ref{Any}(gaussian_score!)
        Model(2; form = :score, condition_columns = 2) do arrays...
            GC.gc()
            score![](arrays...)
        end
    end
    GC.gc()
    draw(model) = sample(model, 50; seed = 1, times = (3, 1, 0), condition = cloud(1, 50))
    @test draw(model) == draw(exact_model(condition_columns = 2))
end
