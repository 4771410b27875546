"""Finds the credentials in a file by the keys that they stand under, whatever its layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from policylint.model.errors import PolicylintError
from policylint.model.secrets import Secrets, is_chosen, is_plain
from policylint.model.source import Source, Span
from policylint.syntax.document import Node

_NAMES = (
    "pass|password|passwd|passphrase|pwd?|secret|token|credentials?|auth|authorization|cookie|key"
)
_HOLDERS = "env|environment|headers|params|set"
_NAMED = re.compile(rf"(?i)[\w.-]*(?:{_NAMES})")
_HOLDER = re.compile(rf"(?i)(?:[\w.-]*[_.-])?(?:{_HOLDERS})(?:\.\w+)?")
_WORTH_PARSING = re.compile(
    rf"""(?:{_NAMES}|{_HOLDERS})["']?(?:\s*+[:=\]](?!\*)|\.\w++"? *[:=]|["'],)"""
)
_NO_CREDENTIAL = re.compile(r"allow|ask|deny|\$[A-Z_0-9]+|\$\{[^}]*\}|\{(?:env|file):[^}]*\}|")
# For what no parser sees: a comment, or a file with a syntax error.
_MEMBER = re.compile(
    r"""(?m)(?:(["'])([\w.-]++)\1|(?:^|[{,#])[ \t]*+([\w.-]++))"""
    r"""\s*+[:=]\s*+("(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
)


@lru_cache(maxsize=64)
def secrets_in(source: Source) -> Secrets:
    found = [Secrets.found_in([source.text])]
    for member in _MEMBER.finditer(source.text):
        key, span = member[2] or member[3], source.span(*member.span(4))
        start = member.start(2 if member[2] else 3)
        found += _under(key, start, span, span.text.strip("\"'"), is_variable=key.isupper())
    if _WORTH_PARSING.search(source.text.lower()):
        with suppress(PolicylintError):
            if document := _parsed(replace(source, encoding="utf-8")):
                found += _below(document, is_holder=False)
    return Secrets().merged(*found)


def secrets_in_error(error: PolicylintError) -> Secrets:
    own = Secrets.found_in([error.message])
    return own.merged(secrets_in(error.span.source)) if error.span else own


def _parsed(source: Source) -> Node | None:
    if source.path.endswith(".toml"):
        from policylint.syntax.toml import parse_toml

        return parse_toml(source, version_1_1=True)
    if source.path.endswith((".md", ".yaml", ".yml")):
        from policylint.syntax.frontmatter import find_frontmatter
        from policylint.syntax.yaml import parse_yaml

        if not source.path.endswith(".md"):
            return parse_yaml(source)
        head = find_frontmatter(source, lenient=True)
        is_needed = head and _WORTH_PARSING.search(head.text.lower())
        return parse_yaml(source, head.start, head.end) if head and is_needed else None
    from policylint.syntax.json import parse_json

    return parse_json(source, comments=True, trailing_commas=True)


def _below(parent: Node, is_holder: bool) -> Iterator[Secrets]:
    if isinstance(parent.value, dict):
        members = [
            (key, own) for key, last in parent.value.items() for own in (*last.overridden, last)
        ]
    else:  # in a list of arguments, an option names what follows it
        items = [*parent.children()]
        options = (item.value if str(item.value).startswith("--") else "" for item in items)
        members = [*zip(("", *options), items, strict=False)]
    for key, node in members:
        if isinstance(node.value, dict | list):
            yield from _below(node, is_holder=bool(_HOLDER.fullmatch(key)))
        elif isinstance(node.value, str | int) and not isinstance(node.value, bool):
            start = node.member_span.start
            yield from _under(key, start, node.span, str(node.value), is_variable=is_holder)


def _under(key: str, start: int, span: Span, value: str, is_variable: bool) -> Iterator[Secrets]:
    """A value may be a word that rules hold too, so it is masked only where it follows its key."""
    is_named = _NAMED.fullmatch(key) is not None
    if _NO_CREDENTIAL.fullmatch(value) or not (is_named or (is_variable and not is_plain(value))):
        return
    lead = span.source.text[start : span.start].rpartition("\n")[2].lstrip()
    first, *others = (line.strip() for line in span.text.split("\n"))
    anywhere = [value] if is_named and is_chosen(value) else []
    yield Secrets((*anywhere, *others), ((lead, first),))
