"""Reads tree-sitter-bash's tree into a `Line`. Use it through `shell.parse_shell`."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from policylint.model.errors import LimitError
from policylint.model.limits import MAX_NESTING
from policylint.syntax.shell import Construct, Line, Redirect, SimpleCommand, Word

# tree-sitter takes quadratic time on long pipelines and stray brackets, and cannot be interrupted.
MAX_LINE_LENGTH = 131_072  # the most that Linux hands to `bash -c`
MAX_OPERATOR_SIGNS = 10_000

_BASH = Language(tree_sitter_bash.language())
_SURROGATE = re.compile("[\ud800-\udfff]")

_CONSTRUCTS = {
    "pipeline": Construct.PIPELINE,
    "negated_command": Construct.NEGATION,
    "subshell": Construct.SUBSHELL,
    "compound_statement": Construct.GROUP,
    "for_statement": Construct.LOOP,
    "c_style_for_statement": Construct.LOOP,
    "while_statement": Construct.LOOP,
    "if_statement": Construct.CONDITIONAL,
    "case_statement": Construct.CONDITIONAL,
    "function_definition": Construct.FUNCTION,
    "test_command": Construct.TEST,
    "declaration_command": Construct.DECLARATION,
    "unset_command": Construct.DECLARATION,
    "variable_assignment": Construct.ASSIGNMENT,
    "file_redirect": Construct.REDIRECTION,
    "herestring_redirect": Construct.REDIRECTION,
    "heredoc_redirect": Construct.HEREDOC,
    "command_substitution": Construct.SUBSTITUTION,
    "process_substitution": Construct.PROCESS_SUBSTITUTION,
    "simple_expansion": Construct.VARIABLE,
    "expansion": Construct.VARIABLE,
    "arithmetic_expansion": Construct.ARITHMETIC,
    "ansi_c_string": Construct.DOLLAR_QUOTE,
    "translated_string": Construct.DOLLAR_QUOTE,
    "comment": Construct.COMMENT,
}
_COMMANDS = {"command", "declaration_command", "unset_command", "test_command"}
_ASSIGNMENTS = {"variable_assignment", "variable_assignments"}
_REDIRECTS = {"file_redirect", "heredoc_redirect", "herestring_redirect"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_CHAINS = {"list", "pipeline", "negated_command"}
_OPERATORS = {"&&", "||", ";", "|", "|&", "&", ";;"}
_EXPRESSIONS = {"binary_expression", "unary_expression", "parenthesized_expression"}
# Where an assignment or an operator's token is a piece of something else.
_NOT_STATEMENTS = _COMMANDS | _ASSIGNMENTS | _EXPRESSIONS | {"c_style_for_statement", "expansion"}


class _Place(NamedTuple):
    """A node, and what it takes from those around it."""

    node: Node
    parent: Node
    within: frozenset[Construct] = frozenset()
    inherited: tuple[Redirect, ...] = ()
    trailing: tuple[Node, ...] = ()  # redirections after it, which belong to its last command
    depth: int = 0


def read_line(text: str) -> Line:
    if len(text) > MAX_LINE_LENGTH or sum(map(text.count, "|&;()<>")) > MAX_OPERATOR_SIGNS:
        limits = f"{MAX_LINE_LENGTH:,} characters, or {MAX_OPERATOR_SIGNS:,} of `|&;()<>`"
        raise LimitError(f"the command is past the limit of {limits}")
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        valid = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)
        self.root = Parser(_BASH).parse(valid.encode()).root_node
        starts = () if valid.isascii() else accumulate((len(c.encode()) for c in valid), initial=0)
        self.offsets = {byte: offset for offset, byte in enumerate(starts)}

    def read(self) -> Line:
        commands, redirects, operators = [], [], []
        types: set[str] = set()
        constructs: set[Construct] = set()
        pending = [_Place(self.root, self.root)]
        while pending:
            place = pending.pop()
            node, kind = place.node, place.node.type
            is_statement = place.parent.type not in _NOT_STATEMENTS
            if not node.is_named:
                if kind in _OPERATORS and is_statement and place.parent.type != "case_item":
                    operators.append(kind)
                continue
            types.add(kind)
            if construct := _construct(node):
                constructs.add(construct)
            if kind in _COMMANDS or (kind in _ASSIGNMENTS and is_statement):
                commands.append(self.command(place))
            elif kind in _REDIRECTS:
                redirects.append(self.redirect(node))
            pending += reversed(list(self.inside(place)))
        if "&" in operators:
            constructs.add(Construct.BACKGROUND)
        return Line(
            tuple(commands),
            tuple(redirects),
            tuple(operators),
            frozenset(constructs),
            frozenset(types),
            self.root.has_error,
        )

    def inside(self, place: _Place) -> Iterator[_Place]:
        node, _, within, inherited, trailing, depth = place
        children = node.children
        if (construct := _construct(node)) and construct not in within:
            within |= {construct}
        heir = None
        if node.type in _SUBSTITUTIONS:
            inherited, depth = (), depth + 1
        elif node.type in _CHAINS:
            heir = node.named_children[-1]
        elif node.type in ("redirected_statement", "function_definition"):
            heir = node.child_by_field_name("body")
            trailing += tuple(_redirections(children))
        elif trailing:
            inherited, depth = (*inherited, *map(self.redirect, trailing)), depth + 1
        if depth > MAX_NESTING:
            raise LimitError(f"the command is nested more than {MAX_NESTING} levels deep")
        for child, following in zip(children, [*children[1:], None], strict=False):
            around = within
            if following and following.type == "&" and node.type not in _EXPRESSIONS:
                around |= {Construct.BACKGROUND}
            yield _Place(child, node, around, inherited, trailing if child == heir else (), depth)

    def command(self, place: _Place) -> SimpleCommand:
        node = place.node
        parts = [node] if node.type == "variable_assignment" else node.children
        assigns = node.type == "command" or node.type in _ASSIGNMENTS
        assignments = [part for part in parts if assigns and part.type == "variable_assignment"]
        redirections = [*_redirections(parts), *place.trailing]
        words = [
            part
            for part in _operands(parts)
            if part.type not in _REDIRECTS and not (assigns and part.type == "variable_assignment")
        ]
        for redirection in redirections:
            words += _stray_arguments(redirection)
        redirected = place.parent.type == "redirected_statement"
        return SimpleCommand(
            self.source(node),
            self.source(place.parent if redirected else node),
            self.words(sorted(words, key=lambda word: word.start_byte)),
            tuple(Word(self.source(assignment)) for assignment in assignments),
            (*place.inherited, *map(self.redirect, redirections)),
            place.within,
            node.type,
            self.offset(node.start_byte),
        )

    def redirect(self, node: Node) -> Redirect:
        descriptor = node.child_by_field_name("descriptor")
        operator = next((child.type for child in node.children if not child.is_named), "")
        target = self.words(_target(node))
        if operator in (">&-", "<&-"):
            operator, target = operator[:2], (Word("-"),)
        number = self.source(descriptor) if descriptor else ""
        return Redirect(operator, target[0] if target else Word(""), number)

    def words(self, nodes: Iterable[Node]) -> tuple[Word, ...]:
        """Nodes that touch are one word to bash, though the grammar sometimes parts them."""
        found: list[str] = []
        end = 0
        for node in nodes:
            gap = self.text[end : self.offset(node.start_byte)]
            if found and not gap.replace("\\\n", ""):
                found[-1] += gap + self.source(node)
            elif node.end_byte > node.start_byte:
                found.append(self.source(node))
            end = self.offset(node.end_byte)
        return tuple(map(Word, found))

    def source(self, node: Node) -> str:
        return self.text[self.offset(node.start_byte) : self.offset(node.end_byte)]

    def offset(self, byte: int) -> int:
        return self.offsets.get(byte, byte)


def _construct(node: Node) -> Construct | None:
    if node.type == "compound_statement" and node.children[0].type == "((":
        return Construct.ARITHMETIC
    return _CONSTRUCTS.get(node.type)


def _operands(nodes: list[Node]) -> Iterator[Node]:
    """The nodes, with the expressions of a test taken apart."""
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        if node.type in _EXPRESSIONS:
            pending += reversed(node.children)
        elif node.type != "comment":
            yield node


def _redirections(nodes: Iterable[Node]) -> Iterator[Node]:
    """The grammar puts what follows `<<END` on its line inside the here-document's node."""
    for node in nodes:
        if node.type in _REDIRECTS:
            yield node
            yield from (child for child in node.children if child.type in _REDIRECTS)


def _target(redirection: Node) -> list[Node]:
    if any(child.type in (">&-", "<&-") for child in redirection.children):
        return []
    found: list[Node] = []
    for child in redirection.named_children:
        if found and (child.start_byte > found[-1].end_byte or found[0].type == "heredoc_start"):
            break
        if child.type != "file_descriptor":
            found.append(child)
    return found


def _stray_arguments(redirection: Node) -> list[Node]:
    """In `git > log push`, the grammar takes `push` for a second target."""
    destinations = redirection.children_by_field_name("destination")
    arguments = redirection.children_by_field_name("argument")
    return [*destinations[len(_target(redirection)) :], *arguments]
