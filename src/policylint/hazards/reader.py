"""Reads entries in the `rules/` format, and says where one is wrong."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from policylint.hazards.commands import Case, Command, Evidence, Footprint
from policylint.hazards.effects import Effect
from policylint.hazards.forms import (
    COMMAND,
    Account,
    FileForm,
    ListedForm,
    Shape,
    ShellForm,
    Wrapper,
)
from policylint.hazards.grammar import SYNTAX, Grammar, Option, Takes
from policylint.hazards.terms import FILE, Condition, Slot, Term, read_conditions, read_term
from policylint.model.action import Kind
from policylint.model.charset import LOWER_CASE
from policylint.model.errors import ParseError
from policylint.model.glob import wildcard
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    either,
    none_of,
    optional,
    repeat,
    union,
    view,
)
from policylint.syntax.document import Node, did_you_mean

_BOUND_KEYS = ("otherwise", "evidence", "footprint", "unbounded")
_COMMAND_KEYS = ("syntax", "options", "forms", *_BOUND_KEYS, "commands")
# Proofs gather `runs` and `hooks` per command, so they cannot hang on a condition.
_CASE_KEYS = ("when", "unless", "reads", "writes", "updates", "contacts")
_ROLES = ("effect", "reads", "writes", "wraps")
_ACCOUNT_KEYS = ("reason", "examples", "not", "safer", "evident", "minor", "then", "at-times")
_FORM_KEYS = (
    *_ROLES,
    *_ACCOUNT_KEYS,
    "when",
    "unless",
    "recursive",
    "into",
    "elsewhere",
    "appends",
    "possible",
)
_HARMLESS = ("harmless",)

Names = tuple[str, ...]


def group_of(key: str) -> list[Names]:
    """`a|b, c` is two commands, the first with an alias."""
    return [tuple(name.strip() for name in member.split("|")) for member in key.split(",")]


def read_command(
    key: str,
    node: Node,
    effects: Mapping[str, Effect],
    parent: Command | None = None,
    groups: tuple[list[Names], ...] = (),
    evidence: Evidence | None = None,
) -> list[Command]:
    """The commands of one entry. It lies under `groups`, and has `evidence` unless it gives any."""
    group = group_of(key)
    if not all(name and " " not in name for names in group for name in names):
        help = "nest a sub-command under `commands`"
        raise ParseError(f"{key!r} is not a list of names", node.key_span or node.span, help)
    keys = {"otherwise": node} if isinstance(node.value, str) else node.mapping(_COMMAND_KEYS)
    complete = "otherwise" in keys and bool(keys["otherwise"].choice(_HARMLESS))
    grammar = _grammar(keys, parent.grammar if parent else None)
    entry = _Description(keys, effects, (*groups, group))
    always = [part for part in _footprints(keys) if not _is_case(part)]
    if always[1:]:
        raise always[1].error("a second footprint needs `when` or `unless`")
    footprint = _footprint(always[0].mapping(Footprint._fields) if always else {})
    return [
        Command(own, grammar, parent, complete, entry, footprint, _evidence(keys, own) or evidence)
        for own in group
    ]


def _evidence(entry: Mapping[str, Node], names: Names) -> Evidence | None:
    if "evidence" not in entry:
        return None
    keys = entry["evidence"].mapping(("observed", "read", "for"))
    kinds = [kind for kind in keys if kind != "for"]
    if len(kinds) != 1:
        raise entry["evidence"].error("evidence is either `observed` or `read`")
    is_covered = "for" not in keys or names[0] in keys["for"].strings()
    return Evidence(kinds[0], keys[kinds[0]].string()) if is_covered else None


def _footprints(keys: Mapping[str, Node]) -> Sequence[Node]:
    return keys["footprint"].one_or_many() if "footprint" in keys else ()


def _is_case(footprint: Node) -> bool:
    return not footprint.mapping().keys().isdisjoint(("when", "unless"))


def _footprint(keys: Mapping[str, Node]) -> Footprint:
    return Footprint(**{name: keys[name].strings() for name in Footprint._fields if name in keys})


class _Description(NamedTuple):
    keys: Mapping[str, Node]
    effects: Mapping[str, Effect]
    groups: tuple[list[Names], ...]

    def forms(self, command: Command, *, possible: bool) -> list[ShellForm]:
        every = self.keys["forms"].sequence() if "forms" in self.keys else ()
        nodes = (node for node in every if _flag(node.mapping(), "possible") == possible)
        return [_form(node, command, self.effects, self.groups) for node in nodes]

    def commands(self, command: Command) -> list[Command]:
        nodes = self.keys["commands"].mapping() if "commands" in self.keys else {}
        outer = self.effects, command, self.groups, command.evidence
        return [inner for key, node in nodes.items() for inner in read_command(key, node, *outer)]

    def cases(self, command: Command) -> list[Case]:
        def conditions(keys: Mapping[str, Node], name: str) -> tuple[Condition, ...]:
            node = keys.get(name)
            return read_conditions(node, command.grammar, variables=False) if node else ()

        cases = (part.mapping(_CASE_KEYS) for part in _footprints(self.keys) if _is_case(part))
        found = [
            Case(conditions(keys, "when") or ((),), conditions(keys, "unless"), _footprint(keys))
            for keys in cases
        ]
        unbounded = conditions(self.keys, "unbounded")
        return [*found, Case(unbounded, (), None)] if unbounded else found


def _grammar(keys: Mapping[str, Node], outer: Grammar | None) -> Grammar:
    syntax = outer.syntax if outer else frozenset()
    options = dict(outer.options) if outer and "inherited" in outer.syntax else {}
    if "syntax" in keys:
        syntax = frozenset(_words(keys["syntax"]))
        for unknown in sorted(syntax.difference(SYNTAX)):
            raise keys["syntax"].error(f"unknown syntax {unknown!r}", did_you_mean(unknown, SYNTAX))
    for text in _words(keys["options"]) if "options" in keys else ():
        option = Option.parse(text)
        if option is None:
            raise keys["options"].error(f"{text!r} is no option", "write -f|--force or --output=")
        options.update(dict.fromkeys(option.names, option))
    return Grammar(options, syntax)


def _words(node: Node) -> list[str]:
    return [word for item in node.one_or_many() for word in _text(item).split()]


def _text(node: Node) -> str:
    """YAML takes the option `-9` for a number."""
    return node.span.text if type(node.value) is int else node.string()


def _flag(keys: Mapping[str, Node], name: str) -> bool:
    return name in keys and keys[name].boolean()


def _account(node: Node, keys: Mapping[str, Node]) -> Account:
    def texts(name: str) -> tuple[str, ...]:
        return keys[name].strings() if name in keys else ()

    if not node.required("examples").strings():
        raise keys["examples"].error("a form needs an example")
    reason = node.required("reason").string() if keys.keys() & {"effect", "reason"} else ""
    marks = _flag(keys, "evident"), _flag(keys, "minor")
    then, at_times = "".join(texts("then")[:1]), _flag(keys, "at-times")
    return Account(reason, texts("examples"), texts("not"), texts("safer"), *marks, then, at_times)


def _form(
    node: Node, command: Command, effects: Mapping[str, Effect], groups: tuple[list[Names], ...]
) -> ShellForm:
    keys = node.mapping(_FORM_KEYS)
    roles = [role for role in _ROLES if role in keys]
    if len(roles) != 1:
        raise node.error(f"a form has exactly one of {', '.join(_ROLES)}")
    role, grammar = roles[0], command.grammar
    when = read_conditions(keys["when"], grammar, variables=True) if "when" in keys else ((),)
    unless = read_conditions(keys["unless"], grammar, variables=False) if "unless" in keys else ()
    account = _renamed(_account(node, keys), command, groups)
    if role == "effect":
        effect = effects[keys[role].choice(effects, "effect")]
        return ShellForm(command, Shape(when, unless), effect, account)
    slots = tuple(_slot(item, role, grammar) for item in keys[role].one_or_many())
    shape = Shape(when, unless, slots)
    if role == "wraps":
        if _flag(keys, "possible"):
            raise keys["possible"].error("`wraps` cannot be `possible`", "use `unbounded`")
        if not all(COMMAND in example for example in account.examples):
            raise keys["examples"].error(f"each example of `wraps` needs {COMMAND}")
        return Wrapper(command, shape, account, _flag(keys, "elsewhere"), _flag(keys, "appends"))
    access = Kind.READ if role == "reads" else Kind.WRITE
    return FileForm(command, shape, access, account, _flag(keys, "recursive"), _flag(keys, "into"))


def _slot(node: Node, role: str, grammar: Grammar) -> Term:
    term = read_term(node.string(), node, grammar)
    if role == "wraps":
        fits = term.slot in (Slot.OPTION, Slot.OPERAND, Slot.DASHES) and not term.relation
    else:
        templates = term.test.split("|") if term.relation else [FILE]
        fits = term.slot not in (Slot.VARIABLE, Slot.DASHES) and term.relation != "~"
        fits = fits and all(FILE in template for template in templates)
        if term.slot is Slot.OPTION and grammar.options[term.name].takes is Takes.NOTHING:
            raise node.error(f"{term.name} takes no value", f"declare it as {term.name}=")
    if not fits:
        raise node.error(f"{node.string()!r} is no slot for `{role}`")
    return term


def _renamed(account: Account, command: Command, groups: tuple[list[Names], ...]) -> Account:
    """The examples of a group, made to name this member."""
    if all(len(group) == 1 for group in groups):
        return account

    def renamed(example: str) -> str:
        found, start = example.split(" "), 0
        for own, group in zip(command.lineage, groups, strict=True):
            for place, names in product(range(start, len(found)), group):
                if found[place] in names:
                    if names != own.names and "*" not in own.names[0]:
                        found[place] = own.names[0]
                    start = place + 1
                    break
        return " ".join(found)

    texts = (account.examples, account.counter_examples, account.safer)
    examples, counter_examples, safer = (tuple(dict.fromkeys(map(renamed, own))) for own in texts)
    return account._replace(examples=examples, counter_examples=counter_examples, safer=safer)


def read_listed(kind: Kind, node: Node, effects: Mapping[str, Effect]) -> ListedForm:
    """An entry of `mcp.yaml` or `domains.yaml`. A harmless one has no effect."""
    keys = node.mapping(("match", "effect", "harmless", *_ACCOUNT_KEYS))
    globs = node.required("match").strings()
    members = urls_at(globs) if kind is Kind.FETCH else view(LOWER_CASE, _any_glob(globs, ANYTHING))
    if _flag(keys, "harmless"):
        return ListedForm(kind, members, None, Account("", (), (), (), False, False))
    effect = effects[node.required("effect").choice(effects, "effect")]
    return ListedForm(kind, members, effect, _account(node, keys))


def _any_glob(globs: Sequence[str], star: Pattern) -> Pattern:
    return union(wildcard(glob.lower(), star) for glob in globs)


def urls_at(hosts: Sequence[str]) -> Pattern:
    in_host = repeat(none_of("/:"))
    port = optional(":", in_host)
    host = concat(_any_glob(hosts, in_host), optional("."), port)
    return concat(either("https://", "http://"), host, "/", ANYTHING)
