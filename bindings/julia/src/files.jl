"""
    SBDM.save(path, model_or_plan)

Writes a safetensors file, atomically. A plan's file holds the points that it was fitted on.
"""
function save(path::AbstractString, model::Model; context = default_context())
    calling(call -> @checked(call, sbdm_model_save(model, path::Cstring)), context, model)
end

function save(path::AbstractString, plan::Plan; context = default_context())
    calling(call -> @checked(call, dfm_plan_save(plan, path::Cstring)), context, plan)
end

"""
    SBDM.load(Model, path; approximator)
    SBDM.load(Plan, path)

Reads what [`save`](@ref) wrote. A model around a Julia function needs it back as `approximator`.
"""
function load(
    ::Type{Model}, path::AbstractString; approximator = nothing, context = default_context(),
)
    calling(context) do call
        loaded = Ref(C_NULL)
        evaluator = isnothing(approximator) ? nothing : Evaluator(approximator)
        @checked call sbdm_model_load(
            path::Cstring, approximator_table(call, evaluator), borrow(call, loaded),
        )
        Model(loaded[], evaluator)
    end
end

function load(::Type{Plan}, path::AbstractString; context = default_context())
    calling(context) do call
        loaded = Ref(C_NULL)
        @checked call dfm_plan_load(path::Cstring, C_NULL, borrow(call, loaded))
        Plan(loaded[])
    end
end
