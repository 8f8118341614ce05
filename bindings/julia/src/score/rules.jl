# The rules between a table's columns.

const Term = @NamedTuple{column::Int, factor::Float64, part::Symbol}

as_term(column::Integer) = as_term(column => 1)
as_term((column, factor)::Pair) = Term((column, factor, :value))
as_term(term::NamedTuple) = Term((; factor = 1, part = :value, term...))

"""
    Rule(kind, column, terms; forbidden = false)

Declares that `column` is the `:sum`, `:product` or `:lookup` of `terms`, or with `:order` that it is
never below its one term. A term is an index, `index => factor`, or `(; column, factor, part)` for a
part of a date. A condition's coordinates come after the data's. With `forbidden`, no rule of any
kind may join these columns.
"""
struct Rule
    kind::Symbol
    column::Int
    terms::Vector{Term}
    forbidden::Bool

    function Rule(kind, column::Integer, terms; forbidden::Bool = false)
        return new(kind, column, [as_term(term) for term in terms], forbidden)
    end
end

fields(rule::Rule) = (rule.kind, rule.column, rule.terms, rule.forbidden)
Base.:(==)(left::Rule, right::Rule) = fields(left) == fields(right)
Base.hash(rule::Rule, seed::UInt) = hash(fields(rule), seed)

function Rule(record::C.sbdm_rule_t)
    terms = map(1:record.term_count) do position
        term = unsafe_load(record.terms, position)
        (; column = term.column + 1, term.factor, part = Symbol(term.part))
    end
    return Rule(Symbol(record.kind), record.column + 1, terms; forbidden = record.forbidden != 0)
end

function declaration(call::Call, (; kind, column, terms, forbidden)::Rule)
    record = configure(C.sbdm_rule_t, (; kind, column = column - 1, forbidden))
    records = C.sbdm_term_t[
        configure(C.sbdm_term_t, (; term..., column = term.column - 1)) for term in terms
    ]
    record.terms, record.term_count = borrow_structs(call, records), length(terms)
    return record
end

function rule_text(call::Call, model::Model, index)
    count = Ref{Csize_t}(0)
    call(C.sbdm_model_rule_text, model, index, nothing, 0, count)
    bytes = Vector{UInt8}(undef, count[] + 1)
    call(C.sbdm_model_rule_text, model, index, bytes, length(bytes), count)
    return String(bytes[1:end-1])
end

"""
    rules(model)

The rules that the last fit keeps. Each has the `kind`, `column` and `terms` of a [`Rule`](@ref),
its `text`, and its share of `exceptions`.
"""
function rules(model::Model; context = default_context())
    reading(context, model) do call
        map(0:C.sbdm_model_rule_count(model)-1) do index
            record = fetch_record(call, C.sbdm_rule_t, C.sbdm_model_rule, model, index)
            (; kind, column, terms) = Rule(record)
            (; kind, column, terms, text = rule_text(call, model, index), record.exceptions)
        end
    end
end
