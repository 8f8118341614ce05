using SBDM.C.Libdl: dlsym

function test_julia_linear_algebra()
    order = 200
    left, right = rand(Xoshiro(1), -9:9, order, order), rand(Xoshiro(2), -9:9, order, order)
    @test Float64.(left) * Float64.(right) == left * right # integers do not go through BLAS
    @test Float32.(left) * Float32.(right) == left * right
    laplacian = Symmetric(diagm(0 => fill(2.0, order), 1 => fill(-1.0, order - 1)))
    @test eigvals(laplacian) ≈ [2 - 2cospi(k / (order + 1)) for k in 1:order]
end

"The build options of the OpenBLAS that libsbdm is bound to."
function library_blas()
    return unsafe_string(@ccall $(dlsym(C.library(), :openblas_get_config))()::Cstring)
end

@testset "both BLAS libraries stay right" begin
    BLAS.set_num_threads(2)
    backends = string(BLAS.get_config())
    test_julia_linear_algebra()

    # Whitening calls LAPACK, and the portable path sends its products to CBLAS.
    context = Context(isa = :portable, threads = 1)
    data = [1 0 0; 2 0.5 0; -1 1 0.3] * normal(3, 3, 4000)
    model = fit!(Model(; network = SMALL, scaling = :whiten, context), data; steps = 20, context)
    @test covariance(sample(model, 4000; steps = 32, context)) ≈ covariance(data) rtol = 0.1

    test_julia_linear_algebra()
    @test BLAS.get_num_threads() == 2
    @test string(BLAS.get_config()) == backends
    @test BLAS.BlasInt == Int64
    @test !occursin("USE64BITINT", library_blas())
end
