# Records which C functions the tests call, and which fields of the C structs they reach.
# Finalizers and other threads record too, so the tables are filled here and then only read.

const DECLARED = names(C; all = true)
const STRUCTS = filter(getglobal.(Ref(C), DECLARED)) do value
    value isa DataType && isconcretetype(value) && value <: C.Struct
end

flags(names::Vector{Symbol}) = Dict(name => Threads.Atomic{Bool}() for name in names)
field_flags() = Dict(nameof(T) => flags(Symbol[fieldnames(T)...]) for T in STRUCTS)
is_foreign(name) =
    contains(string(name), r"^(sbdm|dfm|sinkhorn)_") && getglobal(C, name) isa Function

const CALLED = flags(filter(is_foreign, DECLARED))
const WAS_READ, WAS_CHANGED = field_flags(), field_flags()

function C.address(name::Symbol)
    CALLED[name][] = true
    return invoke(C.address, Tuple{Any}, name)
end

@noinline mark!(table, owner::Symbol, field::Symbol) = table[owner][field][] = true

@inline function Base.getproperty(record::C.Struct, name::Symbol)
    mark!(WAS_READ, nameof(typeof(record)), name)
    return getfield(record, name)
end

Base.@nospecializeinfer function Base.setproperty!(
    @nospecialize(record::C.Struct), name::Symbol, @nospecialize(given),
)
    value = convert(fieldtype(typeof(record), name), given)
    value === getfield(record, name) || mark!(WAS_CHANGED, nameof(typeof(record)), name)
    return setfield!(record, name, value)
end
