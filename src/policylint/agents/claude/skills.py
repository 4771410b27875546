"""`allowed-tools` and `disallowed-tools` in skills and commands."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.claude import files
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.model.action import Decision, Places
from policylint.model.errors import ParseError
from policylint.model.rule import Scope
from policylint.model.source import Source, Span
from policylint.syntax.frontmatter import find_frontmatter
from policylint.syntax.yaml import parse_yaml
from policylint.workspace import Workspace

KEYS = {"allowed-tools": Decision.ALLOW, "disallowed-tools": Decision.DENY}

# A key, and its value down to the next key.
_FIELD = re.compile(r"(?im)^((?:dis)?allowed[-_]?tools):[ \t]*(.*(?:\n(?:[ \t-].*|\r?$))*)")
_RULE = re.compile(r"(?:\([^)]*\)?|[^\s,(])+")
_NEEDS_YAML = re.compile(r"""\A["'[>|&*!]|\A\s*\n| #""")


class Skill(NamedTuple):
    """`misspelt` are keys that were meant to hold rules, and are not read."""

    name: str
    source: Source
    rules: list[Written]
    misspelt: list[Span]


def read_skills(workspace: Workspace) -> Iterator[Skill]:
    """Only those that have a say in permissions."""
    scopes = dict.fromkeys(files.PROJECT_SKILLS, Scope.PROJECT)
    if workspace.user_layers and workspace.places.root != workspace.places.home:
        scopes |= dict.fromkeys(files.USER_SKILLS, Scope.USER)
    for glob, scope in scopes.items():
        for source in filter(None, map(workspace.read, workspace.find(glob))):
            skill = _skill(source, scope, workspace.places)
            if skill.rules or skill.misspelt:
                yield skill


def _skill(source: Source, scope: Scope, places: Places) -> Skill:
    folder, file = posixpath.split(source.path)
    name = f"skill {posixpath.basename(folder)}"
    if file != "SKILL.md":
        name = f"command /{source.path.partition('/commands/')[2][:-3].replace('/', ':')}"
    skill = Skill(f"the user's {name}" if scope is Scope.USER else name, source, [], [])
    frontmatter = find_frontmatter(source)
    for field in _FIELD.finditer(source.text, *frontmatter[1:]) if frontmatter else ():
        if field[1] not in KEYS:
            skill.misspelt.append(source.span(*field.span(1)))
            continue
        for text, span in _listed(source, field):
            rule = parse_rule(text, KEYS[field[1]], scope, span)
            if rule.tool == "Bash" and rule.specifier:
                specifier = rule.specifier.replace("${CLAUDE_SKILL_DIR}", places.absolute(folder))
                rule = rule._replace(
                    specifier=specifier.replace("${CLAUDE_PROJECT_DIR}", places.root)
                )
            skill.rules.append(rule)
    return skill


def _listed(source: Source, field: re.Match[str]) -> Iterator[tuple[str, Span]]:
    """Rules are parted by commas and blanks outside parentheses, inside a list's items too."""
    for value, within in _values(source, field):
        offset = within.start
        for rule in _RULE.findall(value):
            start = source.text.find(rule, offset, within.end)
            if start < 0:  # it is spelt with escapes
                yield rule, within
            else:
                offset = start + len(rule)
                yield rule, source.span(start, offset)


def _values(source: Source, field: re.Match[str]) -> list[tuple[str, Span]]:
    """The engine, too, falls back on the plain text where the YAML is not valid."""
    plain = [(field[2], source.span(*field.span(2)))]
    if not _NEEDS_YAML.search(field[2]):
        return plain
    try:
        node = parse_yaml(source, *field.span()).get(field[1])
    except ParseError:
        return plain
    items = node.one_or_many() if node else []
    return [(item.value, item.span) for item in items if isinstance(item.value, str)]
