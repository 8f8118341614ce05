mktempdir() do folder
    path = joinpath(folder, "saved.safetensors")

    @testset "a model comes back with the same bits, and trains on" begin
        model = fit!(Model(network = SMALL), cloud(1, 500); steps = 20)
        SBDM.save(path, model)
        loaded = SBDM.load(Model, path)
        @test sample(loaded, 20; seed = 1) == sample(model, 20; seed = 1)
        @test training_report(loaded) == training_report(model)
        @test training_report(resume!(loaded, cloud(2, 500); steps = 7)).steps == 7
        @test means(sample(loaded, 2000; steps = 16)) ≈ CENTRE atol = 0.15
        @test status_of(() -> SBDM.load(Plan, path)) == :bad_file
    end

    @testset "a model around a function" begin
        SBDM.save(path, exact_model())
        loaded = SBDM.load(Model, path; approximator = gaussian_score!)
        GC.gc()
        @test sample(loaded, 20; seed = 1) == sample(exact_model(), 20; seed = 1)
    end

    @testset "a plan comes back with the same bits" begin
        source = normal(3, 2, 200)
        plan = fit!(Plan(network = SMALL), source, cloud(4, 200); steps = 20)
        SBDM.save(path, plan)
        loaded = SBDM.load(Plan, path)
        @test transport(loaded, source; seed = 1) == transport(plan, source; seed = 1)
        @test transport(loaded, source) != transport(loaded, source)
    end

    @testset "a loaded plan refines as the original does, if its points were saved" begin
        source, target = normal(3, 2, 200), cloud(4, 200)
        plan = fit!(Plan(network = SMALL, save_points = true), source, target; steps = 20)
        SBDM.save(path, plan)
        loaded = SBDM.load(path)
        @test refine!(loaded; steps = 5) == refine!(plan; steps = 5)
        @test report(loaded).rounds == 1
        @test transport(loaded, source; seed = 1) == transport(plan, source; seed = 1)

        SBDM.save(path, fit!(Plan(network = SMALL), source, target; steps = 1))
        @test_throws "save_points" refine!(SBDM.load(path); steps = 5)
    end

    @testset "failures" begin
        @test status_of(() -> SBDM.save(path, Model())) == :not_ready
        @test status_of(() -> SBDM.load(Model, joinpath(folder, "absent"))) == :system_error
    end
end

@testset "a file knows its kind and its options" begin
    columns = [Column(2, :continuous; lower = -9, gaps = true)]
    model = Model(;
        network = SMALL, columns, conditions = [Column(1, :category)], form = :noise,
        training_times = [0.1, 1],
    )
    fit!(model, cloud(1, 100); condition = repeat(1:2, 50), steps = 2)
    plan = Plan(; network = SMALL, sigma = 0.4, save_points = true, sinkhorn = (; tolerance = 0.01))
    fit!(plan, cloud(1, 100), cloud(2, 100); steps = 2)

    for (handle, kind) in Pair{Any,Symbol}[model=>:model, plan=>:plan]
        mktempdir() do folder
            path = joinpath(folder, "saved.safetensors")
            SBDM.save(path, handle)
            @test read(path) == SBDM.to_bytes(handle)
            @test SBDM.file_kind(path) == SBDM.file_kind(read(path)) == kind
            @test SBDM.options(SBDM.load(path)) == SBDM.options(handle)
        end
        @test SBDM.options(typeof(handle)(; SBDM.options(handle)...)) == SBDM.options(handle)
        @test SBDM.options(handle).network.width == SMALL.width
    end
    made = SBDM.options(model)
    @test (made.form, made.columns, made.training_times) == (:noise, columns, [0.1, 1])
    @test made.conditions == [Column(1, :category)]
    made = SBDM.options(plan)
    @test (made.sigma, made.save_points, made.sinkhorn.tolerance) === (0.4, true, 0.01)
    @test isnothing(SBDM.options(Plan()).sigma)
    @test status_of(() -> SBDM.file_kind(zeros(UInt8, 64))) == :bad_file
end
