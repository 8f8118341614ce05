const SOURCE, TARGET = normal(1, 2, 3), normal(2, 2, 4)

solved(; options...) = solve!(Sinkhorn(), SOURCE, TARGET, 2.0; tolerance = 1e-9, options...)

@testset "entries and partners" begin
    solver, P = solved(), plain_plan(costs(squared, SOURCE, TARGET), 2.0)
    for share in (0, 0.25)
        (; target, source, mass) = plan_entries(solver; share)
        @test CartesianIndex.(target, source) == findall(3P .>= share)
        @test mass ≈ P[3P.>=share] rtol = 1e-6
    end
    for (side, given) in (:source => 3P, :target => permutedims(4P))
        (; partners, shares) = best_partners(solver, 2; side)
        for point in axes(given, 2)
            best = sortperm(-given[:, point])[1:2]
            @test partners[:, point] == best
            @test shares[:, point] ≈ given[best, point] rtol = 1e-6
        end
        drawn = draw_partners(solver, 10_000; side, seed = 1)
        counts = [count(==(partner), own) for partner in axes(given, 1), own in eachcol(drawn)]
        @test counts / 10_000 ≈ given atol = 0.04
    end
    @test draw_partners(solver, 9; seed = 1) == draw_partners(solver, 9; seed = 1)
    @test_throws "k must be at least 1" best_partners(solver, 0)

    diagonal = solve_cost!(Sinkhorn(), [0 Inf; Inf 0], 1)
    @test best_partners(diagonal, 2).partners == [1 2; 0 0]
    stranded = solve_cost!(Sinkhorn(), [0 Inf; 1 Inf], 1; source_weights = [1, 0])
    @test draw_partners(stranded; seed = 1)[2] == 0
end

@testset "new points" begin
    solver, points = solved(), normal(3, 2, 5)
    f, g = potentials(solver)
    kernel = exp.((g .- costs(squared, points, TARGET)) / 2) / 4
    (; potential, mapped) = extend(solver, points)
    @test potential ≈ -2log.(vec(sum(kernel; dims = 1))) rtol = 1e-6
    @test mapped ≈ TARGET * (kernel ./ sum(kernel; dims = 1)) rtol = 1e-6
    @test extend(solver, points[:, 2]).potential ≈ potential[2]
    @test extend(solver, points[:, 2]).mapped ≈ mapped[:, 2]
    @test extend(solver).potential ≈ f rtol = 1e-6
    @test extend(solver; side = :target).mapped ≈ 4SOURCE * plan_matrix(solver)' rtol = 1e-6
    @test status_of(() -> extend(solve_cost!(Sinkhorn(), ones(2, 2), 1))) == :unsupported
end

@testset "the $metric metric" for (metric, cost) in Pair{Symbol,Any}[
    :euclidean => (x, y) -> norm(x - y),
    :manhattan => (x, y) -> norm(x - y, 1),
    :cosine => (x, y) -> 1 - dot(x, y) / (norm(x) * norm(y)),
]
    @test plan_matrix(solved(; metric)) ≈ plain_plan(costs(cost, SOURCE, TARGET), 2.0) rtol = 1e-6
end

@testset "a cost from Julia" begin
    lopsided(x, y) = squared(x, 2y)
    solver = solved(cost = lopsided, cost_gradient = (x, y) -> (2(x - 2y), -4(x - 2y)))
    @test status_of(() -> solve!(solver, SOURCE, TARGET, -1; cost = squared)) == :invalid_argument
    GC.gc() # the solution still calls the first cost
    P = plain_plan(costs(lopsided, SOURCE, TARGET), 2.0)
    @test plan_matrix(solver) ≈ P rtol = 1e-6
    @test gradient(solver).points ≈ 2(SOURCE / 3 - 2TARGET * P) rtol = 1e-6
    @test gradient(solver; side = :target).points ≈ -4(SOURCE * P' - TARGET / 2) rtol = 1e-6

    without_gradient = solved(cost = squared)
    @test divergence(without_gradient) ≈ divergence(solved()) rtol = 1e-5
    @test isnothing(gradient(without_gradient).points)
    # The gradient in the weights is defined up to a constant.
    @test diff(gradient(without_gradient).weights) ≈ diff(potentials(solved()).source) rtol = 1e-5
    @test_throws DomainError solved(cost = (x, y) -> sqrt(-1.0))
    @test_throws "needs `cost`" solved(cost_gradient = tuple)
end

@testset "the exact limit sorts points on a line" begin
    x, y = normal(4, 12), normal(5, 12)
    solver = solve!(Sinkhorn(), x, y, 0; gap = 1e-9)
    least = squared(sort(x), sort(y)) / 12
    (; lower_bound, transport_cost, upper_bound) = report(solver)
    @test transport_cost ≈ least
    @test lower_bound - 1e-12 <= least <= upper_bound + 1e-12
    @test vec(best_partners(solver).partners)[sortperm(x)] == sortperm(y)
    @test plan_entries(solver; share = 1e-6).mass ≈ fill(1 / 12, 12)
end

@testset "an unbalanced side pays for its marginal" begin
    solver = solved(source_penalty = 3)
    P = plan_matrix(solver)
    @test vec(sum(P; dims = 1)) ≈ exp.(-potentials(solver).source / 3) / 3 rtol = 1e-6
    @test vec(sum(P; dims = 2)) ≈ fill(1 / 4, 4) rtol = 1e-6
    mirrored = solve!(Sinkhorn(), TARGET, SOURCE, 2.0; tolerance = 1e-9, target_penalty = 3)
    @test plan_matrix(mirrored) ≈ P' rtol = 1e-6
    @test startswith(repr(solver), "Sinkhorn(3 → 4 points, ε = 2.0, ")
end

@testset "two ranks share a solve" begin
    x, y, mail, sums = normal(6, 2, 200), cloud(7, 200), [Channel(1), Channel(1)], [0, 0]
    contexts = map(1:2) do own
        set_ranks!(Context(threads = 1), own - 1, 2) do values
            put!(mail[3-own], copy(values))
            values .+= take!(mail[own])
            sums[own] += 1
        end
    end
    plan_in(context) = plan_matrix(solve!(Sinkhorn(), x, y, 1; tolerance = 1e-8, context))
    tasks = map(contexts) do context
        @async try
            plan_in(context)
        catch
            foreach(close, mail) # or the other rank would wait for ever
            rethrow()
        end
    end
    shared = fetch.(tasks)
    @test sums[1] == sums[2] > 0
    @test shared[1] == shared[2]
    @test shared[1] ≈ plan_in(set_ranks!(nothing, contexts[1], 0, 1)) rtol = 1e-5
    @test_throws DomainError plan_in(set_ranks!(_ -> sqrt(-1.0), contexts[1], 0, 2))
    @test status_of(() -> set_ranks!(identity, contexts[1], 2, 2)) == :invalid_argument
end

@testset "partial transport moves the nearest mass" begin
    solver = solve!(Sinkhorn(), [0.0, 10], [1.0, 30], 0.5; mass = 0.25)
    @test plan_matrix(solver) ≈ [0.25 0; 0 0] atol = 1e-4
    @test gradient(solver).points ≈ [-0.5 0] atol = 1e-3
    @test isnothing(gradient(solver).weights)
    @test length(gradient(solve!(solver, SOURCE, TARGET, 2.0)).weights) == 3
end

@testset "many problems keep their solutions" begin
    sources, targets = [SOURCE, TARGET], [SOURCE .+ 1, TARGET .+ 2]
    @test [one.divergence for one in solve_many(sources, targets, 1; divergence = true)] ≈
          [2, 8] rtol = 1e-3

    solvers = [solve_grid!(Sinkhorn(), ones(2, 3), ones(2, 3), 1), Sinkhorn()]
    a, b = [[0.2, 0.3, 0.5], [0.1, 0.2, 0.3, 0.4]], [[0.5, 0.3, 0.2], [0.4, 0.3, 0.2, 0.1]]
    results = solve_many!(
        solvers, sources, targets, 2; source_weights = a, target_weights = b, cost = squared,
    )
    GC.gc()
    @test results == report.(solvers)
    for k in 1:2
        P = plain_plan(costs(squared, sources[k], targets[k]), 2.0, a[k], b[k])
        @test extend(solvers[k]).mapped ≈ targets[k] * P ./ a[k]' rtol = 1e-3
    end
    @test_throws "of its own" solve_many!(solvers[[1, 1]], sources, targets, 1)
    @test_throws "but 1 solvers" solve_many!(solvers[1:1], sources, targets, 1)
    close(solvers[2])
    @test_throws "is closed" solve_many!(solvers, sources, targets, 1)
    @test report(solvers[1]) == results[1]
end

@testset "a relative epsilon, plain iterations and no memory" begin
    cost = costs(squared, SOURCE, TARGET)
    @test report(solved(relative_epsilon = true)).epsilon ≈ 2sum(cost) / length(cost)
    @test plan_matrix(solved(memory_bytes = 0)) ≈ plain_plan(cost, 2.0) rtol = 1e-6
    rough = solved(method = :plain_exact_target, tolerance = 0.05)
    @test report(rough).marginal_error > 1e-4
    @test vec(sum(plan_matrix(rough); dims = 2)) ≈ fill(1 / 4, 4) rtol = 1e-5
end
