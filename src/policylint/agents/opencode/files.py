"""Finds OpenCode's files, in the order in which it merges them, and parses each as it does."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.opencode import AGENT_GLOBS, GLOBAL, NAMES
from policylint.model.errors import ParseError
from policylint.model.rule import Scope
from policylint.model.source import Source, Span
from policylint.syntax.document import Node, require_utf8
from policylint.syntax.frontmatter import find_frontmatter
from policylint.syntax.json import parse_json
from policylint.syntax.windows_paths import is_windows_rooted
from policylint.syntax.yaml import parse_yaml
from policylint.workspace import Workspace

# A JSON string or comment, or else a `{env:…}` or `{file:…}` that stands for a whole value.
_BARE_VARIABLE = r'"(?:[^"\\]|\\.)*+"?|//.*|(\{(?:env|file):[^{}\r\n]+\})'
# A top-level YAML value that holds a colon, which OpenCode quotes when its first attempt fails.
_PROSE_WITH_COLON = r"""(?m)^([A-Za-z_]\w*[ \t]*:[ \t]*+)((?!["'])[^:\r\n]*:[^\r\n]*)"""


class File(NamedTuple):
    """`agent` is the name that a Markdown file's path gives; `is_mode`, if in a mode folder."""

    source: Source
    scope: Scope
    agent: str | None = None
    is_mode: bool = False


def find_files(workspace: Workspace) -> list[File]:
    def configs(scope: Scope, folder: str, *names: str) -> Iterator[File]:
        for name in (*names, *NAMES):
            if (source := workspace.read(f"{folder}/{name}")) is not None:
                yield File(source, scope)

    def agents(scope: Scope, folder: str) -> Iterator[File]:
        for glob in AGENT_GLOBS:
            base = workspace.places.absolute(f"{folder}/{glob.partition('/')[0]}")
            for path in workspace.find(f"{folder}/{glob}"):
                if (source := workspace.read(path)) is not None:
                    name = workspace.places.absolute(path)[len(base) + 1 : -len(".md")]
                    yield File(source, scope, name, glob.startswith("mode"))

    layers = (
        (configs, Scope.USER, GLOBAL, "config.json"),
        (configs, Scope.PROJECT, "."),
        (agents, Scope.USER, GLOBAL),
        (configs, Scope.PROJECT, ".opencode"),
        (agents, Scope.PROJECT, ".opencode"),
        (configs, Scope.USER, "~/.opencode"),
        (agents, Scope.USER, "~/.opencode"),
        (configs, Scope.MANAGED, "/etc/opencode"),
    )
    found: dict[str, File] = {}
    for read, scope, *where in layers:
        if workspace.reads(where[0]):
            for file in read(scope, *where):
                found.setdefault(file.source.path, file)
    return list(found.values())


def parse_config(source: Source) -> Node | None:
    """None for a file of no bytes at all, which is the only blank one that OpenCode accepts."""
    if not source.text:
        return None
    text = source.text
    if "{env:" in text or "{file:" in text:
        text = re.sub(_BARE_VARIABLE, lambda m: "0".ljust(len(m[0])) if m[1] else m[0], text)
    root = parse_json(replace(source, text=text), comments=True, trailing_commas=True)
    return root if text == source.text else _restored(root, source)


def file_references(source: Source) -> Iterator[tuple[Span, str]]:
    """Each `{file:…}` outside a line of comment, and the path that it names."""
    for found in re.finditer(r"(?m)^[ \t]*+//.*|\{file:([^{}]+)\}", source.text):
        if path := found[1]:
            if not path.startswith("~/") and not is_windows_rooted(path):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), path))
            yield source.span(*found.span()), path


def parse_agent(source: Source) -> Node | None:
    """Invalid YAML, a key given twice included, is a `ParseError`."""
    header = find_frontmatter(source, lenient=True)
    if header is None:
        return None
    require_utf8(source)
    try:
        root = parse_yaml(source, header.start, header.end)
    except ParseError:
        text = re.sub(_PROSE_WITH_COLON, lambda m: m[1] + "x" * len(m[2]), source.text)
        root = _restored(parse_yaml(replace(source, text=text), header.start, header.end), source)
    for node in root.walk():
        if isinstance(node.value, dict):
            node.mapping()
    return root if isinstance(root.value, dict) else None


def _restored(node: Node, source: Source) -> Node:
    """Point a tree at the true text, after parsing one of equal length with parts blanked out."""
    node.span = node.span._replace(source=source)
    node.key_span = node.key_span and node.key_span._replace(source=source)
    for child in node.as_written():
        _restored(child, source)
    return node
