"""Adds and removes rules in Cursor's files."""

from collections import defaultdict
from collections.abc import Sequence

from policylint.agents.base import Rewrite
from policylint.agents.cursor import CLI_PROJECT, EDITOR_PROJECT, EDITOR_USER
from policylint.agents.cursor.editor import LISTS
from policylint.agents.cursor.spelling import cli_rule, editor_rule
from policylint.agents.cursor.surface import parse_jsonc
from policylint.model.errors import ParseError
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Edit, Source
from policylint.syntax.json_edit import Addition, edit_json
from policylint.workspace import Workspace


def write(workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    """New rules go to the program whose rule they replace; else to the CLI, if it has a file."""
    removals: dict[Source, list[Origin]] = defaultdict(list)
    for origin in remove:
        if origin.span:
            removals[origin.span.source].append(origin)
    target = _target(workspace, remove)
    edits: list[Edit] = []
    unremoved = [origin for origin in remove if not origin.span]
    unwritten: list[RuleSpec] = []
    for source in dict.fromkeys([*removals, *([target] if add else [])]):
        specs = add if source == target else ()
        try:
            rewrite = _rewrite(workspace, source, removals[source], specs)
        except ParseError:
            rewrite = Rewrite((), tuple(specs), tuple(removals[source]))
        edits += rewrite.edits
        unwritten += rewrite.unwritten
        unremoved += rewrite.unremoved
    return Rewrite(tuple(edits), tuple(unwritten), tuple(unremoved))


def _target(workspace: Workspace, remove: Sequence[Origin]) -> Source:
    if len(remove) == 1 and remove[0].span:
        return remove[0].span.source
    return workspace.read(CLI_PROJECT) or workspace.read(EDITOR_PROJECT) or Source(CLI_PROJECT, "")


def _rewrite(
    workspace: Workspace, source: Source, remove: Sequence[Origin], add: Sequence[RuleSpec]
) -> Rewrite:
    root = parse_jsonc(source) if source.text.strip() else None
    nodes = [n for o in remove if root and o.span and (n := root.find(o.span)) and n is not root]
    is_editor = source.path in (EDITOR_PROJECT, EDITOR_USER)
    additions, unwritten = [], []
    for spec in add:
        text = editor_rule(spec) if is_editor else cli_rule(spec, workspace.places)
        if text is None:
            unwritten.append(spec)
            continue
        path = (LISTS[spec.glob.kind],) if is_editor else ("permissions", spec.decision.value)
        listed = root and root.get(*path)
        items = listed.children() if listed else ()
        if not any(item.value == text and item not in nodes for item in items):
            before = nodes[0] if len(nodes) == 1 and nodes[0] in items else None
            additions.append(Addition(path, text, before=before))
    additions = list(dict.fromkeys(additions))
    if additions and not is_editor:
        # The CLI's schema requires both lists.
        for name in ("allow", "deny"):
            is_filled = any(addition.path == ("permissions", name) for addition in additions)
            if not is_filled and not (root and root.get("permissions", name)):
                additions.append(Addition(("permissions",), [], name))
    return Rewrite(edit_json(source, root, remove=nodes, add=additions), tuple(unwritten))
