"""A neutral rule as a member of one of VS Code's maps."""

import json
import re
from typing import NamedTuple

from policylint.agents.vscode import keys
from policylint.model.action import Decision, Kind
from policylint.model.glob import RuleSpec, pieces
from policylint.syntax.regex import escape_regex


class Member(NamedTuple):
    setting: str
    key: str
    approves: bool


def member_of(spec: RuleSpec) -> Member | None:
    """An allow comes out no wider than its glob, and an ask no narrower. A deny cannot be said."""
    if spec.decision is Decision.DENY or spec.glob.kind not in _KEYS:
        return None
    setting, key_of = _KEYS[spec.glob.kind]
    approves = spec.decision is Decision.ALLOW
    key = key_of(spec.glob.text, approves)
    return Member(setting, key, approves) if key else None


def describe(spec: RuleSpec) -> str | None:
    member = member_of(spec)
    return member and json.dumps({member.key: member.approves}, ensure_ascii=False)[1:-1]


def _command(text: str, approves: bool) -> str | None:
    """An allow is a regex: the plain key `git diff` would also let `git diff-tree` through."""
    if not text.strip("*"):
        return "/.*/"
    head = text.removesuffix(" *")
    if head != text and not approves and re.fullmatch(r"[\w .=:@-]*\w", head, re.ASCII):
        return head
    regex = ".*".join(map(escape_regex, pieces(head))).replace("\n", r"\n")
    end = "$" if head == text else "( |$)"
    flags = "s" if not approves and len(pieces(head)) > 1 else ""
    return f"/^{(regex + end).removesuffix('.*$')}/{flags}"


def _path(text: str, approves: bool) -> str | None:
    """Edits outside the project always ask, and no glob reaches them."""
    if text.startswith(("/", "~", "../")) or re.search(r"[^/]\*\*|\*\*[^/]|\\\*", text):
        return None
    key = re.sub(r"[?{[]", r"[\g<0>]", text.removeprefix("./"))
    return f"{key}/*" if approves and key.endswith("/**") else key  # `a/**` also matches `a`


def _url(text: str, approves: bool) -> str | None:
    """A key also covers what lies below its path, so only such a glob can be an allow."""
    if text == "*":
        return "*"
    parts = re.fullmatch(r"(https?|\*|http\*)://([^/?#]+)(/[^?#]*|)", text)
    if not parts:
        return None
    scheme, host, path = parts.groups()
    if approves:
        is_whole = (
            path.endswith("/*") and "*" not in scheme and not re.search(r"(?<![^.])\*\.", host)
        )
        return (text.removesuffix("/*") if path == "/*" else text) if is_whole else None
    folder = path.partition("*")[0].rpartition("/")[0] if "*" in path else path
    # A `*` in the host may run on into the path or the query, where no key can follow it.
    return None if "*" in host else f"{'' if '*' in scheme else f'{scheme}://'}{host}{folder}"


_KEYS = {
    Kind.SHELL: (keys.TERMINAL, _command),
    Kind.WRITE: (keys.EDITS, _path),
    Kind.FETCH: (keys.URLS, _url),
}
