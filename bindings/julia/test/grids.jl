function cell_points(cells, spacings)
    points = zeros(length(cells), prod(cells))
    for (index, cell) in enumerate(CartesianIndices(cells)), axis in eachindex(cells)
        points[axis, index] = (cell[axis] - 1) * spacings[axis]
    end
    return points
end

@testset "a grid of $cells is its cells as points" for (cells, spacings) in (
    (5,) => (0.5,), (3, 4) => (0.5, 0.2), (2, 3, 4) => (0.5, 0.2, 0.3),
)
    a, b = (normalize(rand(Xoshiro(seed), cells...), 1) for seed in 1:2)
    points = cell_points(cells, spacings)
    solver = solve_grid!(Sinkhorn(), a, b, 0.5; spacings, tolerance = 1e-9)
    P = plain_plan(costs(squared, points, points), 0.5, vec(a), vec(b))
    @test plan_matrix(solver) ≈ P rtol = 1e-5
    @test gradient(solver).points ≈ 2(points .* vec(a)' - points * P) rtol = 1e-4
    mapped = points * P ./ vec(a)'
    @test extend(solver).mapped ≈ mapped rtol = 1e-5
    @test extend(solver, points[:, 2:3]).mapped ≈ mapped[:, 2:3] rtol = 1e-5

    # The same solver forgets the grid's order of axes.
    solve!(solver, points, points, 0.5; source_weights = vec(a), target_weights = vec(b))
    @test extend(solver).mapped ≈ mapped rtol = 1e-3
end

@testset "a grid's spacings, costs and sizes" begin
    a, b, points = ones(3, 5), reshape(1:15, 3, 5) / 8, cell_points((3, 5), (1 / 2, 1 / 4))
    expected(cost) = 15plain_plan(costs(cost, points, points), 0.5, vec(a), vec(b))
    found(; options...) = plan_matrix(solve_grid!(Sinkhorn(), a, b, 0.5; options...))
    @test found() ≈ expected(squared) rtol = 1e-3
    cost(x, y) = (x[1] - y[1])^2
    cost_gradient(x, y) = ([2(x[1] - y[1]), 0], [2(y[1] - x[1]), 0])
    P = expected(cost)
    @test found(; cost) ≈ P rtol = 1e-3
    slopes = gradient(solve_grid!(Sinkhorn(), a, b, 0.5; cost, cost_gradient)).points
    @test slopes ≈ [2, 0] .* (points - points * P) rtol = 1e-3
    @test isnothing(gradient(solve_grid!(Sinkhorn(), a, b, 0.5; cost)).points)
    @test found(metric = :manhattan) ≈ expected((x, y) -> norm(x - y, 1)) rtol = 1e-3
    @test_throws "one size" solve_grid!(Sinkhorn(), a, b', 1)
    @test_throws "each of 2 axes" found(spacings = (1, 2, 3))
    @test_throws "1 to 3 axes" solve_grid!(Sinkhorn(), ones(2, 2, 2, 2), ones(2, 2, 2, 2), 1)
end

@testset "the barycentre of two spikes is a Gaussian between them" begin
    spikes, weights, spacings = [zeros(5, 7), zeros(5, 7)], [1, 3], (1, 0.5)
    spikes[1][1, 7], spikes[2][5, 3] = 1, 20
    points = cell_points((5, 7), spacings)
    gaussian(bins) = normalize([exp(-squared(bin, [3, 1.5]) / 2) for bin in eachcol(bins)], 1)
    @test barycentre(spikes, 2; weights, spacings) ≈ reshape(gaussian(points), 5, 7) rtol = 1e-4
    bins = points[:, 10:20]
    cost = costs(squared, points, bins)
    @test barycentre(spikes, 2; weights, cost) ≈ gaussian(bins) rtol = 1e-4
    @test_throws DimensionMismatch barycentre!(zeros(7, 5), spikes, 2)
    @test_throws "list of arrays" barycentre(spikes[1], 2)

    bump = normalize(exp.(-((1:21) .- 11) .^ 2 / 18), 1)
    @test barycentre([bump, bump], 8; spacings = 1, debias = true) ≈ bump rtol = 0.02
    @test !isapprox(barycentre([bump, bump], 8; spacings = 1), bump; rtol = 0.05)

    histograms, result = eachcol(rand(Xoshiro(1), 9, 2)), zeros(9)
    unfinished() = barycentre!(result, histograms, 0.01; max_iterations = 2, tolerance = 1e-12)
    @test status_of(unfinished) == :not_converged
    @test sum(result) ≈ 1
end
