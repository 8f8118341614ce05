# Counter-based noise.

function draw_noise(c_function, T, d, n; context = default_context(), options...)
    noise = Matrix{T}(undef, check_count("d", d), check_count("n", n))
    settings = configure(C.sbdm_noise_options_t, options)
    calling(call -> call(c_function, settings, output(call, noise)), context)
    return noise
end

"""
    normal_noise([T = Float64,] d, n; options...)

`d × n` standard normal draws. A column depends only on `seed`, `stream`, `step` and its index,
which starts at `first_sample`.
"""
normal_noise(T::Type{<:Float}, d::Integer, n::Integer; options...) =
    draw_noise(C.sbdm_noise_normal, T, d, n; options...)
normal_noise(d::Integer, n::Integer; options...) = normal_noise(Float64, d, n; options...)

"""
    uniform_noise([T = Float64,] d, n; options...)

As [`normal_noise`](@ref), uniform and strictly between 0 and 1.
"""
uniform_noise(T::Type{<:Float}, d::Integer, n::Integer; options...) =
    draw_noise(C.sbdm_noise_uniform, T, d, n; options...)
uniform_noise(d::Integer, n::Integer; options...) = uniform_noise(Float64, d, n; options...)
