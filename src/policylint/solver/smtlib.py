"""A query as regular expressions in SMT-LIB."""

from policylint.model import charset
from policylint.model.charset import CharSet, Translation
from policylint.model.pattern import (
    ANYTHING,
    Chars,
    Complement,
    Concat,
    Deferred,
    Intersection,
    Literal,
    Pattern,
    Repeat,
    Union,
    View,
)
from policylint.solver.answers import Query
from policylint.solver.logic import declared, script
from policylint.solver.order import in_order

_MOST_PLAIN_PARTS = 150
_SHORT_TERM = 160  # reads better in place than under a name
_LAST_CHARACTER = 0x2FFFF  # SMT-LIB strings end here

_Views = tuple[Translation, ...]


class Unencodable(Exception):
    """The query tells apart characters that SMT-LIB does not have."""


def regex_script(query: Query) -> str:
    """Its models are the query's members."""
    encoder = _Encoder()
    sides = {"in": query.inside, "out": query.outside}
    terms = {
        f"{side}{number}": encoder.term(pattern, ())
        for side, patterns in sides.items()
        for number, pattern in enumerate(patterns, 1)
    }
    named = {name: term for term, name in encoder.names.items()} | terms
    members = [name if name.startswith("in") else f"(re.comp {name})" for name in terms]
    lines = [declared("action", sort="String")]
    lines += [f"(define-fun {name} () RegLan {term})" for name, term in named.items()]
    lines.append(f"(assert (str.in_re action {_apply('re.inter', members or ['re.all'])}))")
    return script("QF_S", lines)


def is_plain(query: Query) -> bool:
    """Whether it is small and free of quoting, so that solvers settle its regexes at once."""
    pending, size = [*query.inside, *query.outside], 0
    while pending and size < _MOST_PLAIN_PARTS:
        size += 1
        match pending.pop():
            case View(translation=translation, inner=inner):
                size += _MOST_PLAIN_PARTS * bool(translation.erased)
                pending.append(inner)
            case Concat(head=head, tail=tail):
                pending += (head, tail)
            case Union(options=parts) | Intersection(parts=parts):
                pending += parts
            case Repeat(inner=inner) | Complement(inner=inner):
                pending.append(inner)
            case Literal(text=text):
                size += len(text) // 10  # z3 stalls on a union of many long ones
            case Deferred():
                return False
    return not pending and size < _MOST_PLAIN_PARTS


class _Encoder:
    """Under views, a character becomes its preimage followed by any erased characters."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._known: dict[tuple[Pattern, _Views], str] = {}

    def term(self, pattern: Pattern, views: _Views) -> str:
        if (pattern, views) not in self._known:
            self._known[pattern, views] = self._name(self._encode(pattern, views))
        return self._known[pattern, views]

    def _name(self, term: str) -> str:
        if len(term) < _SHORT_TERM:
            return term
        return self.names.setdefault(term, f"r{len(self.names)}")

    def _encode(self, pattern: Pattern, views: _Views) -> str:
        match pattern:
            case _ if pattern is ANYTHING:
                return self._everything(views)
            case Literal(text=text) if not views or not text:
                return f"(str.to_re {_string(text)})"
            case Literal(text=text):
                return _apply("re.++", [self._character(1 << ord(c), views) for c in text])
            case Chars(members=members):
                return self._character(members, views)
            case Concat():
                return _apply("re.++", [self.term(part, views) for part in _sequence(pattern)])
            case Union(options=options):
                return _apply("re.union", self._terms(options, views))
            case Intersection(parts=parts):
                return _apply("re.inter", self._terms(parts, views))
            case Repeat(inner=inner, least=least, most=most):
                return _repeat(self.term(inner, views), least, most)
            case Complement(inner=inner):
                return f"(re.inter {self._everything(views)} (re.comp {self.term(inner, views)}))"
            case View(translation=translation, inner=inner):
                return self._view(translation, inner, views)
            case Deferred(inner=inner):
                return self.term(inner, views)
        raise TypeError(f"unknown Pattern {pattern!r}")

    def _terms(self, patterns: frozenset[Pattern], views: _Views) -> list[str]:
        return [self.term(p, views) for p in in_order(patterns)]

    def _view(self, translation: Translation, inner: Pattern, views: _Views) -> str:
        body = self.term(inner, (*views, translation))
        if not translation.erased:
            return body
        return f"(re.++ (re.* {self._character(translation.erased, views)}) {body})"

    def _character(self, members: CharSet, views: _Views) -> str:
        term = _class(_preimage(members, views))
        if erased := _erased(views):
            term = f"(re.++ {term} {self._name(f'(re.* {_class(erased)})')})"
        return self._name(term)

    def _everything(self, views: _Views) -> str:
        erased = _erased(views)
        return self._name(f"(re.opt (re.++ {_class(~erased)} re.all))") if erased else "re.all"


def _sequence(pattern: Pattern) -> list[Pattern]:
    parts = []
    while isinstance(pattern, Concat):
        parts.append(pattern.head)
        pattern = pattern.tail
    return [*parts, pattern]


def _preimage(members: CharSet, views: _Views) -> CharSet:
    for translation in reversed(views):
        members = translation.preimage(members)
    return members


def _erased(views: _Views) -> CharSet:
    return ~_preimage(charset.ALL, views)


def _class(members: CharSet) -> str:
    if members == charset.ALL:
        return "re.allchar"
    terms = []
    for first, last in charset.ranges(members):
        low = _string(chr(first))
        high = _string(chr(_LAST_CHARACTER if last == charset.LAST_CODE_POINT else last))
        terms.append(f"(str.to_re {low})" if low == high else f"(re.range {low} {high})")
    return _apply("re.union", terms or ["re.none"])


def _repeat(term: str, least: int, most: int | None) -> str:
    if most is not None:
        return f"((_ re.loop {least} {most}) {term})"
    if least > 1:
        return f"(re.++ ((_ re.loop {least} {least}) {term}) (re.* {term}))"
    return f"(re.+ {term})" if least else f"(re.* {term})"


def _apply(operator: str, terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({operator} {' '.join(terms)})"


def _string(text: str) -> str:
    if text and ord(max(text)) > _LAST_CHARACTER:
        raise Unencodable(f"SMT-LIB has no character U+{ord(max(text)):X}")
    escaped = (c if " " <= c <= "~" and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text)
    return f'"{"".join(escaped)}"'
