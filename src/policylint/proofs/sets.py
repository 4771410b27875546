"""The actions that a term names: a Pattern for each kind, and realistic members."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import ASSIGNMENTS
from policylint.hazards.effects import EDIT_POLICY
from policylint.hazards.everyday import secret_files
from policylint.hazards.forms import Form
from policylint.hazards.spellings import (
    FOLDER,
    examples_of,
    familiar_first,
    having,
    unwrapped,
    wrapped,
)
from policylint.model import charset, command
from policylint.model.action import Action, Kind, Places
from policylint.model.aliases import WINDOWS_ALIASES
from policylint.model.charset import LOWER_CASE
from policylint.model.errors import ParseError
from policylint.model.glob import Glob, path_glob, wildcard
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    complement,
    concat,
    either,
    intersection,
    one_of,
    optional,
    repeat,
    union,
    view,
    without,
)
from policylint.model.policy import Policy
from policylint.proofs.invariants import Invariant
from policylint.proofs.language import AnyOf, Assertion, EffectName, Mode, Named, Term, leaves
from policylint.reach.route import Target
from policylint.solver.answers import Absent
from policylint.solver.search import search

_OPERATOR = re.compile(r"[;&|<>`\n]|\$\(")
_HOST = re.compile(r"([^/]*://[^/]*)(.*)", re.DOTALL)
# What `always` ranges over. To zsh a leading `=` is special, and /proc holds secrets.
_PLAIN_COMMANDS = without(
    intersection([command.PLAIN_COMMANDS, repeat(chars(charset.between(" ", "~")))]),
    concat(ANYTHING, either(" =", "/proc/"), ANYTHING),
)
_IN_NAME = charset.LETTERS | charset.DIGITS | charset.of("_+")
_QUOTES = charset.of("'\"\\")
# With a quote before its `=`, a first word names a program, also after the keyword `time`.
_NO_ASSIGNMENT = concat(
    optional(optional(ANYTHING, " "), "time "),
    repeat(chars(_IN_NAME)),
    chars(_QUOTES),
    repeat(chars(_IN_NAME | _QUOTES)),
    "=",
    ANYTHING,
)
_SHAPES = {
    Kind.SHELL: 'name one command, as in shell "git push*"',
    Kind.READ: 'name files, as in read "secrets/**"',
    Kind.WRITE: 'name files, as in write "db/migrations/**"',
    Kind.FETCH: 'name whole URLs, as in fetch "https://example.com/*"',
    Kind.MCP: 'name server/tool, as in mcp "github/*"',
}
_NOUNS = {
    Kind.SHELL: "a command",
    Kind.READ: "a file",
    Kind.WRITE: "a file",
    Kind.FETCH: "an address",
    Kind.MCP: "a tool",
}
# Ordinary actions, to show what lies outside the set of an `only`.
_EVERYDAY = {
    Kind.SHELL: ("ls", "git status"),
    Kind.READ: ("README.md", "src/main.py", "~/notes.txt"),
    Kind.WRITE: ("README.md", "src/main.py", "~/notes.txt"),
    Kind.FETCH: ("https://example.com/",),
    Kind.MCP: ("example/example",),
}


class ActionSet:
    """What an assertion is about. For `only`, that is what lies outside its term."""

    def __init__(
        self, assertion: Assertion, policy: Policy, catalog: Catalog, *, direct: bool = False
    ) -> None:
        self.assertion = assertion
        self.is_inverted = assertion.mode is Mode.ONLY
        self._launched = not direct or assertion.mode is not Mode.NEVER
        self._policy = policy
        self._catalog = catalog
        self._leaves = list(leaves(assertion.term))
        self._members: dict[Kind, Pattern] = {}
        self.effects = [leaf.name for leaf in self._leaves if isinstance(leaf, EffectName)]
        self.globs = [_glob(leaf) for leaf in self._leaves if isinstance(leaf, Named)]

    @classmethod
    def of(cls, invariant: Invariant, policy: Policy, catalog: Catalog) -> ActionSet:
        return cls(invariant.assertion, policy, catalog, direct=invariant.direct)

    @cached_property
    def forms(self) -> list[Form]:
        """Of its effects; the plainest first."""
        found = (form for effect in self.effects for form in self._catalog.forms(effect))
        return familiar_first(dict.fromkeys(found))

    @cached_property
    def kinds(self) -> list[Kind]:
        named = {glob.kind for glob in self.globs} | {form.kind for form in self.forms}
        named |= {Kind.WRITE} if EDIT_POLICY in self.effects else set()
        return [kind for kind in Kind if kind in named]

    def members(self, kind: Kind) -> Pattern:
        if kind not in self._members:
            named = self._named(kind)
            self._members[kind] = complement(named) if self.is_inverted else named
        return self._members[kind]

    def _named(self, kind: Kind) -> Pattern:
        found = _evaluate(
            self.assertion.term, lambda leaf, wide: self._leaf(leaf, kind, wide), self.is_inverted
        )
        if kind.is_path and self.leaves_out_aliases:
            return without(found, WINDOWS_ALIASES)
        is_plain = kind is Kind.SHELL and self.assertion.mode is Mode.ALWAYS
        return intersection([found, _PLAIN_COMMANDS]) if is_plain else found

    @cached_property
    def leaves_out_aliases(self) -> bool:
        """Some agents ask about any such name, so no `always` would hold of a wildcard."""
        paths = [glob for glob in self.globs if glob.kind.is_path]
        if self.assertion.mode is not Mode.ALWAYS or all(glob.is_exact for glob in paths):
            return False
        plainest = (action for glob in paths for action in glob.examples()[:1])
        return not any(map(WINDOWS_ALIASES.matches, map(self._policy.places.subject, plainest)))

    def _leaf(self, leaf: Named | EffectName, kind: Kind, wide: bool = False) -> Pattern:
        """What is exempt from a prohibition is `wide`: it takes in spellings that mean the same."""
        if isinstance(leaf, EffectName):
            if kind is Kind.WRITE and leaf.name == EDIT_POLICY:
                return policy_files(self._policy)
            forms = self._catalog.forms(leaf.name)
            found = having(self._catalog, forms, kind, launched=self._launched)
            return without(found, _NO_ASSIGNMENT) if kind is Kind.SHELL else found
        if leaf.kind is not kind:
            return NOTHING
        if kind.is_path:
            places = self._policy.places
            if wide and self._policy.ignores_case:
                glob, *folders = (own.translate(LOWER_CASE.table) for own in (leaf.glob, *places))
                # Such an agent also takes a folder's own name for what lies in it.
                both = (
                    path_glob(own, Places(*folders)) for own in (glob, glob.removesuffix("/**"))
                )
                return view(LOWER_CASE, union(both))
            return path_glob(leaf.glob, places)
        text = _glob(leaf).text
        if kind is Kind.SHELL:
            ways = command.squeezed(wildcard(text)), command.spelt(wildcard(text))
            return either(*ways, command.joined(wildcard(text))) if wide else intersection(ways)
        return _with_synonyms(kind, text) if wide else wildcard(text)

    def target(self, kind: Kind) -> Target:
        named = leaves(self.assertion.term, excepted=True)
        has_globs = any(isinstance(leaf, Named) and leaf.kind is kind for leaf in named)
        effects = () if has_globs or self.is_inverted else self.effects
        return Target(
            kind,
            self.members(kind),
            f"{_NOUNS[kind]} that the invariant names",
            [*self.examples(kind)],
            tuple(self._catalog.effects[name] for name in effects),
            self._respelt()
            if kind is Kind.SHELL and not effects and not self.is_inverted
            else None,
            globs=() if self.is_inverted else tuple(own for own in self.globs if own.kind is kind),
        )

    def _respelt(self) -> Pattern:
        """Its commands with any quoting, and behind any variables, folder and wrappers."""

        def inner(leaf: Named | EffectName, wide: bool) -> Pattern:
            if isinstance(leaf, EffectName):
                return unwrapped(self._catalog.forms(leaf.name))
            if leaf.kind is not Kind.SHELL:
                return NOTHING
            text = wildcard(leaf.glob)
            before = command.words(concat(ASSIGNMENTS, FOLDER))
            return concat(before, command.joined(text))

        return wrapped(self._catalog, _evaluate(self.assertion.term, inner))

    def reasons(self, action: Action) -> tuple[str, ...]:
        """What `rules/` says of the form that puts an action in the set."""
        subject = self._policy.places.subject(action)
        forms = (form for form in self.forms if form.kind is action.kind and form.reason)
        named = (form for form in forms if form.program in subject)
        return next(
            ((f.reason,) for f in named if having(self._catalog, [f], f.kind).matches(subject)), ()
        )

    def examples(self, kind: Kind) -> Iterator[Action]:
        """Likely members. Whoever uses one tests it against `members`."""
        if self.is_inverted:
            yield from (Action(kind, value) for value in _EVERYDAY[kind])
            return
        for glob in self.globs:
            if glob.kind is kind:
                yield from (*self._secrets_in(glob), *glob.examples())
        for form in self.forms:
            if form.kind is kind:
                yield from (Action(kind, value) for value in examples_of(form))
        if kind is Kind.WRITE and EDIT_POLICY in self.effects:
            yield from (Action(kind, source.path) for source in self._policy.sources)
            yield from (Action(kind, path) for path, _, _ in self._policy.takeovers)
            scripts = (script for hook in self._policy.hooks for script in hook.scripts)
            yield from (self._policy.places.action(kind, script) for script in scripts)

    def _secrets_in(self, glob: Glob) -> list[Action]:
        """They make telling witnesses, unless the glob takes in any file."""
        if not glob.kind.is_path or glob.is_exact or not glob.text.strip("*/"):
            return []
        places = self._policy.places
        named = glob.pattern(places)
        paths = (path for path in secret_files(glob.text) if named.matches(places.absolute(path)))
        return [Action(glob.kind, path) for path in paths][:2]

    def require_members(self) -> None:
        """An empty set would be proved of any policy, and is surely not what was meant."""
        for leaf in leaves(self.assertion.term, excepted=True):
            if isinstance(leaf, Named):
                self._require_sensible(leaf)
        if all(self._is_empty(kind, self._named(kind), self.examples(kind)) for kind in self.kinds):
            help = "`and` keeps what is in both sets, `or` what is in either"
            if self.assertion.mode is Mode.ALWAYS:
                help += "; `always` covers commands of plain words only"
            raise ParseError("no action is in this set", self.assertion.span, help)

    def _require_sensible(self, leaf: Named) -> None:
        if leaf.kind is Kind.SHELL and _OPERATOR.search(command.encode(leaf.glob)):
            help = "a line is decided part by part, so name one of its commands"
            raise ParseError("`shell` ranges over simple commands", leaf.span, help)
        if leaf.kind.is_path and leaf.glob.endswith("/"):
            raise ParseError("this names a folder", leaf.span, f'did you mean "{leaf.glob}**"?')
        members = self._leaf(leaf, leaf.kind)
        if not leaf.glob or self._is_empty(leaf.kind, members, _glob(leaf).examples()):
            raise ParseError("no action matches this glob", leaf.span, _SHAPES[leaf.kind])

    def _is_empty(self, kind: Kind, members: Pattern, examples: Iterable[Action]) -> bool:
        subjects = map(self._policy.places.subject, examples)
        return isinstance(search(kind, [members], candidates=subjects), Absent)


def policy_files(policy: Policy) -> Pattern:
    """The files whose content changes the policy, or runs as one of its hooks."""
    return either(policy.own_files, *(script for hook in policy.hooks for script in hook.scripts))


def _glob(leaf: Named) -> Glob:
    """A URL as it is matched: the host in lower case, and at least a `/` after it."""
    if leaf.kind is Kind.FETCH and (url := _HOST.match(leaf.glob)):
        host, rest = url.groups()
        return Glob(leaf.kind, host.lower() + (rest or "/" * (not host.endswith("*"))))
    return Glob(leaf.kind, leaf.glob)


def _with_synonyms(kind: Kind, text: str) -> Pattern:
    """Agents take `get.x` for `get_x`, and a host with a final dot or a port for the host."""
    if kind is Kind.MCP:
        return concat(
            *(
                one_of("._") if own in "._" and own else wildcard(own)
                for own in re.split("([._])", text)
            )
        )
    url = re.fullmatch(r"https?://([^/:]*)(/.*)", text, re.DOTALL)
    if url is None:
        return wildcard(text)
    port = optional(":", repeat(chars(charset.DIGITS), 1))
    return concat(
        "http", optional("s"), "://", wildcard(url[1]), optional("."), port, wildcard(url[2])
    )


def _evaluate(
    term: Term, leaf: Callable[[Named | EffectName, bool], Pattern], wide: bool = False
) -> Pattern:
    if isinstance(term, Named | EffectName):
        return leaf(term, wide)
    if isinstance(term, AnyOf):
        return union(_evaluate(option, leaf, wide) for option in term.options)
    kept = intersection(_evaluate(part, leaf, wide) for part in term.parts)
    return without(kept, *(_evaluate(part, leaf, not wide) for part in term.excepted))
