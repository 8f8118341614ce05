@testset "two points a side, in closed form" begin
    solver = solve_cost!(Sinkhorn(), [0.0 1; 1 0], 0.5)
    crossing = 1 / (1 + exp(2))
    @test plan_matrix(solver) ≈ [1-crossing crossing; crossing 1-crossing] / 2 atol = 1e-5
    @test report(solver).transport_cost ≈ crossing atol = 1e-5
    @test isnothing(gradient(solver).points)
    @test status_of(() -> divergence(solver)) == :unsupported
end

@testset "identities of a weighted problem" begin
    x, y, epsilon = normal(1, 2, 3), normal(2, 2, 4), 2.0
    a, b = [0.2, 0.3, 0.5], [0.1, 0.2, 0.3, 0.4]
    options = (source_weights = a, target_weights = b, tolerance = 1e-10)
    cost = [sum(abs2, to - from) for to in eachcol(y), from in eachcol(x)]
    solver = solve!(Sinkhorn(), x, y, epsilon; options...)
    P, (f, g) = plan_matrix(solver), potentials(solver)

    @test P ≈ b .* a' .* exp.((g .+ f' .- cost) / epsilon)
    @test vec(sum(P; dims = 1)) ≈ a
    @test apply_plan(solver, ones(3); side = :target) ≈ b
    @test apply_plan(solver, y) ≈ y * P
    @test report(solver).transport_cost ≈ dot(P, cost)
    @test plan_matrix(solver, 2:3) == P[:, 2:3]
    @test_throws BoundsError plan_matrix(solver, 0:1)
    @test gradient(solver).points ≈ 2(x .* a' - y * P)
    @test gradient(solver; side = :target).points ≈ 2(y .* b' - x * P')
    @test plan_matrix(solve_cost!(Sinkhorn(), cost, epsilon; options...)) ≈ P

    restarted = solve!(Sinkhorn(), x, y, epsilon; initial_target_potential = g, options...)
    @test report(restarted).iterations < report(solver).iterations

    @test draw_pairs(solver, 9; rng = Xoshiro(1)) == draw_pairs(solver, 9; rng = Xoshiro(1))
    @test draw_pairs(solver, 100) != draw_pairs(solver, 100)
    drawn, shares = draw_pairs(solver, 20_000; seed = 1), zero(P)
    for (source, target) in zip(drawn...)
        shares[target, source] += 1 / 20_000
    end
    @test shares ≈ P atol = 0.02
end

@testset "the divergence of a translation is its squared length" begin
    x = normal(3, 2, 20)
    solver = solve!(Sinkhorn(), x, x .+ CENTRE, 1; tolerance = 1e-9)
    @test divergence(solver) ≈ sum(abs2, CENTRE) rtol = 1e-5
    @test divergence_gradient(solver).points ≈ repeat(-2CENTRE / 20, 1, 20) rtol = 1e-4
    @test divergence_gradient(solver; side = :target).points ≈
          repeat(CENTRE / 10, 1, 20) rtol = 1e-4
end

@testset "an unfinished solve stays readable" begin
    solver, x, y = Sinkhorn(), normal(4, 2, 50), cloud(5, 50)
    @test status_of(() -> potentials(solver)) == :not_ready
    @test status_of(() -> solve!(solver, x, y, 1e-3; max_iterations = 2)) == :not_converged
    @test report(solver).marginal_error > report(solver).tolerance
end

@testset "a warm start begins at the last solution" begin
    x, y, solver = normal(6, 2, 30), cloud(7, 30), Sinkhorn()
    iterations(solver; options...) = report(solve!(solver, x, y, 0.05; options...)).iterations
    cold, P = iterations(solver), plan_matrix(solver)
    given = iterations(Sinkhorn(); initial_target_potential = potentials(solver).target)
    @test iterations(solver; warm_start = true) == given < cold / 2
    @test plan_matrix(solver) ≈ P rtol = 1e-4
    @test iterations(solver) == cold
end

@testset "many problems, and alignments" begin
    x = normal(1, 2, 30)
    shifted = solve_many([x, x[:, 1:9]], [x .+ 1, x[:, 1:9] .+ 2], 0; gap = 1e-9)
    @test [one.transport_cost for one in shifted] ≈ [2, 8]
    @test_throws ArgumentError solve_many([x], [x, x], 1)
    turned = [0.6 0.8; 0 0; 0.8 -0.6] * x
    @test plan_matrix(align!(Sinkhorn(), x, turned, 0; max_steps = 50, gap = 1e-9)) ≈ I / 30
    other = normal(2, 3, 30)
    iterations(least_gain) = report(align!(Sinkhorn(), x, other, 2; least_gain)).iterations
    @test iterations(0.5) < iterations(1e-6)
    blank = zeros(30, 30)
    fused = align_costs!(Sinkhorn(), blank, blank, 0; features = (x, x .+ 1), alpha = 0.25)
    @test report(fused).transport_cost ≈ 1.5
    a, b, apart = [0.25, 0.75], [0.75, 0.25], [0.0 1; 1 0]
    weighted = align_costs!(Sinkhorn(), apart, apart, 0; source_weights = a, target_weights = b)
    @test plan_matrix(weighted) ≈ [0 0.75; 0.25 0] atol = 1e-6
end
