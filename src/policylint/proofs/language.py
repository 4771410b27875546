"""The syntax of invariants."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from policylint.model.action import Kind
from policylint.model.errors import LimitError, ParseError
from policylint.model.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_PATTERN_LENGTH, MAX_WILDCARDS
from policylint.model.source import Span
from policylint.model.suggest import closest
from policylint.syntax.document import did_you_mean
from policylint.syntax.pasted import pasted_sign
from policylint.syntax.windows_paths import is_windows_rooted, with_slashes

if TYPE_CHECKING:
    from lark import Lark, UnexpectedInput

_GRAMMAR = r"""
    assertion: (NEVER | BLOCK | ALWAYS | ONLY) any_of
    ?any_of: all_of ("or" all_of)*
    ?all_of: term ((AND | EXCEPT) term)*
    ?term: (SHELL | READ | WRITE | FETCH | MCP) STRING -> named
        | "effect" NAME -> effect
        | "(" any_of ")"

    NEVER: "never"
    BLOCK: "block"
    ALWAYS: "always"
    ONLY: "only"
    AND: "and"
    EXCEPT: "except"
    SHELL: "shell"
    READ: "read"
    WRITE: "write"
    FETCH: "fetch"
    MCP: "mcp"
    NAME: /[A-Za-z_][A-Za-z0-9_-]*/
    STRING: /"(?:[^"\\]|\\.)*"/
    %ignore /\s+/
"""
_SHOWN = {
    "STRING": "a glob in double quotes",
    "NAME": "an effect's name",
    "LPAR": "`(`",
    "RPAR": "`)`",
    "$END": "the end",
}
_SYNONYMS = {
    **dict.fromkeys(("deny", "forbid"), "block"),
    **dict.fromkeys(("bash", "run", "command"), "shell"),
    **dict.fromkeys(("not", "unless", "but"), "except"),
    "allow": "always",
    "edit": "write",
    "url": "fetch",
}


class Mode(StrEnum):
    NEVER = "never"
    BLOCK = "block"
    ALWAYS = "always"
    ONLY = "only"


class Named(NamedTuple):
    kind: Kind
    glob: str
    span: Span


class EffectName(NamedTuple):
    name: str
    span: Span


class AnyOf(NamedTuple):
    options: tuple[Term, ...]


class AllOf(NamedTuple):
    parts: tuple[Term, ...]
    excepted: tuple[Term, ...]


Term = Named | EffectName | AnyOf | AllOf


class Assertion(NamedTuple):
    mode: Mode
    term: Term
    text: str
    span: Span


def leaves(term: Term, *, excepted: bool = False) -> Iterator[Named | EffectName]:
    """The globs and effects of a term; those after an `except` only if asked for."""
    if isinstance(term, Named | EffectName):
        yield term
        return
    inner = term.options if isinstance(term, AnyOf) else term.parts + term.excepted * excepted
    for part in inner:
        yield from leaves(part, excepted=excepted)


def misreading(assertion: Assertion) -> str | None:
    """Why a verdict would be about other actions than its author sees in the text."""
    for leaf in leaves(assertion.term, excepted=True):
        if not isinstance(leaf, Named):
            continue
        if leaf.kind.is_path and is_windows_rooted(leaf.glob):
            return f"`{leaf.glob}` is a Windows path, and those are not modelled"
        if leaf.kind.is_path and (portable := with_slashes(leaf.glob)):
            return f"a backslash does not separate folders here: write `{portable}`"
        if leaf.kind is Kind.SHELL and (sign := pasted_sign(leaf.glob)):
            return f"`{leaf.glob}` holds {sign}: type it anew, with plain spaces and hyphens"
    return None


def quoted(glob: str) -> str:
    """The STRING that stands for a glob."""
    return '"' + re.sub(r'"|\\(?!\*)', r"\\\g<0>", glob) + '"'


def parse_assertion(text: str, span: Span, effects: Collection[str]) -> Assertion:
    """`span` is where the text is written, perhaps in quotes or folded over lines."""
    from lark import UnexpectedInput

    if len(text) > MAX_FILE_BYTES:
        raise LimitError(f"an invariant is longer than the limit of {MAX_FILE_BYTES:,} characters")
    locate = _locator(text, span)
    try:
        mode, tree = _parser().parse(text).children
    except UnexpectedInput as error:
        raise _explained(error, text, locate) from None

    def term(tree: Any, depth: int) -> Term:
        if depth > MAX_NESTING:
            raise LimitError(f"nested deeper than the limit of {MAX_NESTING} levels", span)
        first, *others = tree.children
        if tree.data == "named":
            return _named(Kind(first), others[0], locate(others[0].start_pos, others[0].end_pos))
        if tree.data == "effect":
            where = locate(first.start_pos, first.end_pos)
            if first not in effects:
                help = did_you_mean(first, effects) or "`policylint rules` lists the effects"
                raise ParseError(f"unknown effect {str(first)!r}", where, help)
            return EffectName(str(first), where)
        if tree.data == "any_of":
            return AnyOf(tuple(term(child, depth + 1) for child in tree.children))
        joined = [*zip(("and", *others[::2]), (first, *others[1::2]), strict=True)]
        parts, excepted = (
            tuple(term(child, depth + 1) for word, child in joined if word == wanted)
            for wanted in ("and", "except")
        )
        return AllOf(parts, excepted)

    return Assertion(Mode(str(mode)), term(tree, 0), text.strip(), span)


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark(_GRAMMAR, start="assertion", parser="lalr", lexer="basic")


def _named(kind: Kind, string: str, span: Span) -> Named:
    glob = re.sub(r'\\(["\\])', r"\1", string[1:-1])
    if len(glob) > MAX_PATTERN_LENGTH or glob.count("*") > MAX_WILDCARDS:
        limits = f"{MAX_PATTERN_LENGTH:,} characters or {MAX_WILDCARDS} wildcards"
        raise LimitError(f"this glob is past the limit of {limits}", span)
    return Named(kind, glob, span)


def _locator(text: str, span: Span) -> Callable[[int, int], Span]:
    """Quoting and folding only add characters, so the text's are found in order in the file's."""
    written, offsets = span.text, []
    position = max(written.find(text), 0)
    for character in text:
        if not character.isspace():
            position = written.find(character, position)
            if position < 0:
                return lambda start, end: span
        offsets.append(span.start + position)
        position += not character.isspace()

    def locate(start: int, end: int) -> Span:
        return Span(span.source, offsets[start], offsets[end - 1] + 1) if end > start else span

    return locate


def _explained(error: UnexpectedInput, text: str, locate: Callable[[int, int], Span]) -> ParseError:
    token = getattr(error, "token", None)
    if token is None:
        start = error.pos_in_stream or 0
        where = locate(start, start + 1)
        if text[start] == '"':
            return ParseError("this string is never closed", where, 'end it with "')
        return ParseError(f"unexpected {text[start]!r}", where, "write a glob in double quotes")
    names = sorted(getattr(error, "accepts", None) or getattr(error, "expected", ()))
    keywords = [name.lower() for name in names if name not in _SHOWN]
    *first, last = [f"`{word}`" for word in keywords] + [_SHOWN[n] for n in names if n in _SHOWN]
    expected = f"{', '.join(first)} or {last}" if first else last
    if token.type == "$END":
        end = len(text.rstrip())
        return ParseError(
            "the invariant ends too early", locate(max(end - 1, 0), end), f"add {expected}"
        )
    likely = _SYNONYMS.get(token.lower()) or closest(token, keywords)
    if likely in keywords:
        help = f"did you mean {likely!r}?"
    elif "STRING" in names:
        help = "write the glob in double quotes"
    elif "NAME" in names:
        help = "an effect's name takes no quotes"
    else:
        help = 'an invariant reads like: never read ".env" or effect git-force-push'
    where = locate(token.start_pos, token.end_pos)
    return ParseError(f"expected {expected}, found `{token}`", where, help)
