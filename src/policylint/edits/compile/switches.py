"""Edits that no Writer makes: a setting, or a rule that no glob can say. Each is idempotent."""

from __future__ import annotations

import json
from typing import NamedTuple

from policylint.agents.gemini.configuration import Configuration
from policylint.agents.gemini.spelling import lines_of
from policylint.agents.gemini.tools import SHELL
from policylint.agents.gemini.writer import NEW_FILE
from policylint.model.source import Source
from policylint.syntax.json import is_blank, parse_json
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.toml import parse_toml, toml_string
from policylint.workspace import Workspace


class JsonMember(NamedTuple):
    """`text` is its value in JSON. It goes to the last of `files` that exists, if any does."""

    files: tuple[str, ...]
    path: tuple[str, ...]
    text: str
    leads: bool = False

    def applied(self, workspace: Workspace) -> Workspace:
        value = json.loads(self.text)
        found = [source for path in self.files if (source := workspace.read(path))]
        holding = [source for source in found if f'"{self.path[0]}"' in source.text]
        source = (holding or found or [Source(self.files[0], "")])[-1]
        root = None if is_blank(source) else parse_json(source, comments=True, trailing_commas=True)
        for depth in range(len(self.path) + 1):
            node = root and root.get(*self.path[:depth])
            is_open = node and depth < len(self.path) and isinstance(node.value, dict)
            if node and not is_open:
                if node.plain() in (value, "deny"):
                    return workspace
                for key in reversed(self.path[depth:]):
                    value = {key: value}
                return workspace.with_edits(edit_json(source, root, replace={node: value}))
        holder = root and root.get(*self.path[:-1])
        first = next(iter(holder.children()), None) if holder and self.leads else None
        addition = Addition(self.path[:-1], value, self.path[-1], first)
        return workspace.with_edits(edit_json(source, root, add=[addition]))


class TomlKey(NamedTuple):
    """A top-level string. It is left alone where one of `rivals` does its job."""

    file: str
    key: str
    value: str
    rivals: tuple[str, ...] = ()

    def applied(self, workspace: Workspace) -> Workspace:
        source = workspace.read(self.file) or Source(self.file, "")
        root, value = parse_toml(source), toml_string(self.value)
        if any(map(root.get, self.rivals)):
            return workspace
        if node := root.get(self.key):
            start, end = node.span[1:]
            value = node.span.text if node.value == self.value else value
        else:
            start, end, value = 0, 0, f"{self.key} = {value}{source.newline}"
        return _with_text(workspace, source, source.text[:start] + value + source.text[end:])


class Statement(NamedTuple):
    """A line at the end of a file of rules."""

    file: str
    text: str

    def applied(self, workspace: Workspace) -> Workspace:
        return _appended(workspace, self.file, f"{self.text}\n", gap="")


class GeminiPrompt(NamedTuple):
    """Asks before the calls of these tools that a regex matches; by default, commands."""

    why: str
    regex: str
    priority: int
    tools: str | tuple[str, ...] = SHELL

    @property
    def _text(self) -> str:
        names = self.tools if isinstance(self.tools, str) else [*self.tools]
        test = "commandRegex" if self.tools == SHELL else "argsPattern"
        fields = lines_of({"toolName": names, test: self.regex, "decision": "ask_user"})
        return "\n".join([f"# {self.why}", "[[rule]]", *fields, f"priority = {self.priority}\n"])

    def applied(self, workspace: Workspace) -> Workspace:
        configuration = Configuration(workspace)
        rules = (rule for file in configuration.loaded for rule in file.rules)
        if any(rule.origin.text == self.regex and rule.tool in self.tools for rule in rules):
            return workspace
        path = next((file.source.path for file in configuration.loaded), NEW_FILE)
        if not configuration.loaded:
            workspace = workspace.with_edits(configuration.naming([path]))
        return _appended(workspace, path, self._text, gap="\n")


Switch = JsonMember | TomlKey | Statement | GeminiPrompt


def _with_text(workspace: Workspace, source: Source, text: str) -> Workspace:
    new = Source(source.path, text, source.encoding, source.bom)
    return workspace if new == source else workspace.with_files({new.path: new.to_bytes()})


def _appended(workspace: Workspace, path: str, text: str, gap: str) -> Workspace:
    source = workspace.read(path) or Source(path, "")
    if text.replace("\n", source.newline) in source.text:
        return workspace
    lead = "\n" * (not source.text.endswith("\n")) + gap if source.text else ""
    return _with_text(workspace, source, source.text + (lead + text).replace("\n", source.newline))
