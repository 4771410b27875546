"""Reads `policylint.yaml`. Invariants, programs and effects are read by those who use them."""

from __future__ import annotations

import os
from typing import NamedTuple

from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Finding
from policylint.model.limits import check_pattern
from policylint.model.source import Source, Span
from policylint.syntax.document import Node
from policylint.workspace import Workspace

CONFIG_FILE = "policylint.yaml"
FORMAT_VERSION = 1
_KEYS = ("version", "extends", "invariants", "trust", "ignore", "exclude", "programs", "effects")


class Ignore(NamedTuple):
    """Suppresses a check: at one rule, in one file, or both, or else everywhere."""

    check: str
    rule: str | None
    path: str | None
    reason: str
    span: Span

    def covers(self, finding: Finding) -> bool:
        return (
            self.check == finding.check
            and self.rule in (None, finding.rule)
            and self.path in (None, finding.span.source.path)
        )


class Config(NamedTuple):
    """`source` is None where the project has no such file."""

    source: Source | None = None
    ignore: tuple[Ignore, ...] = ()
    trust: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    extends: Node | None = None
    invariants: Node | None = None
    programs: Node | None = None
    effects: Node | None = None


def load_config(workspace: Workspace) -> Config:
    source = workspace.read(CONFIG_FILE)
    if source is None:
        if os.path.islink(workspace.on_disk(CONFIG_FILE)) and workspace.exists(CONFIG_FILE):
            raise PolicylintError(f"{CONFIG_FILE}: a link to a file that does not exist")
        if workspace.exists("policylint.yml"):
            raise PolicylintError("policylint.yml is not read", help=f"rename it to {CONFIG_FILE}")
        return Config()
    from policylint.syntax.yaml import parse_yaml

    document = parse_yaml(source)
    if document.value is None:
        return Config(source)
    _check_version(document)
    members = {key: node for key, node in document.mapping(_KEYS).items() if node.value is not None}
    return Config(
        source,
        ignore=tuple(map(_ignore, members["ignore"].sequence())) if "ignore" in members else (),
        trust=_globs(members.get("trust")),
        exclude=_globs(members.get("exclude")),
        extends=members.get("extends"),
        invariants=members.get("invariants"),
        programs=members.get("programs"),
        effects=members.get("effects"),
    )


def _check_version(document: Node) -> None:
    version = document.get("version")
    if version is not None and version.integer() != FORMAT_VERSION:
        raise version.error(
            f"this policylint reads version {FORMAT_VERSION}, not {version.value}",
            "upgrade policylint, or correct the version",
        )


def _globs(listed: Node | None) -> tuple[str, ...]:
    if listed is None:
        return ()
    for item in listed.one_or_many():
        check_pattern(item.string(), item.span, "*")
    return listed.strings()


def _ignore(entry: Node) -> Ignore:
    members = entry.mapping(("check", "rule", "path", "reason"))
    check = entry.required("check").choice(CHECK_IDS, "check")
    reason = members.get("reason")
    if reason is None or reason.value is None or not reason.string().strip():
        raise entry.error("an ignore needs a reason", "add `reason:` with why this is acceptable")
    rule, path = (members[key].string() if key in members else None for key in ("rule", "path"))
    return Ignore(check, rule, path, reason.string(), entry.span)
