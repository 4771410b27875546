"""The edit to `policylint.yaml` that ignores a finding."""

import json
import os
import re

from policylint.config import CONFIG_FILE, FORMAT_VERSION
from policylint.model.errors import PolicylintError
from policylint.model.finding import Finding
from policylint.model.source import Edit, Source
from policylint.project import Project
from policylint.syntax.document import Node
from policylint.syntax.yaml import parse_yaml

# For editors that cannot ask. The server points at it until it is replaced.
UNSTATED_REASON = "TODO: say why this is acceptable"


def finding_with(project: Project, fingerprint: str) -> Finding:
    for finding in project.check(fixes=False).findings:
        if finding.fingerprint == fingerprint:
            return finding
    raise PolicylintError("the finding is no longer there")


def ignore_title(project: Project, finding: Finding) -> str:
    where = "for this rule" if _subject(project, finding)[0] == "rule" else "in this file"
    return f"Ignore {finding.check} {where}, with a reason"


def ignore_edit(project: Project, finding: Finding, reason: str = UNSTATED_REASON) -> Edit:
    """An insertion, which is tried before it is returned. A missing file is an empty Source."""
    if not os.path.isdir(project.workspace.stored.root):
        raise PolicylintError(f"an ignore needs a project, to hold its {CONFIG_FILE}")
    if not reason.strip():
        raise PolicylintError("an ignore needs a reason")
    key, value = _subject(project, finding)
    members = [f"check: {finding.check}", f"{key}: {_quoted(value)}"]
    members.append(f"reason: {_quoted(reason.strip())}")
    source = project.config.source or Source(CONFIG_FILE, "")
    start, text = _insertion(source, parse_yaml(source), members)
    edit = Edit(source.span(start, start), text.replace("\n", source.newline))
    if not _takes_effect(project, edit, finding):
        raise PolicylintError(f"{CONFIG_FILE} is laid out so that the ignore must be added by hand")
    return edit


def _subject(project: Project, finding: Finding) -> tuple[str, str]:
    """A rule that holds a credential is not copied into another file."""
    if finding.rule and project.secrets.mask(finding.rule) == finding.rule:
        return "rule", finding.rule
    return "path", finding.span.source.path


def _quoted(text: str) -> str:
    """A JSON string is YAML too, but for raw control characters."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)


def _insertion(source: Source, document: Node, members: list[str]) -> tuple[int, str]:
    ignores = document.get("ignore")
    if ignores is None or ignores.key_span is None:
        head = "" if document.value else f"version: {FORMAT_VERSION}\n"
        head = "\n" * (source.text[-1:] not in "\r\n") + head
        return len(source.text), f"{head}ignore:{_item('  ', members)}\n"
    if ignores.value is None:
        return _line_end(source, ignores.key_span.end), _item("  ", members)
    entry = "{" + ", ".join(members) + "}"
    if ignores.span.text.startswith("["):
        if ignores.value:
            return ignores.value[-1].span.end, f", {entry}"
        return ignores.span.start + 1, entry
    indent = " " * (ignores.span.location.column - 1)
    # A block scalar's span takes in the line ends after it.
    end = ignores.span.start + len(ignores.span.text.rstrip())
    return _line_end(source, end), _item(indent, members)


def _item(indent: str, members: list[str]) -> str:
    return f"\n{indent}- " + f"\n{indent}  ".join(members)


def _line_end(source: Source, offset: int) -> int:
    found = re.compile(r"[\r\n]").search(source.text, offset)
    return found.start() if found else len(source.text)


def _takes_effect(project: Project, edit: Edit, finding: Finding) -> bool:
    try:
        return any(ignore.covers(finding) for ignore in project.with_edits([edit]).config.ignore)
    except PolicylintError:
        return False
