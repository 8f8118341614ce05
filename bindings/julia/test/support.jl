const SMALL = (width = 16, blocks = 1)
const CENTRE = [1.0, -2.0]
const SPREAD = 0.5

normal(seed, sizes...) = randn(Xoshiro(seed), sizes...)
cloud(seed, count) = CENTRE .+ SPREAD .* normal(seed, 2, count)
means(points) = vec(sum(points; dims = 2)) / size(points, 2)
covariance(x, y = x) = (x .- means(x)) * (y .- means(y))' / size(x, 2)

"The exact score of N(centre, SPREAD²) after noising. The centre is the condition, or CENTRE."
function gaussian_score!(scores, times, points, conditions)
    kept = exp.(-times')
    variances = 1 .+ kept .^ 2 .* (SPREAD^2 - 1)
    scores .= (kept .* something(conditions, CENTRE) .- points) ./ variances
end

exact_model(; options...) = Model(gaussian_score!, 2; form = :score, options...)

"What `body` throws, or `nothing`."
function thrown(@nospecialize(body))
    try
        body()
        return nothing
    catch failure
        return failure
    end
end

status_of(@nospecialize(body)) = (thrown(body)::SBDMError).status

"The matrix `cost[target, source]`."
function costs(@nospecialize(cost), source, target)
    matrix = zeros(size(target, 2), size(source, 2))
    for i in axes(source, 2), j in axes(target, 2)
        matrix[j, i] = cost(source[:, i], target[:, j])
    end
    return matrix
end

squared(x, y) = sum(abs2, x - y)

"The plan that a plain Sinkhorn iteration gives for `cost[target, source]`."
function plain_plan(cost, epsilon, a = ones(size(cost, 2)), b = ones(size(cost, 1)))
    plan = exp.(-cost / epsilon)
    for _ in 1:2000
        plan .*= b ./ sum(b) ./ sum(plan; dims = 2)
        plan .*= a' ./ sum(a) ./ sum(plan; dims = 1)
    end
    return plan
end

function round_trip(@nospecialize(object))
    stream = IOBuffer()
    serialize(stream, object)
    return deserialize(seekstart(stream))
end
