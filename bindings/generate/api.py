"""The public headers as data, read through Clang. Every binding's raw layer is written from this."""

from __future__ import annotations

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CLANG = ["clang", "-std=c11", f"-I{ROOT / 'include'}", "-x", "c"]
INCLUDE = "#include <sbdm/sbdm.h>\n"
PREFIXES = ("sbdm_", "dfm_", "sinkhorn")
POINTER_BYTES = 8
SCALAR_BYTES = {
    "char": 1,
    "uint8_t": 1,
    "int": 4,
    "int32_t": 4,
    "uint32_t": 4,
    "float": 4,
    "int64_t": 8,
    "uint64_t": 8,
    "size_t": 8,
    "double": 8,
}
ENUM_BYTES = 4

Node = dict[str, Any]


@dataclass(frozen=True)
class Type:
    """`base` is void, a scalar or one of the API's typedefs, or empty for a pointer to `function`."""

    base: str
    pointers: int = 0
    const: bool = False  # of the base
    length: int = 0  # of an array
    function: Function | None = None


@dataclass(frozen=True)
class Member:
    """A field of a struct, or a parameter. Those of a pointer to a function have no name."""

    name: str
    type: Type
    offset: int = 0
    size: int = 0
    comment: str = ""


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: tuple[Member, ...]


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[Member, ...]
    size: int


@dataclass(frozen=True)
class Api:
    """Each collection is in the headers' order, and goes by the names of typedefs."""

    handles: list[str]
    enums: dict[str, dict[str, int]]
    structs: dict[str, Struct]
    callbacks: dict[str, Function]
    functions: dict[str, Function]
    constants: dict[str, int]


def _clang(*arguments: str, source: str = INCLUDE) -> str:
    return subprocess.run(
        [*CLANG, *arguments, "-"], input=source, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def _parse_type(spelling: str) -> Type:
    if function := re.fullmatch(r"(.*?)\(\*\)\((.*)\)", spelling):
        parameters = tuple(
            Member("", _parse_type(part)) for part in function[2].split(",") if part != "void"
        )
        return Type("", function=Function("", _parse_type(function[1]), parameters))
    words = re.findall(r"\w+", spelling.partition("[")[0])
    (base,) = (word for word in words if word != "const")
    length = re.search(r"\[(\d+)\]", spelling)
    return Type(base, spelling.count("*"), words[0] == "const", int(length[1]) if length else 0)


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def _comment(node: Node) -> str:
    def texts(part: Node) -> list[str]:
        return [part.get("text", ""), *(t for child in part.get("inner", []) for t in texts(child))]

    return " ".join(" ".join(t for c in _children(node, "FullComment") for t in texts(c)).split())


def _members(node: Node, kind: str) -> tuple[Member, ...]:
    return tuple(
        Member(child["name"], _parse_type(child["type"]["qualType"]), comment=_comment(child))
        for child in _children(node, kind)
    )


def _lay_out(api: Api, name: str, record: Node) -> Struct:
    """The API has no implicit padding, which `_check_layouts` holds it to."""
    fields, offset = [], 0
    for field in _members(record, "FieldDecl"):
        kind = field.type
        if kind.pointers or kind.function or kind.base in api.callbacks:
            size = POINTER_BYTES
        else:
            size = ENUM_BYTES if kind.base in api.enums else SCALAR_BYTES[kind.base]
        size *= kind.length or 1
        fields.append(Member(field.name, kind, offset, size, field.comment))
        offset += size
    return Struct(name, tuple(fields), offset)


def _check_layouts(api: Api) -> None:
    claims = [f"sizeof({name}) == {ENUM_BYTES}" for name in api.enums]
    for name, struct in api.structs.items():
        claims.append(f"sizeof({name}) == {struct.size}")
        claims += [f"offsetof({name}, {field.name}) == {field.offset}" for field in struct.fields]
    _clang(
        "-fsyntax-only",
        source=INCLUDE + "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims),
    )


def _add_typedef(api: Api, typedef: Node, tags: dict[str, Node]) -> None:
    name, spelling = typedef["name"], typedef["type"]["qualType"]
    if spelling.startswith("enum "):
        constants = _children(tags[spelling], "EnumConstantDecl")
        api.enums[name] = {constant["name"]: _enum_value(constant) for constant in constants}
    elif not spelling.startswith("struct "):
        function = _parse_type(spelling).function
        if function is None:
            raise ValueError(f"{name} is neither an enum, a struct nor a callback")
        api.callbacks[name] = Function(name, function.result, function.parameters)
    elif tags[spelling].get("completeDefinition"):
        api.structs[name] = _lay_out(api, name, tags[spelling])
    else:
        api.handles.append(name)


def _enum_value(node: Node) -> int:
    return int(node["value"]) if "value" in node else _enum_value(node["inner"][0])


def read_api() -> Api:
    macros = re.findall(
        r"^#define (SBDM_\w+) (?:UINT64_C\()?(0x[0-9a-fA-F]+|\d+)\)?$",
        _clang("-E", "-dM"),
        re.MULTILINE,
    )
    api = Api([], {}, {}, {}, {}, {name: int(value, 0) for name, value in sorted(macros)})
    tags: dict[str, Node] = {}
    for node in json.loads(
        _clang("-fsyntax-only", "-fparse-all-comments", "-Xclang", "-ast-dump=json")
    )["inner"]:
        name = node.get("name", "")
        if not name.startswith(PREFIXES):
            continue
        if node["kind"] in ("RecordDecl", "EnumDecl"):
            tags[f"{node.get('tagUsed', 'enum')} {name}"] = node
        elif node["kind"] == "TypedefDecl":
            _add_typedef(api, node, tags)
        elif node["kind"] == "FunctionDecl" and not node.get("inline"):
            result = _parse_type(node["type"]["qualType"].partition("(")[0])
            api.functions[name] = Function(name, result, _members(node, "ParmVarDecl"))
    _check_layouts(api)
    return api
