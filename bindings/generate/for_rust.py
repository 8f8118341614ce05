"""The Rust crate's raw layer: the C types and functions under their own names, and a layout test."""

from __future__ import annotations

from api import POINTER_BYTES, Api, Function, Struct, Type

FOLDER = "bindings/rust/src/ffi"
NOTICE = "// Generated from include/sbdm by bindings/generate/run.py. Do not edit.\n"
SCALARS = {
    "void": "std::ffi::c_void",
    "char": "std::os::raw::c_char",
    "int": "std::os::raw::c_int",
    "uint8_t": "u8",
    "int32_t": "i32",
    "uint32_t": "u32",
    "int64_t": "i64",
    "uint64_t": "u64",
    "size_t": "usize",
    "float": "f32",
    "double": "f64",
}
KEYWORDS = {"box", "fn", "in", "loop", "match", "mod", "move", "ref", "type", "use", "where"}


def _name(name: str) -> str:
    return f"r#{name}" if name in KEYWORDS else name


def _type(kind: Type) -> str:
    if kind.function:
        return _callback(kind.function)
    spelling = SCALARS.get(kind.base, kind.base)
    for depth in range(kind.pointers):
        spelling = f"*{'const' if kind.const and depth == 0 else 'mut'} {spelling}"
    return f"[{spelling}; {kind.length}]" if kind.length else spelling


def _result(function: Function) -> str:
    spelling = _type(function.result)
    return "" if spelling == SCALARS["void"] else f" -> {spelling}"


def _callback(function: Function) -> str:
    parameters = ", ".join(_type(parameter.type) for parameter in function.parameters)
    return f'Option<unsafe extern "C" fn({parameters}){_result(function)}>'


def _struct(struct: Struct) -> str:
    fields = "".join(f"    pub {_name(each.name)}: {_type(each.type)},\n" for each in struct.fields)
    blank = "Self { size: std::mem::size_of::<Self>(), ..zeroed }"
    return f"""#[repr(C)]
#[derive(Clone, Copy)]
pub struct {struct.name} {{
{fields}}}

impl Default for {struct.name} {{
    fn default() -> Self {{
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe {{ std::mem::zeroed() }};
        {blank if struct.fields[0].name == "size" else "zeroed"}
    }}
}}
"""


def _types(api: Api) -> list[str]:
    parts = [f"pub const {name}: u64 = {value:#x};\n" for name, value in api.constants.items()]
    parts += [f"#[repr(C)]\npub struct {name}([u8; 0]);\n" for name in api.handles]
    for name, values in api.enums.items():
        constants = "".join(
            f"pub const {key}: {name} = {value};\n" for key, value in values.items()
        )
        parts.append(f"pub type {name} = i32;\n{constants}")
    parts += [f"pub type {name} = {_callback(each)};\n" for name, each in api.callbacks.items()]
    return parts + [_struct(struct) for struct in api.structs.values()]


def _function(function: Function) -> str:
    parameters = "".join(
        f"\n        {_name(each.name)}: {_type(each.type)}," for each in function.parameters
    )
    end = "\n    " if parameters else ""
    return f"    pub fn {function.name}({parameters}{end}){_result(function)};\n"


def _layout_test(struct: Struct) -> str:
    claims = "".join(
        f"    assert_eq!(place(&raw, &raw.{_name(each.name)}), ({each.offset}, {each.size}));\n"
        for each in struct.fields
    )
    return f"""#[test]
fn {struct.name}_is_as_in_c() {{
    let raw = {struct.name}::default();
    assert_eq!(size_of_val(&raw), {struct.size});
{claims}}}
"""


LAYOUT_START = f"""#![cfg(target_pointer_width = "{8 * POINTER_BYTES}")]

use super::types::*;
use std::mem::size_of_val;

/// The offset and the size of a field.
fn place<S, F>(whole: &S, field: &F) -> (usize, usize) {{
    (field as *const F as usize - whole as *const S as usize, size_of_val(field))
}}
"""


def files(api: Api) -> dict[str, str]:
    functions = "".join(map(_function, api.functions.values()))
    parts = {
        "types": _types(api),
        "functions": ["use super::types::*;\n", f'extern "C" {{\n{functions}}}\n'],
        "layout": [LAYOUT_START, *map(_layout_test, api.structs.values())],
    }
    return {f"{FOLDER}/{name}.rs": "\n".join([NOTICE, *text]) for name, text in parts.items()}
