"""Adds and removes rules in the settings files."""

from collections.abc import Sequence

from policylint.agents.base import Rewrite
from policylint.agents.claude import files
from policylint.agents.claude.settings import parse_settings
from policylint.agents.claude.skill_writer import rewrite_skills
from policylint.agents.claude.spelling import spell
from policylint.model.errors import ParseError
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.json_edit import Addition, edit_json
from policylint.workspace import Workspace


class _File:
    """The changes to one settings file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.root = parse_settings(source) if source.text.strip() else None
        self.removed: list[Node] = []
        self.added: list[Addition] = []

    def add(self, spec: RuleSpec, text: str, before: Node | None) -> bool:
        """False if the list is of the wrong type."""
        path = ("permissions", spec.decision.value)
        containers = [self.root and self.root.get(*path[:depth]) for depth in range(3)]
        if any(
            n and not isinstance(n.value, t)
            for n, t in zip(containers, (dict, dict, list), strict=True)
        ):
            return False
        kept = (
            [n.value for n in containers[2].value if n not in self.removed] if containers[2] else []
        )
        if text not in kept and not any(new[:2] == (path, text) for new in self.added):
            self.added.append(Addition(path, text, before=before))
        return True

    def edits(self) -> tuple[Edit, ...]:
        return edit_json(self.source, self.root, remove=self.removed, add=self.added)


def rewrite(workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    in_skills = [o for o in remove if o.span and o.span.source.path.endswith(".md")]
    # What replaces a skill's rule stays in that skill: in the settings it would always hold.
    kept_in = [spec for spec in add if in_skills and spec.decision is in_skills[0].decision]
    skills = rewrite_skills(in_skills, kept_in)
    others = [origin for origin in remove if origin not in in_skills]
    settings = _rewrite_settings(workspace, others, [s for s in add if s not in kept_in])
    return Rewrite(
        skills.edits + settings.edits,
        skills.unwritten + settings.unwritten,
        skills.unremoved + settings.unremoved,
    )


def _rewrite_settings(
    workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]
) -> Rewrite:
    opened: dict[str, _File | None] = {}

    def file_of(source: Source) -> _File | None:
        if source.path not in opened:
            try:
                opened[source.path] = _File(source)
            except ParseError:
                opened[source.path] = None
        return opened[source.path]

    unremoved, replaced = [], None
    for origin in remove:
        file = file_of(origin.span.source) if origin.span else None
        node = file.root.find(origin.span) if file and file.root and origin.span else None
        if file and node:
            file.removed.append(node)
            replaced = (file, node) if len(remove) == 1 and node.key_span is None else None
        else:
            unremoved.append(origin)
    main = workspace.read(files.PROJECT) or Source(files.PROJECT, "")
    unwritten = []
    for spec in add:
        in_place = replaced if replaced and _is_listed(*replaced, spec) else None
        file, before = in_place or (file_of(main), None)
        text = spell(spec)
        if not (file and text and file.add(spec, text, before)):
            unwritten.append(spec)
    edits = [edit for file in opened.values() if file for edit in file.edits()]
    return Rewrite(tuple(edits), tuple(unwritten), tuple(unremoved))


def _is_listed(file: _File, node: Node, spec: RuleSpec) -> bool:
    rules = file.root and file.root.get("permissions", spec.decision.value)
    return rules is not None and node in rules.children()
