share_of(test, values) = count(test, values) / length(values)

@testset "declared columns and their reports" begin
    random = Xoshiro(1)
    codes, counts = rand(random, [70, 70, -3, 0.5], 2000), rand(random, 0:99, 2000)
    shares = [rand(random) < 0.25 ? NaN : rand(random) for _ in 1:2000]
    columns = [
        Column(3, :continuous; lower = 0, upper = 1, gaps = true), Column(1, :category),
        Column(2, :integer; lower = 0, upper = 99),
    ]
    model = fit!(Model(; network = SMALL, columns), [codes'; counts'; shares']; steps = 100)

    samples = sample(model, 2000; seed = 1)
    @test Set(samples[1, :]) == Set([70, -3, 0.5])
    @test samples[2, :] ⊆ 0:99
    @test all(share -> isnan(share) || 0 <= share <= 1, samples[3, :])
    @test share_of(==(70), samples[1, :]) ≈ 0.5 atol = 0.05
    @test share_of(isnan, samples[3, :]) ≈ 0.25 atol = 0.05
    possible, impossible = log_density(model, [70 71; 50 50; NaN NaN])
    @test possible ≈ log(0.5 * 0.01 * 0.25) atol = 0.3
    @test impossible == -Inf

    code, whole, share = reports = [column_report(model, index) for index in 1:3]
    @test (code.kind, code.levels, code.gaps) === (:category, 3, false)
    @test (whole.kind, whole.step, whole.lower, whole.upper) == (:integer, 1, 0, 99)
    @test (share.kind, share.gaps) === (:mixed, true)
    figures = quality(model)
    @test 8 <= figures.rows <= training_report(model).validation_rows
    @test (figures.worst_distance, figures.worst_column) == findmax(r -> r.distance, reports)
    # Two samples of one law pass this Kolmogorov–Smirnov bound 999 times in 1000.
    @test figures.worst_distance < 1.95 * sqrt(2 / figures.rows)

    @test column_report(resume!(model, [codes'; counts'; shares']; steps = 1), 3).gaps

    @test_throws "not in 1:3" column_report(model, 4)
    @test_throws "starts at 1" Column(0)
    @test status_of(() -> quality(Model())) == :not_ready
    @test status_of(() -> column_report(Model(), 1)) == :not_ready
    @test status_of(() -> Model(columns = [Column(1, :derived)])) == :invalid_argument
end

@testset "a category in the condition has no order" begin
    centres, codes = [0, 10, 5], repeat(1:3, 600)
    model = Model(network = SMALL, conditions = [Column(1, :category)])
    fit!(model, centres[codes] + 0.3normal(1, 1800); condition = float(codes), steps = 300)
    mean_at(code) = only(means(sample(model, 200; condition = [float(code)], seed = 1)))
    @test mean_at.(1:3) ≈ centres atol = 0.5
    @test status_of(() -> mean_at(1.5)) == :invalid_argument
end

@testset "weights set the shares" begin
    model, data = Model(network = SMALL, columns = [Column(1, :category)]), repeat(0.0:2.0, 600)
    fit!(model, data; weights = repeat([1, 4, 0], 600), steps = 100)
    samples = sample(model, 2000; seed = 1)
    @test 2 ∉ samples
    @test share_of(==(1), samples) ≈ 0.8 atol = 0.05
    @test status_of(() -> fit!(model, data; weights = [1, 2])) == :invalid_argument
end

@testset "groups are held out whole" begin
    model, data, groups = Model(network = SMALL), cloud(1, 1010), repeat('a':'j', 101)
    for train! in (fit!, resume!)
        train!(model, data; groups, steps = 5, validation_share = 0.25)
        @test training_report(model).validation_rows in 101:101:909
    end
    @test_throws "`groups` has 1009 values" fit!(model, data; groups = groups[2:end])
    @test_throws "`held_out` has 2 values" fit!(model, data; groups, held_out = [true, false])
    @test_throws "weights has 2 points, but needs 1010" fit!(model, data; weights = [1, 2])
end

@testset "a table's columns go by name, and its rules are listed" begin
    random = Xoshiro(3)
    net, tax, size = rand(random, 500), rand(random, 500), randn(random, 500)
    table = (; net, tax, gross = net + tax)
    model = Model(; network = SMALL, rules = Rule(:sum, 3, [1, 2]))
    fit!(model, table; condition = (; size), steps = 5)
    @test [heading.name for heading in headings(model)] == [:net, :tax, :gross, :size]
    @test first(rules(model)).text == "gross = net + tax"
    @test SBDM.options(model).rules == [Rule(:sum, 3, [1, 2])]

    everything = (; size, table.gross, tax, net)
    densities = log_density(model, table; condition = (; size))
    @test all(isfinite, densities)
    @test log_density(model, everything; condition = everything) == densities
    @test_throws "no column `gross`" log_density(model, (; net, tax); condition = (; size))

    shuffled = (; table.gross, net = reverse(net), tax)
    @test compare(table, shuffled).detection_auc > 0.9
end

@testset "two tables with the same names are matched by them" begin
    x = cloud(1, 20)
    table, turned = (a = x[1, :], b = x[2, :]), (b = x[2, :], a = x[1, :])
    @test energy_distance(table, turned) == energy_distance(x, x)
    @test report(solve!(Sinkhorn(), table, turned, 0; gap = 1e-9)).transport_cost ≈ 0 atol = 1e-9
    @test interpolant(table, turned, 1e-12, 0.5).points ≈ x
    @test simulate_bridge(table, turned, 1, [0, 1]) ≈ x
    plan = fit!(Plan(method = :gaussian, sigma = 0.1), table, turned)
    @test drift(plan, 0.5, means(x)) ≈ [0, 0] atol = 0.1
    @test energy_distance(table, (p = table.b, q = table.a)) == energy_distance(x, x[[2, 1], :])

    model = fit!(Model(network = SMALL), table; steps = 1)
    from(start) = sample(model, 20; start, times = (0.1, 0), seed = 1)
    @test from(turned) == from(x)
end

@testset "headings are kept, and labels stand for codes" begin
    codes = [repeat([0.0, 1], 100); 2; 2]
    data, columns = [codes'; normal(1, 1, 202)], [Column(1, :category)]
    model = fit!(Model(; network = SMALL, columns), data; steps = 1)
    table = (a = codes, b = data[2, :])
    @test status_of(() -> fit!(model, table; progress = _ -> :cancel)) == :cancelled
    @test first(headings(model)).name == Symbol() # the earlier fit stays as it was

    given = [(name = :size, labels = ["small", "größer", "rare"], type = "text"), "mass"]
    loaded = deepcopy(set_headings!(model, given))
    @test headings(loaded) == [
        (name = :size, labels = ["small", "größer", ""], type = "text"),
        (name = :mass, labels = [], type = ""),
    ]
    @test log_density(loaded, (mass = [0.0, 1], size = ["größer", "small"])) ==
          log_density(model, [1.0 0; 0 1])
    @test_throws "no label of it" log_density(loaded, (mass = [0.0], size = ["rare"]))
    @test status_of(() -> set_headings!(model, ["one"])) == :invalid_argument
    @test_throws "zero byte" set_headings!(model, ["one", "t\0o"])

    model = fit!(Model(; network = SMALL, columns, least_people = 1), data; steps = 1)
    @test first(headings(set_headings!(model, given))).labels[3] == "rare"
end

@testset "rules of other kinds, and forbidden ones" begin
    random = Xoshiro(4)
    a, b = 1 .+ rand(random, 300), 1 .+ rand(random, 300)
    days = rand(random, 0:3000, 300)
    weekdays = mod.(days .+ 3, 7) # 1970 began on a Thursday
    data = [a'; b'; (a ./ b)'; (a + b)'; 86_400days'; weekdays']
    declared = [
        Rule(:product, 3, [1, 2 => -1]), Rule(:sum, 4, [1, 2]; forbidden = true),
        Rule(:sum, 6, [(column = 5, part = :weekday)]),
    ]
    model = Model(; network = SMALL, columns = [Column(5, :date)], rules = declared)
    @test SBDM.options(model).rules == declared
    found = rules(fit!(model, data; steps = 1))
    @test declared[[1, 3]] ⊆ [Rule(rule.kind, rule.column, rule.terms) for rule in found]
    @test all(rule -> rule.exceptions == 0, filter(rule -> rule.column in (3, 6), found))
    samples = sample(model, 50; seed = 1)
    @test samples[3, :] ≈ samples[1, :] ./ samples[2, :]
    @test samples[6, :] == mod.(samples[5, :] / 86_400 .+ 3, 7)
    @test samples[4, :] ≉ samples[1, :] + samples[2, :]
    @test compare(data, data; columns = [Column(5, :date)]).worst_distance == 0
end
