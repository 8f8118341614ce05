# A signal may come before training has begun, so the child asks for one until it stops a fit.
const ENDLESS_FIT = """
    using SBDM
    Base.exit_on_sigint(false)
    data, network = sin.(1:500), (width = 16, blocks = 1)
    train!(model, steps) = fit!(model, data; steps, patience = 1)
    train!(Model(; network), 1)
    while true
        model = Model(; network)
        try
            println("fitting")
            train!(model, 10^9)
            error("the fit ended by itself")
        catch failure
            failure isa InterruptException || rethrow()
        end
        report(model).columns == 0 && continue
        println(training_report(model).stop, " ", size(sample(model, 3)))
        break
    end
    """

Sys.isunix() && @testset "Ctrl-C ends a fit that has no progress function" begin
    command = `$(Base.julia_cmd()) --startup-file=no --compile=min -e $ENDLESS_FIT`
    child = open(addenv(command, "JULIA_LOAD_PATH" => join(Base.load_path(), ':')))
    watchdog = Timer(_ -> kill(child, Base.SIGKILL), 300)
    try
        pause, line = 0.25, ""
        while (line = readline(child)) == "fitting"
            sleep(pause *= 2)
            kill(child, Base.SIGINT)
        end
        @test line == "cancelled (1, 3)"
        @test success(child)
    finally
        close(watchdog)
        kill(child, Base.SIGKILL)
    end
end
