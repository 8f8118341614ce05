"""The Julia package's raw layer, and the test of its layouts."""

from __future__ import annotations

from os.path import commonprefix

from api import Api, Function, Struct, Type

HEADER = "# Generated from the public headers by bindings/generate/run.py. Do not edit.\n"
SCALARS = {
    "void": "Cvoid",
    "char": "Cchar",
    "int": "Cint",
    "uint8_t": "UInt8",
    "int32_t": "Int32",
    "uint32_t": "UInt32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "size_t": "Csize_t",
    "float": "Float32",
    "double": "Float64",
}
KEYWORDS = {"begin", "end", "function", "global", "let", "local", "macro", "module", "quote"}


def _identifier(name: str) -> str:
    return f"{name}_" if name in KEYWORDS else name


def _type(api: Api, kind: Type) -> str:
    if kind.function or kind.base in api.callbacks:
        return "Ptr{Cvoid}"
    if kind.base == "char" and kind.pointers == 1 and kind.const:
        return "Cstring"
    name = "Cvoid" if kind.base in api.handles else SCALARS.get(kind.base, kind.base)
    name = "Ptr{" * kind.pointers + name + "}" * kind.pointers
    return f"NTuple{{{kind.length},{name}}}" if kind.length else name


def _enum(name: str, constants: dict[str, int]) -> str:
    prefix = commonprefix(list(constants)).rpartition("_")[0] + "_"
    pairs = "".join(
        f"    :{constant.removeprefix(prefix).lower()} => {value},\n"
        for constant, value in constants.items()
    )
    return f"primitive type {name} <: Choice 32 end\nchoices(::Type{{{name}}}) = (\n{pairs})\n"


def _struct(api: Api, struct: Struct) -> str:
    fields = "".join(
        f"    {_identifier(field.name)}::{_type(api, field.type)}\n" for field in struct.fields
    )
    initialiser = struct.name.removesuffix("_t") + "_init"
    made = f"initialised(new(), {initialiser})" if initialiser in api.functions else "zeroed(new())"
    return f"mutable struct {struct.name} <: Struct\n{fields}    {struct.name}() = {made}\nend\n"


def _function(api: Api, function: Function) -> str:
    parameters = "".join(
        f"    {_identifier(parameter.name)}::{_type(api, parameter.type)},\n"
        for parameter in function.parameters
    )
    parameters = parameters and f"\n{parameters}"
    return f"@foreign {function.name}({parameters})::{_type(api, function.result)}\n"


def _raw_layer(api: Api) -> str:
    return "\n".join(
        [
            HEADER,
            *(f"const {name} = {value:#x}\n" for name, value in api.constants.items()),
            *(_enum(name, constants) for name, constants in api.enums.items()),
            *(_struct(api, struct) for struct in api.structs.values()),
            *(_function(api, function) for function in api.functions.values()),
        ]
    )


def _layout_test(api: Api) -> str:
    layouts = "".join(
        f"    (C.{struct.name}, {struct.size}, [\n"
        + "".join(
            f"        (:{_identifier(field.name)}, {field.offset}, {field.size}),\n"
            for field in struct.fields
        )
        + "    ]),\n"
        for struct in api.structs.values()
    )
    return f"""{HEADER}
# Each struct's size, and each field's offset and size, as Clang has them.
const LAYOUTS = [
{layouts}]

@testset "$T" for (T, bytes, fields) in LAYOUTS
    @test sizeof(T) == bytes
    @test fieldcount(T) == length(fields)
    for (index, field) in enumerate(fields)
        @test (fieldname(T, index), fieldoffset(T, index), sizeof(fieldtype(T, index))) == field
    end
end
"""


def files(api: Api) -> dict[str, str]:
    return {
        "bindings/julia/src/c/generated.jl": _raw_layer(api),
        "bindings/julia/test/layout.jl": _layout_test(api),
    }
