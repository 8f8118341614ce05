# The jobs of compare.py, in Julia.
using SBDM

const folder, n, d = ARGS[1], parse(Int, ARGS[2]), parse(Int, ARGS[3])
const FEW, STEPS, EPSILON, GRID_EPSILON = min(n, 1000), 200, 0.05d, 0.002

load(name, sizes...) = read!(joinpath(folder, name), Array{Float64}(undef, sizes))

const x, y, holes = load("x", d, n), load("y", d, n), load("holes", d, n)
const times, cost, blurred = load("times", n), load("cost", FEW, n), load("blurred", d, n)
const PART = 30 # points in each of many problems
const parts = [[cloud[:, k-PART+1:k] for k in PART:PART:n] for cloud in (x, y)]
const images = collect(eachslice(load("images", isqrt(n), isqrt(n), 2); dims = 3))
const model, plan, solver = Model(), Plan(), Sinkhorn()
const posterior = Posterior(route = :likelihood)
const normal = Model((scores, _, points, _) -> scores .= .-points, d; form = :score)
const kept = Dict{Symbol,Any}()

chebyshev(a, b) = maximum(abs(p - q) for (p, q) in zip(a, b))

function bowl!(values, gradients, points)
    values .= sum.(abs2, eachcol(points)) ./ 2
    gradients .= points
end

const JOBS = Dict(
    "fit" => () -> training_report(fit!(model, x; steps = STEPS)).best_loss,
    "sample" => () -> sample(model, n; seed = 0),
    "sample_one" => () -> sample(model, 1; seed = 0),
    "log_density" => () -> log_density(model, x),
    "score" => () -> score(model, x; time = 0.1),
    "encode" => () -> encode(model, x),
    "decode" => () -> decode(model, y),
    "budget" => () -> error_budget(model, x, [3, 1, 0.3, 0.1, 0]).known_total,
    "to_bytes" => () -> kept[:bytes] = SBDM.to_bytes(model),
    "from_bytes" => () -> report(SBDM.load(Model, kept[:bytes])).dimension,
    "fit_given" => () -> training_report(fit!(model, x; condition = y, steps = STEPS)).best_loss,
    "sample_given" => () -> sample(model, n; condition = y, seed = 0),
    "calibration" => () -> calibration(model, x; condition = y, draws = 10, seed = 0).worst_distance,
    "fit_posterior" => () -> report(fit!(posterior, x, blurred; steps = STEPS)).prior_components,
    "infer" => () -> sample(posterior, n, blurred[:, 1:1]; seed = 0),
    "fit_imputer" => () -> training_report(fit_imputer!(model, holes; steps = STEPS)).best_loss,
    "impute" => () -> impute(model, holes; seed = 0),
    "solve" => () -> report(solve!(solver, x, y, EPSILON)).objective,
    "dense_plan" => () -> plan_matrix(solver, 1:FEW),
    "entries" => () -> length(plan_entries(solver; share = 0.001).mass),
    "best_partners" => () -> best_partners(solver, 3).shares,
    "apply" => () -> apply_plan(solver, y),
    "draw_pairs" => () -> draw_pairs(solver, n; seed = 0).target[1] - 1,
    "map" => () -> extend(solver, y).mapped,
    "gradient" => () -> gradient(solver).points,
    "divergence" => () -> divergence(solve!(Sinkhorn(), x, y, EPSILON)),
    "solve_cost" => () -> report(solve_cost!(solver, cost, EPSILON)).objective,
    "own_cost" => () -> report(solve!(solver, x, y[:, 1:FEW], EPSILON; cost = chebyshev)).objective,
    "exact" => () -> report(solve!(solver, x, y, 0; gap = 0.001)).upper_bound,
    "partial" => () -> report(solve!(solver, x, y, EPSILON; mass = 0.7)).objective,
    "many" => () -> first(solve_many(parts..., EPSILON)).objective,
    "align" => () -> report(align!(solver, x[:, 1:FEW], y[:, 1:FEW], 0)).transport_cost,
    "grid" => () -> report(solve_grid!(solver, images..., GRID_EPSILON)).objective,
    "barycentre" => () -> barycentre(images, GRID_EPSILON),
    "fit_plan" => () -> report(fit!(plan, x, y; steps = STEPS)).partners,
    "transport" => () -> transport(plan, x; seed = 0),
    "drift" => () -> drift(plan, 0.5, x),
    "fates" => () -> fates(plan, x, y, times; draws = 10, seed = 0).probabilities,
    "refine" => () -> (refine!(plan; steps = STEPS); report(plan).rounds),
    "fit_course" => () -> report(fit_course!(plan, x, times; steps = STEPS)).partners,
    "fit_mixture" => function ()
        kept[:mixture] = fit_mixture(x; components = 5)
        return length(parameters(kept[:mixture]).weights)
    end,
    "mixture_density" => () -> log_density(kept[:mixture], x),
    "own_score" => () -> sample(normal, n; seed = 0),
    "langevin" => () -> langevin(bowl!, x, 10; warm_up = 100, seed = 0).step_size,
    "tempering" => () -> tempering(point -> sum(abs2, point) / 2, x, n; seed = 0).log_evidence,
    "paths" => () -> simulate_ou(x, 0:9; keep = :path, seed = 0),
    "noise" => () -> normal_noise(d, n; seed = 0),
    "energy" => () -> energy_distance(x, y),
    "sliced" => () -> sliced_wasserstein(x, y),
    "compare" => () -> compare(x, blurred).detection_auc,
)

for line in eachline()
    name, count = split(line)
    job, repeats, value = JOBS[name], parse(Int, count), 0
    seconds = @elapsed for _ in 1:repeats
        value = first(job())
    end
    println(seconds / repeats, " ", Float64(value))
    flush(stdout)
end
