"""Skills and commands: their `allowed-tools`, `disallowed-tools` and hooks."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.claude import files
from policylint.agents.claude.front_matter import FrontMatter
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.agents.hooks import Handler, handlers_in
from policylint.model.action import Decision
from policylint.model.source import Source, Span
from policylint.syntax.frontmatter import stray_key
from policylint.workspace import Workspace

KEYS = {"allowed-tools": Decision.ALLOW, "disallowed-tools": Decision.DENY}

_KEY = "(?i:(?:dis)?allowed[-_]?tools)"
_OF_SUB_AGENTS = "tools|permissions|permission-?[mM]ode"


class Skill(NamedTuple):
    """`misspelt` are keys that were meant to hold rules, and are not read.

    `stray` is such a key outside the front matter.
    """

    name: str
    source: Source
    rules: list[Written]
    handlers: list[Handler]
    misspelt: list[Span]
    stray: Span | None


def read_skills(workspace: Workspace, folder: files.Folder) -> Iterator[Skill]:
    """Only those that have a say in permissions."""
    for glob in files.SKILLS:
        for source in filter(None, map(workspace.read, workspace.find(f"{folder.path}/{glob}"))):
            skill = _skill(source, folder, workspace)
            if skill.rules or skill.handlers or skill.misspelt or skill.stray:
                yield skill


def _skill(source: Source, holder: files.Folder, workspace: Workspace) -> Skill:
    places = workspace.places
    folder, file = posixpath.split(source.path)
    name = f"skill {posixpath.basename(folder)}"
    if file != "SKILL.md":
        name = f"command /{source.path.partition('commands/')[2][:-3].replace('/', ':')}"
    front = FrontMatter(source)
    rules = []
    for key, decision in KEYS.items():
        for text, span in front.listed(key):
            rule = parse_rule(text, decision, holder.scope, span)
            if rule.tool == "Bash" and rule.specifier:
                specifier = rule.specifier.replace("${CLAUDE_SKILL_DIR}", places.absolute(folder))
                specifier = specifier.replace("${CLAUDE_PROJECT_DIR}", places.root)
                if holder.plugin:
                    specifier = specifier.replace(
                        "${CLAUDE_PLUGIN_ROOT}", places.absolute(holder.path)
                    )
                rule = rule._replace(specifier=specifier)
            rules.append(rule)
    unread = _KEY if "allowed-tools" in front.keys else f"{_KEY}|{_OF_SUB_AGENTS}"
    misspelt = (
        own for own in front.keys.items() if own[0] not in KEYS and re.fullmatch(unread, own[0])
    )
    return Skill(
        holder.owning(name),
        source,
        rules,
        list(
            handlers_in(
                front.get("hooks"),
                holder.scope,
                workspace,
                holder.path if holder.plugin else folder,
            )
        ),
        [span for key, span in misspelt if key != "tools" or _names_own_tool(front)],
        stray_key(source, _KEY, front.span.end if front.span else 0),
    )


def _names_own_tool(front: FrontMatter) -> bool:
    """Other agents read the same commands, and `tools` may be a list of theirs."""
    return any(re.match(r"[A-Z]|mcp__", text) for text, _ in front.listed("tools"))
