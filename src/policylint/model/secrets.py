"""Recognises credentials in text, and keeps them out of all output."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from policylint.model.charset import LOWER_CASE

_NAME = r"(?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)"
_VALUE = r"""(?:[^\s"'`\\;&|()<>]|\\+\$)"""
_QUOTED = r"""\\*["']([^\s"'\\]+)\\*["']"""
_OPEN = r"""(?:\\*["'])?"""

# What it is, lower-case text without which the regex need not run, and the regex.
_ISSUED = (
    ("a GitHub token", ("gh",), r"\b(gh[pousr]_[A-Za-z0-9]{30,})"),
    ("a GitHub token", ("github_pat_",), r"\b(github_pat_\w{30,})"),
    ("a GitLab token", ("glpat-",), r"\b(glpat-[\w-]{20,})"),
    ("an AWS key", ("akia", "asia"), r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
    ("an API key", ("sk-",), r"(?<![\w-])(sk-(?=[\w-]*[A-Za-z0-9]{16})[\w-]{20,})"),
    ("a Stripe key", ("k_live_", "k_test_"), r"\b([sr]k_(?:live|test)_[A-Za-z0-9]{16,})"),
    ("a Slack token", ("xox",), r"\b(xox[abeprs]-[A-Za-z0-9-]{16,})"),
    ("a webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{24,})"),
    ("a webhook", ("/api/webhooks/",), r"/api/webhooks/\d+/([\w-]{30,})"),
    ("a Google API key", ("aiza",), r"\b(AIza[\w-]{35})"),
    ("an access token", ("npm_", "hf_", "sbp_"), r"\b((?:npm|hf|sbp)_[A-Za-z0-9]{30,})"),
    ("a PyPI token", ("pypi-",), r"\b(pypi-AgE[\w-]{30,})"),
    ("a signed token", ("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})"),
)
_NAMES = ("pass", "secret", "token", "key")
_BY_CONTEXT = (
    ("a password", ("://",), rf"://[^\s:/@\"']{{0,100}}:((?:(?![@/]){_VALUE})+)@"),
    ("a token", ("bearer",), rf"(?i)\bbearer +({_VALUE}{{8,}})"),
    ("a token", ("authorization",), rf"(?i)authorization: *(?:basic|token) +({_VALUE}{{8,}})"),
    (
        "a password",
        ("curl",),
        rf"\bcurl\b.{{0,300}}?[ :](?:-u|--user)[ =]?{_OPEN}[\w.@-]+:({_VALUE}+)",
    ),
    ("a password", ("sshpass",), rf"\bsshpass[ :]+-p *{_OPEN}({_VALUE}+)"),
    (
        "a password",
        ("mysql", "mariadb"),
        rf"\b(?:mysql|mariadb).{{0,300}}?[ :]-p{_OPEN}({_VALUE}+)",
    ),
    ("a password", ("redis-cli",), rf"\bredis-cli\b.{{0,300}}?[ :]-a +{_OPEN}({_VALUE}+)"),
    ("a password", ("_pwd=", "_pass="), rf"_(?:PWD|PASS)={_OPEN}({_VALUE}+)"),
    ("a credential", _NAMES, rf"(?i){_NAME}(?:[_-]key)?{_OPEN}(?:=|: ?){_OPEN}({_VALUE}+)"),
    ("a credential", _NAMES, rf"(?i){_NAME}(?:[_-]key)?{_OPEN} *[=:] *{_QUOTED}"),
    ("a credential", _NAMES, rf"(?i)[ :\"']--[a-z-]{{0,20}}{_NAME} +{_OPEN}({_VALUE}{{8,}})"),
)
_HINTS = {hint for _, hints, _ in (*_ISSUED, *_BY_CONTEXT) for hint in hints}
_PLACEHOLDER = re.compile(
    r"(?i)^[-/~.%]|[*{}]|^(.)\1*$|x{4}|\.\.\.|example|your|dummy|fake|sample|placeholder|redacted"
    r"|\$(?:\(|$)|^\\*\$[a-z_]+\d?\b|(?-i:\$[A-Z_]{2}[A-Z_0-9]*\b)"  # a variable, not a `$`
    r"|change.?me|invalid|test|123456|^(?:true|false|null|none)$"
)
_WORDS = re.compile(r"[A-Z]?[a-z]++(?:[_.:/-]?[A-Z]?[a-z]++){0,8}\d{0,2}|[A-Z_]+|\d{1,7}")
_BETWEEN_ITEMS = re.compile(r"""["'], ?["']""")
_QUOTING = "\"'\\"
_FOLD = LOWER_CASE.table | dict.fromkeys(map(ord, _QUOTING), "")
_SHORTEST = 6
_MASK = "\N{BULLET}"


class Secret(NamedTuple):
    value: str
    description: str


@lru_cache(maxsize=1024)
def find_secrets(text: str) -> tuple[Secret, ...]:
    """Values that look issued by a service, or stand where a credential does and are no word."""
    if not any(map(text.lower().__contains__, _HINTS)):
        return ()
    if "\n" in text:  # none spans lines, and after an edit most lines are known
        return tuple(secret for line in text.split("\n") for secret in find_secrets(line))
    return tuple(_secrets_in(text))


def _secrets_in(text: str) -> Iterator[Secret]:
    text = _BETWEEN_ITEMS.sub(" ", text)  # a command may be written as a list of words
    lowered = text.lower()
    for shapes in (_ISSUED, _BY_CONTEXT):
        for description, hints, regex in shapes:
            if any(hint in lowered for hint in hints):
                for found in re.finditer(regex, text):
                    value = found[1].removesuffix(":*").rstrip(",")
                    if _is_issued(value) if shapes is _ISSUED else is_chosen(value):
                        yield Secret(value, description)


def _is_issued(value: str) -> bool:
    return len(set(value)) > 5


def is_chosen(value: str) -> bool:
    return not is_plain(value) and not _PLACEHOLDER.search(value)


def is_plain(value: str) -> bool:
    """Too short for a credential, a few words, or a path."""
    is_words = len(value) <= 24 and _WORDS.fullmatch(value) is not None
    return len(value) < _SHORTEST or is_words or value.startswith(("/", "~/", "./"))


class Secrets(NamedTuple):
    """The credentials in a project's files. Masking keeps lengths, so columns stay right.

    `values` are masked anywhere. Of each of `members`, the second text is, after the first.
    """

    values: tuple[str, ...] = ()
    members: tuple[tuple[str, str], ...] = ()

    @classmethod
    def found_in(cls, texts: Iterable[str]) -> Secrets:
        return cls(tuple(sorted({secret.value for text in texts for secret in find_secrets(text)})))

    def merged(self, *others: Secrets) -> Secrets:
        values = {value for own in (self, *others) for value in own.values}
        members = {member for own in (self, *others) for member in own.members}
        return Secrets(tuple(sorted(values)), tuple(sorted(members)))

    def mask(self, text: str) -> str:
        """A witness may hold a credential in another case, or with quotes inside it."""
        found = list(_occurrences(self, text.translate(_FOLD))) if any(self) else None
        if not found:
            return text
        offsets = [offset for offset, character in enumerate(text) if character not in _QUOTING]
        shown = list(text)
        for first, last in found:
            start, end = offsets[first], offsets[last] + 1
            shown[start:end] = _MASK * (end - start)
        return "".join(shown)

    def mask_json(self, data: Any) -> Any:
        if not any(self):
            return data
        if isinstance(data, dict):
            return {key: self.mask_json(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.mask_json(item) for item in data]
        return self.mask(data) if isinstance(data, str) else data

    def __repr__(self) -> str:
        return f"Secrets({len(self.values) + len(self.members)} hidden)"


def _occurrences(secrets: Secrets, folded: str) -> Iterator[tuple[int, int]]:
    """The first and last offset of each, in a time that does not grow with their number."""
    leads, lengths = _index(secrets)
    for start in range(len(folded) - _SHORTEST + 1):
        for length in lengths.get(folded[start : start + _SHORTEST], ()):
            if start + length <= len(folded) and (text := folded[start : start + length]) in leads:
                yield start + leads[text], start + length - 1


@lru_cache(maxsize=8)
def _index(secrets: Secrets) -> tuple[dict[str, int], dict[str, set[int]]]:
    """The folded texts, each with the length of its lead; and their lengths by how they begin."""
    pairs = (*secrets.members, *(("", value) for value in secrets.values))
    folded = ((lead.translate(_FOLD), value.translate(_FOLD)) for lead, value in pairs)
    leads = {lead + value: len(lead) for lead, value in folded if value}
    lengths: dict[str, set[int]] = {}
    for text in leads:
        lengths.setdefault(text[:_SHORTEST], set()).add(len(text))
    return leads, lengths
