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
from policylint.syntax.frontmatter import find_frontmatter, stray_key
from policylint.syntax.yaml import parse_yaml
from policylint.workspace import Workspace

KEYS = {"allowed-tools": Decision.ALLOW, "disallowed-tools": Decision.DENY}

_KEY = "(?i:(?:dis)?allowed[-_]?tools)"
# A key at the indentation {0}, and its value down to the next key.
_FIELD = rf"""(?m)^{{0}}["']?({_KEY})["']?[ \t]*:[ \t]*(.*(?:\n(?:{{0}}[ \t-].*|\r?$))*)"""
_INDENT = re.compile(r"(?m)^([ \t]*+)[^#\s]")
_RULE = re.compile(r"(?:\([^)]*\)?|[^\s,(])+")
_NEEDS_YAML = re.compile(r"""\A["'[>|&*!]|\A\s*\n| #""")


class Skill(NamedTuple):
    """`misspelt` are keys that were meant to hold rules, and are not read.

    `stray` is such a key outside the front matter.
    """

    name: str
    source: Source
    rules: list[Written]
    misspelt: list[Span]
    stray: Span | None


def read_skills(workspace: Workspace) -> Iterator[Skill]:
    """Only those that have a say in permissions."""
    scopes = dict.fromkeys(files.PROJECT_SKILLS, Scope.PROJECT)
    if workspace.user_layers and workspace.places.root != workspace.places.home:
        scopes |= dict.fromkeys(files.USER_SKILLS, Scope.USER)
    for glob, scope in scopes.items():
        for source in filter(None, map(workspace.read, workspace.find(glob))):
            skill = _skill(source, scope, workspace.places)
            if skill.rules or skill.misspelt or skill.stray:
                yield skill


def _skill(source: Source, scope: Scope, places: Places) -> Skill:
    folder, file = posixpath.split(source.path)
    name = f"skill {posixpath.basename(folder)}"
    if file != "SKILL.md":
        name = f"command /{source.path.partition('/commands/')[2][:-3].replace('/', ':')}"
    frontmatter = find_frontmatter(source)
    stray = stray_key(source, _KEY, frontmatter.end if frontmatter else 0)
    skill = Skill(f"the user's {name}" if scope is Scope.USER else name, source, [], [], stray)
    for field in _fields(frontmatter) if frontmatter else ():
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


def _fields(frontmatter: Span) -> Iterator[re.Match[str]]:
    source, start, end = frontmatter
    first = _INDENT.search(source.text, start, end)
    return re.compile(_FIELD.format(first[1] if first else "")).finditer(source.text, start, end)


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
