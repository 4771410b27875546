"""Adds and removes rules in OpenCode's files. The last match wins, so their place matters."""

from collections.abc import Iterator, Sequence
from typing import Any

from policylint.agents.base import Rewrite
from policylint.agents.opencode import PROJECT_CONFIGS
from policylint.agents.opencode.files import parse_agent, parse_config
from policylint.agents.opencode.matching import language
from policylint.agents.opencode.schema import DECISIONS
from policylint.agents.opencode.spelling import Spelling, translate
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Edit, Source, Span
from policylint.syntax.document import Node
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.nodes import members
from policylint.workspace import Workspace

_Path = tuple[str, ...]
_TOP_LEVEL: _Path = ("permission",)


def write(workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    files: dict[str, _File] = {}

    def opened(source: Source) -> _File:
        if source.path not in files:
            files[source.path] = _File(source)
        return files[source.path]

    edits: list[Edit] = []
    unremoved, unwritten, vacated = [], [], None
    for origin in remove:
        span = origin.span
        if span and span.source.path.endswith(".md") and (lines := _yaml_removal(span, remove)):
            edits.append(lines)
        elif span and (found := opened(span.source).remove(span)):
            vacated = (opened(span.source), *found) if len(remove) == 1 else None
        else:
            unremoved.append(origin)
    main = opened(_main_file(workspace))
    # Of two new rules that overlap, the stricter must come later.
    for spec in sorted(add, key=lambda spec: spec.decision.strictness):
        spelling = translate(spec, workspace.places)
        file, block, place = main, _TOP_LEVEL, None
        if vacated and "permission" in vacated[1]:
            file, path, node = vacated
            block = path[: path.index("permission") + 1]
            place = (path, node) if spec.decision is remove[0].decision else None
        if not (spelling and file.add(block, spelling, spec.decision, place)):
            unwritten.append(spec)
    edits += [edit for file in files.values() for edit in file.edits()]
    return Rewrite(tuple(dict.fromkeys(edits)), tuple(unwritten), tuple(unremoved))


def _main_file(workspace: Workspace) -> Source:
    """Of the project's files, the one whose rules are merged last."""
    sources = [source for path in PROJECT_CONFIGS if (source := workspace.read(path))]
    with_rules = [source for source in sources if '"permission"' in source.text]
    return (with_rules or sources or [Source(PROJECT_CONFIGS[0], "")])[-1]


def _yaml_removal(span: Span, remove: Sequence[Origin]) -> Edit | None:
    """A mapping left empty would be null, which OpenCode refuses, so it goes too."""
    root = parse_agent(span.source)
    spans = {origin.span for origin in remove}

    def is_emptied(node: Node) -> bool:
        children = node.children()
        return node.member_span in spans or (bool(children) and all(map(is_emptied, children)))

    for node in root.walk() if root else ():
        own = node.member_span
        if node is not root and own.start <= span.start < own.end and is_emptied(node):
            source, (_, first, _, last, _) = span.source, own.location
            start, end = (
                source.line_starts[first - 1],
                (*source.line_starts, len(source.text))[last],
            )
            rest = source.text[start : own.start] + source.text[own.end : end].partition("#")[0]
            return None if rest.strip() else Edit(source.span(start, end), "")
    return None


class _File:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.removed: list[Node] = []
        self.added: list[Addition] = []
        self.replaced: dict[Node, Any] = {}
        try:
            self.root = parse_config(source)
            self.is_valid = self.root is None or isinstance(self.root.value, dict)
        except ParseError:
            self.root, self.is_valid = None, False

    def edits(self) -> tuple[Edit, ...]:
        return edit_json(
            self.source, self.root, remove=self.removed, add=self.added, replace=self.replaced
        )

    def remove(self, span: Span) -> tuple[_Path, Node] | None:
        """The path of the mapping that held the rule, and the rule's node."""
        for path, node in _members_below(self.root, ()):
            if node.member_span == span:
                self.removed.append(node)
                return path, node
        return None

    def at(self, path: _Path) -> Node | None:
        node = self.root and self.root.get(*path)
        return None if node in self.removed else node

    def add(
        self, block: _Path, spelling: Spelling, decision: Decision, place: tuple[_Path, Node] | None
    ) -> bool:
        path = (*block, spelling.key) if spelling.patterns else block
        names = spelling.patterns or (spelling.key,)
        if not self.is_valid or self.is_overruled(block, spelling):
            return False
        for depth in range(len(block), len(path) + 1):
            if (node := self.at(path[:depth])) and not isinstance(node.value, dict):
                return self.expand(node, path[depth:], names, decision)
        container = self.at(path)
        before = self.successor(container, decision)
        if place and place[0] == path and not self.rival_follows(container, place[1], decision):
            before = place[1]
        for name in names:
            # An allow of everything stays first, where guards beat it.
            if (old := self.at((*path, name))) and (name, decision) != ("*", Decision.ALLOW):
                self.removed.append(old)
            self.added.append(Addition(path, decision.value, name, before))
        return True

    def expand(self, node: Node, path: _Path, names: Sequence[str], decision: Decision) -> bool:
        """A lone decision becomes the catch-all of an object."""
        if node.value not in DECISIONS:
            return False
        rules = self.replaced.setdefault(node, {"*": node.value})
        for key in path:
            rules = rules.setdefault(key, {})
        rules.update(dict.fromkeys(names, decision.value))
        return True

    def is_overruled(self, block: _Path, spelling: Spelling) -> bool:
        """Whether a later key, such as `*`, decides everything under this one."""
        live = {k: n for k, n in members(self.at(block)).items() if n not in self.removed}
        if not spelling.patterns or spelling.key not in live:
            return False
        later = list(live)[list(live).index(spelling.key) + 1 :]
        return any(language(k).matches(spelling.key) and live[k].value in DECISIONS for k in later)

    def rival_follows(self, container: Node | None, node: Node, decision: Decision) -> bool:
        """Whether a laxer rule or the catch-all would beat a rule written in this place."""
        later = ((k, n) for k, n in members(container).items() if n.span.start > node.span.start)
        return any(k == "*" or n.value in DECISIONS[: decision.strictness] for k, n in later)

    def successor(self, container: Node | None, decision: Decision) -> Node | None:
        """A new rule follows the catch-all, and precedes stricter rules where it can."""
        rules = [(k, n) for k, n in members(container).items() if n not in self.removed]
        found = None
        for name, node in reversed(rules):
            is_stricter = node.value in DECISIONS[decision.strictness + 1 :]
            if name == "*" or (not is_stricter and decision is not Decision.ALLOW):
                break
            found = node if is_stricter else found
        return found


def _members_below(node: Node | None, path: _Path) -> Iterator[tuple[_Path, Node]]:
    for key, member in members(node).items():
        yield from ((path, each) for each in (*member.overridden, member))
        yield from _members_below(member, (*path, key))
