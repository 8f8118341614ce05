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

    @testset "failures" begin
        @test status_of(() -> SBDM.save(path, Model())) == :not_ready
        @test status_of(() -> SBDM.load(Model, joinpath(folder, "absent"))) == :system_error
    end
end
