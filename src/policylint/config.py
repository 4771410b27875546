"""Reads `policylint.yaml`. Invariants, programs and effects are read by those who use them."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import NamedTuple

from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Finding
from policylint.model.limits import check_pattern
from policylint.model.source import Source, Span
from policylint.syntax.document import Node
from policylint.workspace import Workspace, folders_above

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
            and self.path in (None, finding.span.source.path, finding.span.source.name)
        )


class Config(NamedTuple):
    """`source` is None where the project has no such file."""

    source: Source | None = None
    ignore: tuple[Ignore, ...] = ()
    trust_entries: tuple[Node, ...] = ()
    exclude_entries: tuple[Node, ...] = ()
    extends: Node | None = None
    invariants: Node | None = None
    programs: Node | None = None
    effects: Node | None = None

    @property
    def trust(self) -> tuple[str, ...]:
        return tuple(entry.value for entry in self.trust_entries)

    @property
    def exclude(self) -> tuple[str, ...]:
        return tuple(entry.value for entry in self.exclude_entries)

    @property
    def states_invariants(self) -> bool:
        return self.extends is not None or self.invariants is not None


def load_config(workspace: Workspace) -> Config:
    """A project that states no invariants has those of the nearest folder above that does."""
    own = own_config(workspace)
    if own.states_invariants or workspace.config_file:
        return own
    for folder in folders_above(*workspace.stored):
        path = os.path.join(os.path.relpath(folder, workspace.stored.root), CONFIG_FILE)
        if (above := _parsed(workspace, path)).states_invariants:
            return own._replace(
                extends=above.extends,
                invariants=above.invariants,
                trust_entries=above.trust_entries + own.trust_entries,
                programs=own.programs or above.programs,
                effects=own.effects or above.effects,
            )
    return own


def config_path(workspace: Workspace) -> str:
    return workspace.name_of(workspace.config_file) if workspace.config_file else CONFIG_FILE


def own_config(workspace: Workspace) -> Config:
    path = config_path(workspace)
    config = _parsed(workspace, path)
    if config.source is None:
        if workspace.config_file:
            raise PolicylintError(f"{workspace.config_file}: no such file")
        if os.path.islink(workspace.on_disk(path)) and workspace.exists(path):
            raise PolicylintError(f"{path}: a link to a file that does not exist")
        if workspace.exists("policylint.yml"):
            raise PolicylintError("policylint.yml is not read", help=f"rename it to {CONFIG_FILE}")
    return config


def _parsed(workspace: Workspace, path: str) -> Config:
    source = workspace.read(path)
    if source is None:
        return Config()
    source = replace(source, path=path)
    from policylint.syntax.yaml import parse_yaml

    document = parse_yaml(source)
    if document.value is None:
        return Config(source)
    _check_version(document)
    members = {key: node for key, node in document.mapping(_KEYS).items() if node.value is not None}
    return Config(
        source,
        ignore=tuple(map(_ignore, members["ignore"].sequence())) if "ignore" in members else (),
        trust_entries=_globs(members.get("trust")),
        exclude_entries=_globs(members.get("exclude")),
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


def _globs(listed: Node | None) -> tuple[Node, ...]:
    if listed is None:
        return ()
    for item in listed.one_or_many():
        check_pattern(item.string(), item.span, "*")
    return tuple(listed.one_or_many())


def _ignore(entry: Node) -> Ignore:
    members = entry.mapping(("check", "rule", "path", "reason"))
    check = entry.required("check").choice(CHECK_IDS, "check")
    reason = members.get("reason")
    if reason is None or reason.value is None or not reason.string().strip():
        raise entry.error("an ignore needs a reason", "add `reason:` with why this is acceptable")
    rule, path = (members[key].string() if key in members else None for key in ("rule", "path"))
    return Ignore(check, rule, path, reason.string(), entry.span)
