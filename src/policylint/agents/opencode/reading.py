"""Reads every file into one Config, and notes what OpenCode refuses or skips on the way."""

import os
from collections.abc import Sequence
from dataclasses import replace

from policylint.agents.opencode import UNREAD, defects
from policylint.agents.opencode.config import Config
from policylint.agents.opencode.files import (
    File,
    file_references,
    find_files,
    parse_agent,
    parse_config,
)
from policylint.agents.opencode.schema import Fault, agent_faults, config_faults
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Severity
from policylint.model.rule import Scope
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.frontmatter import find_frontmatter
from policylint.syntax.nodes import members
from policylint.syntax.windows_paths import is_windows_rooted
from policylint.workspace import Workspace

REFUSES = "refuses to start"


class ConfigReader:
    """`given` are configurations from variables, which go over the files."""

    def __init__(self, workspace: Workspace, given: Sequence[Node] = ()) -> None:
        self.workspace = workspace
        self.config = Config(workspace.places)
        self.sources: list[Source] = []
        self.roots: list[Node] = []
        self.defects: list[Finding] = []
        self.loads = True
        for file in find_files(workspace):
            if file.agent is None:
                self._read_config(file)
            else:
                self._read_agent(file, file.agent)
        for root in given:
            self.sources.append(root.span.source)
            self._add_config(root, Scope.LAUNCH)
        self.config.finish()
        for path in UNREAD:
            if (source := workspace.read(path)) and '"permission"' in source.text:
                self.sources.append(source)
                self.defects.append(defects.unread_file(source))

    def refuse(self, faults: Sequence[Fault]) -> None:
        self.defects += [defects.invalid_file(fault, REFUSES) for fault in faults]
        self.loads &= not faults

    def _read_config(self, file: File) -> None:
        self.sources.append(file.source)
        try:
            root = parse_config(file.source)
        except ParseError as error:
            self.refuse([_fault(error, file.source)])
            return
        if root:
            self._add_config(root, file.scope)
            self._check_references(file.source)

    def _add_config(self, root: Node, scope: Scope) -> None:
        self.roots.append(root)
        self.refuse(list(config_faults(root)))
        self.config.add_config(root, scope)
        agents = (*members(root.get("agent")).values(), *members(root.get("mode")).values())
        for block in (root, *agents):
            self.defects += defects.misplaced_keys(block)

    def _check_references(self, source: Source) -> None:
        """A missing file may be a secret that only the user's machine has."""
        workspace = self.workspace
        for span, path in file_references(source):
            if workspace.exists(path) or os.path.exists(workspace.places.absolute(path)):
                continue
            fault = Fault(span, f"{path} does not exist", "create it, or remove the reference")
            if workspace.user_layers:
                self.refuse([fault])
            elif not path.startswith(("/", "~")) and not is_windows_rooted(path):
                finding = defects.invalid_file(fault, f"{REFUSES} in this checkout")
                self.defects.append(replace(finding, severity=Severity.INFO, notes=()))

    def _read_agent(self, file: File, name: str) -> None:
        header = find_frontmatter(file.source, lenient=True)
        has_rules = header is not None and any(w in header.text for w in ("permission", "tools"))
        try:
            root = parse_agent(file.source)
        except ParseError as error:
            fault = _fault(error, file.source)
            if has_rules and fault.span.text == "\t" and not file.is_mode:
                # To OpenCode a tab does not indent, which leaves `permission` null.
                self.sources.append(file.source)
                self.refuse([fault])
            elif has_rules:
                self._skip(file, [fault])
            return
        if root is None:
            if unread := defects.unread_header(file.source):
                self.sources.append(file.source)
                self.defects.append(unread)
            return
        faults = list(agent_faults(root))
        if faults and file.is_mode:
            self._skip(file, faults)
            return
        self.sources.append(file.source)
        self.roots.append(root)
        self.refuse(faults)
        self.defects += defects.misplaced_keys(root)
        if (own_name := root.get("name")) and isinstance(own_name.value, str):
            name = own_name.value
        self.config.add_agent(name, root, file.scope, is_mode=file.is_mode)

    def _skip(self, file: File, faults: Sequence[Fault]) -> None:
        self.sources.append(file.source)
        self.defects += [defects.invalid_file(fault, "skips this file") for fault in faults]


def _fault(error: ParseError, source: Source) -> Fault:
    span = error.span._replace(source=source) if error.span else source.first_line
    return Fault(span, error.message, error.help)
