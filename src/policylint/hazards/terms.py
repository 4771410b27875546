"""The conditions of a form: `-f`, `-X=DELETE`, `$2+~regex`, `GIT_PAGER`."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from policylint.hazards.grammar import Grammar, Takes, word_glob
from policylint.model.charset import Translation
from policylint.model.command import ANY_WORD, inside_word
from policylint.model.errors import PolicylintError
from policylint.model.pattern import EMPTY, Pattern, concat, deferred, intersection, union, view
from policylint.syntax.document import Node, did_you_mean

FILE = "FILE"
_TERM = re.compile(r"([^=~]+)(?:([=~])(.*))?", re.DOTALL)
_OPERAND = re.compile(r"\$(?:\*|([1-9])(\+?))")
_VARIABLE = re.compile(r"[A-Za-z_*][A-Za-z0-9_*]*")
_SPACES = Translation({inside_word(" "): " "})


class Slot(Enum):
    OPTION = auto()
    OPERAND = auto()
    LAST_OPERAND = auto()
    VARIABLE = auto()
    DASHES = auto()
    WORKING_FOLDER = auto()


_FIXED_SLOTS = {"$last": Slot.LAST_OPERAND, "--": Slot.DASHES, ".": Slot.WORKING_FOLDER}


def one_word(text: Pattern) -> Pattern:
    """A Pattern over plain text, as one word of the `words` view."""
    return intersection([view(_SPACES, text), ANY_WORD])


class Term(NamedTuple):
    """`relation` is `=`, `~` or empty. `number` and `or_later` say which operand."""

    slot: Slot
    name: str
    relation: str
    test: str
    node: Node
    number: int = 1
    or_later: bool = False

    def value(self) -> Pattern | None:
        if self.relation == "~":
            return deferred(lambda: one_word(self._regex()), nullable=False)
        return union(map(word_glob, self.test.split("|"))) if self.relation else None

    def value_naming(self, path: Pattern) -> Pattern:
        """The values that hold a word of `path` in place of FILE."""
        ways = []
        for template in (self.test or FILE).split("|"):
            before, after = (word_glob(t) if t else EMPTY for t in template.split(FILE, 1))
            ways.append(concat(before, path, after))
        return union(ways)

    def check(self) -> None:
        """Raise now what building the value would raise later."""
        if self.relation == "~":
            self._regex()

    def _regex(self) -> Pattern:
        from policylint.syntax.regex import js_regex

        source = self.test.removeprefix("(?i)")
        try:
            return js_regex(f"^(?:{source})$", "s" if source == self.test else "is").upper
        except PolicylintError as error:
            raise self.node.error(f"{self.name}~{self.test}: {error.message}") from None


Condition = tuple[Term, ...]


def read_term(text: str, node: Node, grammar: Grammar) -> Term:
    parts = _TERM.fullmatch(text)
    if parts is None:
        raise node.error(f"{text!r} does not start with a slot")
    name, relation, test = parts[1], parts[2] or "", parts[3] or ""
    if name in _FIXED_SLOTS:
        return Term(_FIXED_SLOTS[name], name, relation, test, node)
    if operand := _OPERAND.fullmatch(name):
        number, or_later = int(operand[1] or 1), operand[2] != ""
        return Term(Slot.OPERAND, name, relation, test, node, number, or_later)
    if name[0] == "-":
        if name not in grammar.options:
            help = did_you_mean(name, grammar.options) or "list it under `options`"
            raise node.error(f"the option {name} is not declared", help)
        if relation and grammar.options[name].takes is Takes.NOTHING:
            raise node.error(f"{name} takes no value", f"declare it as {name}=")
        return Term(Slot.OPTION, name, relation, test, node)
    if _VARIABLE.fullmatch(name) and (relation or "_" in name or name.isupper()):
        return Term(Slot.VARIABLE, name, relation, test, node)
    raise node.error(f"{name!r} is no option, operand or variable", f"for a word, write $1={name}")


def read_conditions(node: Node, grammar: Grammar, *, variables: bool) -> tuple[Condition, ...]:
    conditions = []
    for item in node.one_or_many():
        terms = tuple(read_term(text, item, grammar) for text in item.string().split())
        if not terms:
            raise item.error("a condition needs a term")
        for term in terms:
            if term.slot is Slot.WORKING_FOLDER or (term.slot is Slot.VARIABLE and not variables):
                raise item.error(f"{term.name} cannot be tested here")
        conditions.append(terms)
    return tuple(conditions)
