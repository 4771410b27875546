"""Removes and adds members of VS Code's maps."""

from collections.abc import Sequence

from policylint.agents.base import Rewrite
from policylint.agents.vscode import PROJECT_SETTINGS, keys
from policylint.agents.vscode.settings import Layer, parse_layer
from policylint.agents.vscode.spelling import Member, member_of
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin, Scope
from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.json import is_blank
from policylint.syntax.json_edit import Addition, edit_json
from policylint.workspace import Workspace


def write(workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    main = workspace.read(PROJECT_SETTINGS) or Source(PROJECT_SETTINGS, "")
    sources = [main, *(origin.span.source for origin in remove if origin.span)]
    layers = {source: parse_layer(source, Scope.PROJECT) for source in sources}
    removed: dict[Origin, Node] = {}
    for origin in remove:
        root = origin.span and layers[origin.span.source].root
        if origin.span and root and (node := root.find(origin.span)):
            removed[origin] = node
    vacated = next(iter(removed.values()), None) if len(remove) == 1 else None
    target = layers[vacated.span.source if vacated else main]
    additions, unwritten = [], []
    for spec in dict.fromkeys(sorted(add, key=_position)):
        member = member_of(spec)
        place = vacated if vacated and spec.decision is remove[0].decision else None
        if addition := member and _addition(target, member, place, list(removed.values())):
            additions.append(addition)
        else:
            unwritten.append(spec)
    edits: list[Edit] = []
    for source, layer in layers.items():
        own = [node for node in removed.values() if node.span.source == source]
        edits += edit_json(source, layer.root, remove=own, add=additions if layer is target else ())
    unremoved = tuple(origin for origin in remove if origin not in removed)
    return Rewrite(tuple(edits), tuple(unwritten), unremoved)


def _position(spec: RuleSpec) -> int:
    """Among edits the last match wins, so a guard goes after the allows."""
    return spec.decision.strictness


def _addition(
    layer: Layer, member: Member, place: Node | None, gone: list[Node]
) -> Addition | None:
    if layer.error and not is_blank(layer.source):
        return None
    holder = layer.get(member.setting)
    if holder is None or layer.root is None:
        outer = ("settings",) if layer.settings is not layer.root else ()
        return Addition((*outer, member.setting), member.approves, member.key)
    if not isinstance(holder.value, dict):
        return None
    existing = holder.get(member.key)
    if member.approves and existing and existing not in gone and existing.value is not True:
        return None
    others = [node for node in holder.children() if node not in gone]
    before = place if place in holder.children() and member.approves else None
    if member.setting == keys.URLS and not member.approves:  # the first match wins
        before = next(iter(holder.children()), None)
    elif member.setting == keys.EDITS and member.approves and not before:
        before = next((node for node in others if node.value is False), None)
    elif member.setting == keys.TERMINAL and place in holder.children():
        before = place
    return Addition(_path_to(layer.root, holder), member.approves, member.key, before)


def _path_to(node: Node, target: Node) -> tuple[str, ...]:
    if node is target:
        return ()
    key, child = next(own for own in node.value.items() if own[1].find(target.span))
    return (key, *_path_to(child, target))
