"""Rules between columns, as they are declared and listed."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._call import Handle, call, scalar
from ._library import ffi, lib
from ._structs import Struct, word
from ._table import Table
from .errors import InvalidArgumentError
from .types import Part, RuleKind


@dataclass(frozen=True)
class Rule:
    """`column` follows from `terms`, which may map each name to its factor or power.

    Rule("gross", "sum", ["net", "tax"])      Rule("price", "product", {"amount": 1, "units": -1})
    Rule("country", "lookup", ["city"])       Rule("end", "order", ["start"])
    """

    column: Hashable
    kind: RuleKind
    terms: Sequence[Hashable] | Mapping[Hashable, float]
    parts: Mapping[Hashable, Part] = field(default_factory=dict)  # that a sum reads of its dates
    text: str = field(default="", compare=False)  # of one that was found, as is the next
    exceptions: float = field(default=0.0, compare=False)

    def __str__(self) -> str:
        if not self.text:
            return repr(self)
        return self.text + (f", but for {self.exceptions:.2%} of rows" if self.exceptions else "")


Forbidden = Rule | Hashable | list[Hashable]


def _names(table: Table) -> list[Hashable]:
    """A condition that came as an array goes on from the data's indices."""
    names = list(table.data.names)
    if table.given:
        names += (
            table.given.names
            if table.given.schema
            else range(len(names), len(names) + table.given.width)
        )
    return names


def _struct(rule: Rule, names: list[Hashable], forbidden: bool) -> Struct:
    if not isinstance(rule, Rule) or isinstance(rule.terms, str):
        raise InvalidArgumentError(f"{rule!r} is no Rule with a list or a dict of terms")
    factors = rule.terms if isinstance(rule.terms, Mapping) else dict.fromkeys(rule.terms, 1.0)
    Table.check_known([rule.column, *factors], names)
    terms = [
        Struct("sbdm_term_t", column=names.index(name), factor=factor, part=rule.parts.get(name))
        for name, factor in factors.items()
    ]
    return Struct(
        "sbdm_rule_t",
        kind=rule.kind,
        forbidden=forbidden,
        column=names.index(rule.column),
        terms=ffi.new("sbdm_term_t[]", [term.pointer[0] for term in terms]),
        term_count=len(terms),
    )


def declare(table: Table, rules: Iterable[Rule], forbidden: Iterable[Forbidden]) -> list[Struct]:
    names = _names(table)
    structs = [_struct(rule, names, forbidden=False) for rule in rules]
    for entry in forbidden:
        members = entry if isinstance(entry, list) else [entry]
        rule = entry if isinstance(entry, Rule) else Rule(members[0], "sum", members[1:])
        structs.append(_struct(rule, names, forbidden=True))
    return structs


def _text(model: Handle, index: int) -> str:
    length = scalar("size_t", lib.sbdm_model_rule_text, model, index, None, 0)
    buffer = ffi.new("char[]", length + 1)
    scalar("size_t", lib.sbdm_model_rule_text, model, index, buffer, len(buffer))
    return str(ffi.string(buffer).decode())


def found(model: Handle, table: Table) -> list[Rule]:
    names, rules = _names(table), []
    for index in range(lib.sbdm_model_rule_count(model.pointer)):
        struct = Struct("sbdm_rule_t")
        call(lib.sbdm_model_rule, model, index, struct)
        raw = struct.pointer
        terms = [raw.terms[k] for k in range(raw.term_count)]
        kind: Any = word("sbdm_rule_kind_t", raw.kind)
        parts: Any = {names[t.column]: word("sbdm_part_t", t.part) for t in terms if t.part}
        factors = {names[term.column]: term.factor for term in terms}
        rules.append(
            Rule(names[raw.column], kind, factors, parts, _text(model, index), raw.exceptions)
        )
    return rules
