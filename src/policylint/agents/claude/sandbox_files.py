"""The files that a command can read and write from inside Claude Code's sandbox.

Path rules join the sandbox's own lists, and are then read as those are: from the project's root,
not at any depth, and with their case.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.claude.builtins import BELOW, inside
from policylint.agents.claude.confinement import is_required
from policylint.agents.claude.path_rules import PathSpecifier
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.settings import Setting, Settings
from policylint.agents.claude.wrappers import NUMBER
from policylint.agents.entries import fixed, perhaps
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import Glob
from policylint.model.pattern import ANYTHING, Pattern, concat, either, none_of, optional, without
from policylint.model.rule import Opaque, Origin, Role, Rule, Scope
from policylint.syntax.wildcard import glob_class, wildcards

_CREDENTIALS = """
    ~/.ssh ~/.aws ~/.azure ~/.gnupg ~/.config/gcloud ~/.vault-token ~/.claude/.credentials.json
    ~/.terraform.d/credentials.tfrc.json
"""
_PUBLIC = ("~/.ssh/known_hosts", "~/.ssh/*.pub")
_IN_CLAUDE_FOLDER = """
    settings.json settings.local.json skills agents commands hooks workflows routines output-styles
    launch.json scheduled_tasks.json loop.md
"""
_NEVER_WRITABLE = """
    .git/hooks .git/config .git/config.worktree .git/commondir .git/worktrees .git/remotes
    .git/branches .git/objects/info/alternates .gitconfig .gitmodules .bashrc .bash_profile .zshrc
    .zprofile .profile .ripgreprc .vscode .idea HEAD objects refs ~/.claude.json ~/.claude/plugins
    ~/.claude/CLAUDE.md ~/.gitconfig
"""

READABLE = Origin(
    "the sandbox lets commands read whatever it does not hide", Decision.ALLOW, Role.DEFAULT
)
HIDDEN = Origin("credentials that the sandbox hides by default", Decision.DENY)
WRITABLE = Origin("the sandbox lets commands write in the working folder", Decision.ALLOW)
TEMPORARY = Origin("the sandbox's temporary folder and npm's logs", Decision.ALLOW)
NEVER_WRITABLE = Origin("a file that the sandbox always keeps read-only", Decision.DENY)
READ_ONLY = Origin("the sandbox keeps all other files read-only", Decision.DENY, Role.DEFAULT)


class ListedPath(NamedTuple):
    """An absolute path, perhaps with wildcards, that stands for all below it too."""

    path: str
    origin: Origin

    @property
    def has_wildcard(self) -> bool:
        return re.search(r"[*?[]", self.path) is not None

    @property
    def pattern(self) -> Pattern:
        if not self.has_wildcard:
            return inside([self.path])
        special = {"/**/": concat(optional("/", ANYTHING), "/"), "**": ANYTHING}
        tokens = re.split(r"(/\*\*/|\*\*|\[[^]/]+\])", self.path)
        parts = (
            special.get(t, glob_class(t[1:-1])) if n % 2 else wildcards(t, none_of("/"))
            for n, t in enumerate(tokens)
        )
        return concat(*parts, BELOW)

    def entry(self, kind: Kind, places: Places) -> Rule:
        text = places.spell(self.path)
        texts = () if re.search(r"[?[]", text) else (text, posixpath.join(text, "**"))
        named = tuple(Glob(kind, posixpath.normpath(own)) for own in texts)
        return Rule(kind, self.pattern, self.origin.decision, self.origin, named)


class SandboxFiles:
    """`folders` are the working folders, each with the reason that it is one."""

    def __init__(
        self,
        settings: Settings,
        written: Sequence[Written],
        folders: Sequence[tuple[str, Origin]],
        places: Places,
    ) -> None:
        self.settings = settings
        self.written = written
        self.places = places
        opened = [ListedPath(*folder) for folder in folders[1:]]
        opened += (*self.listed("allowWrite"), *self._of_rules("Edit", Decision.ALLOW))
        if is_required(settings):
            opened = [own for own in opened if not own.origin.scope.is_in_repository]
        self.writable = [ListedPath(places.root, WRITABLE), *opened]

    def tables(self) -> dict[Kind, list[Rule]]:
        for switch in self.settings.each("sandbox", "filesystem", "disabled"):
            # Once the managed settings say anything of files, only they can lift the limits.
            able = Scope.MANAGED if self._is_managed else Scope.USER
            if switch.node.value is True and switch.layer.scope in (Scope.MANAGED, able):
                return {k: [fixed(k, ANYTHING, switch.origin())] for k in (Kind.READ, Kind.WRITE)}
        denied = [*self.listed("denyRead"), *self._credentials()]
        denied += self._of_rules("Read", Decision.DENY)
        presets = self.settings.each("sandbox", "credentials", "preset")
        if not any(s.node.value == "none" and not s.layer.is_in_repository for s in presets):
            denied += (ListedPath(self.places.absolute(p), HIDDEN) for p in _CREDENTIALS.split())
        return {
            Kind.READ: [*self._hidden(denied), fixed(Kind.READ, ANYTHING, READABLE)],
            Kind.WRITE: list(self._writes(denied)),
        }

    @property
    def _is_managed(self) -> bool:
        return any(
            s.layer.scope is Scope.MANAGED for s in self.settings.each("sandbox", "filesystem")
        )

    def listed(self, key: str) -> list[ListedPath]:
        decision = Decision.ALLOW if key.startswith("allow") else Decision.DENY
        items = self.settings.strings("sandbox", "filesystem", key)
        return [self._listed(item, decision) for item in items if item.node.value]

    def _listed(self, item: Setting, decision: Decision) -> ListedPath:
        places = self.places
        if item.layer.scope is Scope.USER:
            places = places._replace(root=f"{places.home}/.claude")
        path = places.absolute(item.node.value.removesuffix("/**") or "/")
        return ListedPath(path, item.origin(decision))

    def _of_rules(self, tool: str, decision: Decision) -> Iterator[ListedPath]:
        for rule in self.written:
            if rule.tool == tool and rule.origin.decision is decision and rule.specifier:
                parsed = PathSpecifier.parse(rule, self.places)
                if parsed.line and not parsed.line.negated:
                    rest = rule.specifier.removeprefix(parsed.anchor.removesuffix("/"))
                    path = f"{parsed.folder}/{rest.removesuffix('/**')}"
                    yield ListedPath(self.places.absolute(path), rule.origin)

    def _credentials(self) -> Iterator[ListedPath]:
        keys = ("sandbox", "credentials", "files")
        for layer in self.settings.layers:
            for entry in layer.items(*keys):
                path, mode = entry.get("path"), entry.get("mode")
                if path and isinstance(path.value, str) and mode and mode.value == "deny":
                    yield self._listed(Setting(layer, path, keys), Decision.DENY)

    def _hidden(self, denied: Sequence[ListedPath]) -> Iterator[Rule]:
        reopened = self.listed("allowRead")
        if self.settings.managed_switch("sandbox", "filesystem", "allowManagedReadPathsOnly"):
            reopened = [own for own in reopened if own.origin.scope is Scope.MANAGED]
        if block := self.settings.anywhere_on("permissions", "blockReadsOutsideWorkingDirectories"):
            origin = block.origin(Decision.DENY)
            working = [own.pattern for own in (*self.writable, *reopened)]
            reason = "the sandbox leaves open only the system folders that programs need"
            own_files = without(inside([self.places.home]), *working)
            opaque = Opaque(without(ANYTHING, *working), reason)
            yield Rule(Kind.READ, own_files, Decision.DENY, origin, opaque=opaque)
        yield from (self._hiding(path, reopened) for path in denied)

    def _inside(self, denied: ListedPath, paths: Iterable[ListedPath]) -> list[Pattern]:
        """A repository's files cannot open what an administrator or the defaults hide."""
        is_firm = denied.origin.scope in (Scope.MANAGED, Scope.BUILTIN)
        able = (own for own in paths if not (is_firm and own.origin.scope.is_in_repository))
        return [own.pattern for own in able if denied.pattern.matches(own.path)]

    def _writable_inside(self, denied: ListedPath) -> list[Pattern]:
        return self._inside(denied, (own for own in self.writable if not own.has_wildcard))

    def _hiding(self, denied: ListedPath, reopened: Sequence[ListedPath]) -> Rule:
        """A path that is opened inside a hidden one shows. On Linux a writable one does, too."""
        if denied.origin is HIDDEN:
            reopened = [*reopened, *(ListedPath(self.places.absolute(p), HIDDEN) for p in _PUBLIC)]
        hidden = without(denied.pattern, *self._inside(denied, reopened))
        if re.match(r"/[^/]*[*?[]", denied.path):
            reason = "on Linux the sandbox does not search the whole disk for a wildcard"
            return perhaps(Kind.READ, hidden, denied.origin, reason)
        entry = denied.entry(Kind.READ, self.places)
        if writable := self._writable_inside(denied):
            reason = "only on Linux is a writable folder readable inside a hidden one"
            return replace(entry, pattern=without(hidden, *writable), opaque=Opaque(hidden, reason))
        return replace(entry, pattern=hidden)

    def _writes(self, hidden: Sequence[ListedPath]) -> Iterator[Rule]:
        places = self.places
        denied = (*self.listed("denyWrite"), *self._of_rules("Edit", Decision.DENY))
        yield from map(self._write, denied)
        yield _never_writable(places)
        for path in hidden:
            reason = "a hidden file is read-only only on Linux, and only once it exists"
            region = without(path.pattern, *self._writable_inside(path))
            yield replace(perhaps(Kind.WRITE, region, path.origin, reason), implied=True)
        yield from map(self._write, self.writable)
        temporary = concat(optional("/private"), "/tmp/claude", optional("-", NUMBER), BELOW)
        yield fixed(Kind.WRITE, temporary, TEMPORARY)
        yield fixed(Kind.WRITE, inside([f"{places.home}/.npm/_logs"]), TEMPORARY)
        yield fixed(Kind.WRITE, ANYTHING, READ_ONLY)

    def _write(self, path: ListedPath) -> Rule:
        if path.has_wildcard:
            reason = "on Linux the sandbox skips a path to write that has a wildcard"
            return perhaps(Kind.WRITE, path.pattern, path.origin, reason)
        return path.entry(Kind.WRITE, self.places)


def _never_writable(places: Places) -> Rule:
    """Claude Code also looks for its files in the folders above the project."""
    own = either("/.mcp.json", concat("/.claude/", either(*_IN_CLAUDE_FOLDER.split())))
    parts = places.root.split("/")
    above = either(places.home, *("/".join(parts[:count]) for count in range(1, len(parts) + 1)))
    sure = either(concat(above, own, BELOW), inside(map(places.absolute, _NEVER_WRITABLE.split())))
    names = (name for name in _NEVER_WRITABLE.split() if name.startswith("."))
    nested = concat(places.root, "/", ANYTHING, either(own, concat("/", either(*names))), BELOW)
    reason = "in a sub-folder, the sandbox guards only some such files, and only once they exist"
    opaque = Opaque(either(sure, nested), reason)
    return Rule(Kind.WRITE, sure, Decision.DENY, NEVER_WRITABLE, opaque=opaque)
