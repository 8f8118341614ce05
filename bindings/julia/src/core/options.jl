# Keywords to option structs, and structs to named tuples.

# The package fills pointers and their counts itself, so that they always agree.
const HIDDEN = [
    :size, :reserved, :explicit_zeros, :concurrent, :training_time_count, :domain_count,
    :time_count, :column_count, :condition_column_count, :rule_count,
]
const INDICES = [:first_sample, :worst_column, :worst_segment, :clue_column, :clue_other]
const FLAGS = [
    :gaps, :learned_nothing, :still_improving, :has_backward, :both_directions, :save_points,
    :growth, :keep_pairs, :relative_epsilon, :warm_start,
]

is_visible(T::DataType, name) = hasfield(T, name) && name ∉ HIDDEN && !(fieldtype(T, name) <: Ptr)

"The seed of a call that was given a `seed`, an `rng` or neither."
function choose_seed(seed, rng, default = C.SBDM_SEED_NEXT)
    isnothing(rng) && return option_value(UInt64, :seed, something(seed, default))
    isnothing(seed) || throw(ArgumentError("give `seed` or `rng`, not both"))
    return rand(rng, UInt64)
end

"The library's defaults for the struct `T`, with the keywords in place of those fields."
Base.@nospecializeinfer function configure(T::DataType, @nospecialize(keywords))
    settings = T()
    for name::Symbol in keys(keywords)
        value = keywords[name]
        if name in (:seed, :rng) && hasfield(T, :seed)
            continue
        elseif !is_visible(T, name)
            throw(ArgumentError("there is no option `$name` in $(nameof(T))"))
        elseif name in INDICES
            value >= 1 || throw(ArgumentError("$name starts at 1, but is $value"))
            value -= 1
        end
        setproperty!(settings, name, option_value(fieldtype(T, name), name, value))
    end
    if hasfield(T, :seed)
        seed, rng = get(keywords, :seed, nothing), get(keywords, :rng, nothing)
        settings.seed = choose_seed(seed, rng, settings.seed)
    end
    return settings
end

Base.@nospecializeinfer function option_value(T::DataType, name::Symbol, @nospecialize(value))
    try
        return convert(T, value)
    catch failure
        failure isa Union{MethodError,InexactError} || rethrow()
        wanted = T <: C.Choice ? "a Symbol" : "a number that fits $T"
        throw(ArgumentError("`$name` must be $wanted, but is $(repr(value))"))
    end
end

Base.@nospecializeinfer function named_tuple(@nospecialize(record::C.Struct))
    names, values = Symbol[], []
    for name in fieldnames(typeof(record))
        is_visible(typeof(record), name) || continue
        value = getproperty(record, name)
        value isa C.Choice && (value = Symbol(value))
        push!(names, name)
        push!(values, name in INDICES ? value + 1 : name in FLAGS ? value != 0 : value)
    end
    return NamedTuple{(names...,)}((values...,))
end

named_tuple(address::Ptr) = address == C_NULL ? nothing : named_tuple(unsafe_load(address))

"The axis that a result has for its `count` times, if it keeps paths."
path_axis(settings, count) = Symbol(settings.keep) == :path ? (count,) : ()

function check_count(name, count::Integer, least = 0)
    count >= least || throw(ArgumentError("$name must be at least $least, but is $count"))
    return Int(count)
end
