"""Python's raw layer: declarations for cffi, the types of options and results, and a layout test."""

from __future__ import annotations

import os
import re
import textwrap

from api import Api, Function, Member, Struct, Type

NOTICE = "# Generated from the public headers by bindings/generate/run.py. Do not edit.\n"
BOOKKEEPING = ("size", "reserved", "explicit_zeros")
# A method or an argument of its own sets these.
BY_METHOD = {("sbdm_inference_options_t", "trials"), ("sbdm_inference_options_t", "proposal")}
RESULTS = (
    "sbdm_progress_t",
    "sbdm_shape_t",
    "sbdm_quality_t",
    "sbdm_column_report_t",
    "sbdm_training_report_t",
    "sbdm_budget_t",
    "sbdm_calibration_t",
    "sbdm_langevin_report_t",
    "sbdm_tempering_report_t",
    "sbdm_posterior_report_t",
    "dfm_report_t",
    "dfm_round_report_t",
    "sinkhorn_result_t",
)
# For the fields that a caller may leave out, and that older pickles lack.
DEFAULTS = {
    ("sbdm_shape_t", "weights"): "0",
    ("sbdm_shape_t", "rank"): "0",
    ("sbdm_quality_t", "membership_auc"): "math.nan",
    ("sbdm_quality_t", "groups"): "0",
    ("sbdm_quality_t", "detection_auc"): "math.nan",
    ("sbdm_quality_t", "clue"): '"none"',
    ("sbdm_quality_t", "clue_column"): "0",
    ("sbdm_quality_t", "clue_other"): "0",
    ("sbdm_column_report_t", "pooled_code"): "math.nan",
}


def _declare(kind: Type, name: str) -> str:
    if kind.function:
        return _signature(kind.function, f"(*{name})")
    length = f"[{kind.length}]" if kind.length else ""
    return f"{'const ' * kind.const}{kind.base} {'*' * kind.pointers}{name}{length}".rstrip()


def _signature(function: Function, name: str) -> str:
    parameters = ", ".join(_declare(p.type, p.name) for p in function.parameters)
    return _declare(function.result, f"{name}({parameters or 'void'})")


def _declarations(api: Api) -> str:
    lines = [f"#define {name} {value:#x}" for name, value in api.constants.items()]
    lines += [f"typedef struct {name} {name};" for name in [*api.handles, *api.structs]]
    for name, values in api.enums.items():
        lines += ["typedef enum {", *(f"    {k} = {v}," for k, v in values.items()), f"}} {name};"]
    lines += [f"typedef {_signature(f, f'(*{name})')};" for name, f in api.callbacks.items()]
    for name, struct in api.structs.items():
        fields = (f"    {_declare(field.type, field.name)};" for field in struct.fields)
        lines += [f"struct {name} {{", *fields, "};"]
    lines += [f"{_signature(function, name)};" for name, function in api.functions.items()]
    return NOTICE + '\nDECLARATIONS = """\n' + "\n".join(lines) + '\n"""\n'


def _class_name(name: str) -> str:
    short = name.removeprefix("sbdm_").removesuffix("_t").replace("dfm_plan_", "dfm_")
    return short.replace("dfm_", "plan_").title().replace("_", "")


def _words(constants: dict[str, int]) -> dict[str, int]:
    start = os.path.commonprefix(list(constants)).rfind("_") + 1
    return {name[start:].lower(): value for name, value in constants.items()}


def _plain_fields(api: Api, struct: Struct) -> list[Member]:
    """Those that are a number or a word. A pointer and its count are the hand-written layer's."""
    return [
        field
        for before, field in zip(struct.fields, struct.fields[1:], strict=False)
        if field.name not in BOOKKEEPING
        and (struct.name, field.name) not in BY_METHOD
        and not (field.type.pointers or field.type.function or field.type.base in api.callbacks)
        and not (
            field.name.endswith("_count") and (before.type.pointers or field.name == "time_count")
        )
    ]


def _docstring(api: Api, struct: Struct, field: Member) -> str:
    """The header's comment, in Python's words."""
    if not field.comment and struct.name not in RESULTS:
        raise ValueError(f"{struct.name}.{field.name} needs a comment, which is its documentation")
    text = field.comment.replace("default SBDM_SEED_NEXT", "by default, a fresh one")
    for constants in api.enums.values():
        for constant, word in zip(constants, _words(constants), strict=True):
            text = re.sub(rf"\b{constant}\b", f"'{word}'", text)
    text = re.sub(r"\b[Nn]on-zero\b", "True", text).replace("NULL", "None").replace("|", "\\|")
    if not text:
        return ""
    text = f'{"r" * ("|" in text)}"""{text[0].upper() if text.isascii() else text[0]}{text[1:].removesuffix(".")}."""'
    return textwrap.fill(text, 96, initial_indent="    ", subsequent_indent="    ") + "\n"


def _annotated(api: Api, struct: Struct) -> str:
    is_result = struct.name in RESULTS
    lines = []
    for field in _plain_fields(api, struct):
        base = field.type.base
        if base in api.enums:
            hint = _class_name(base)
        elif field.name == "seed" and not is_result:
            hint = "Seed"
        elif base == "int32_t" and is_result:
            hint = "bool"
        else:
            hint = "float" if base == "double" else "int"
        default = DEFAULTS.get((struct.name, field.name))
        lines.append(f"    {field.name}: {hint}{f' = {default}' if default else ''}\n")
        lines.append(_docstring(api, struct, field))
    return "".join(lines)


def _types(api: Api) -> str:
    options = [name for name in api.structs if name.endswith("_options_t")]
    text = NOTICE + (
        '"""Options and results, with the names that the C library has."""\n\n'
        "import math\nfrom dataclasses import dataclass\nfrom typing import Literal, TypedDict\n\n"
        "import numpy as np\n\nSeed = int | np.random.Generator | None\n"
    )
    for name, constants in api.enums.items():
        words = "".join(f'    "{word}",\n' for word in _words(constants))
        text += f"{_class_name(name)} = Literal[\n{words}]\n"
    for name in options:
        text += f"\n\nclass {_class_name(name)}(TypedDict, total=False):\n"
        text += _annotated(api, api.structs[name])
    for name in RESULTS:
        text += f"\n\n@dataclass(frozen=True)\nclass {_class_name(name)}:\n"
        text += _annotated(api, api.structs[name])
    text += "\n\nOPTIONS: dict[str, type] = {\n"
    text += "".join(f'    "{name}": {_class_name(name)},\n' for name in options)
    text += "}\nENUMS: dict[str, dict[str, int]] = {\n"
    for name, constants in api.enums.items():
        entries = "".join(f'        "{k}": {v},\n' for k, v in _words(constants).items())
        text += f'    "{name}": {{\n{entries}    }},\n'
    return text + "}\n"


def _layout_test(api: Api) -> str:
    text = NOTICE + '"""cffi against the layouts that the C compiler gives."""\n\n'
    text += "from sbdm._library import ffi, lib\n"
    for name, struct in api.structs.items():
        text += f'\n\ndef test_{name}():\n    assert ffi.sizeof("{name}") == {struct.size}\n'
        for field in struct.fields:
            text += f'    assert ffi.offsetof("{name}", "{field.name}") == {field.offset}\n'
    text += "\n\ndef test_every_function_is_exported():\n"
    return text + "".join(f"    assert lib.{name}\n" for name in api.functions)


def files(api: Api) -> dict[str, str]:
    return {
        "bindings/python/sbdm/_declarations.py": _declarations(api),
        "bindings/python/sbdm/types.py": _types(api),
        "bindings/python/tests/test_layout.py": _layout_test(api),
    }
