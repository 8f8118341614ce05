# Views are built in Julia, enums are symbols, and a callback's exception is thrown again as it is.
# `dfm_plan_field` does all that `dfm_plan_drift` does.
const UNNEEDED =
    r"^sbdm_(input|output)_|^sbdm_(stage|column_kind)_name$|^sbdm_context_fail$|^dfm_plan_drift$"

@testset "every C function is used" begin
    source = joinpath(pkgdir(SBDM), "src")
    paths = [joinpath(folder, file) for (folder, _, files) in walkdir(source) for file in files]
    text = join(read.(paths, String))
    used = Set(found[1] for found in eachmatch(r"\bC\.(\w+)", text))
    declared = [found[1] for found in eachmatch(r"^@foreign (\w+)"m, text)]
    @test "sbdm_model_fit" in declared
    # A struct's constructor calls its `_init`.
    unused = filter(name -> replace(name, r"_init$" => "_t") ∉ used, declared)
    @test filter(!contains(UNNEEDED), unused) == []
end
