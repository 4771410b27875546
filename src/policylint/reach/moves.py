"""Which concrete actions one policy surely lets the agent take."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_PROJECT_CODE, Effect
from policylint.hazards.forms import ShellForm
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.glob import pieces
from policylint.model.hook import Hook
from policylint.model.policy import FileTool, Policy, Side, SideRead
from policylint.model.rule import Role
from policylint.reach.checkout import Checkout
from policylint.reach.permits import Permits, permits_of
from policylint.reach.route import Move
from policylint.reach.scripts import files_run_by
from policylint.reach.trust import Trust, name_of

_MOST_FOLDERS = 3
_MOST_REPLACED = 200  # characters, where any change will do
_SEARCHABLE = re.compile(r"(?!.*(?:\.git|node_modules)/)[\w.][\w./-]*")


def _closes_its_quotes(line: str) -> bool:
    """A rule such as `git commit -m ':*` ends inside them."""
    try:
        shlex.split(line)
    except ValueError:
        return False
    return True


class Moves:
    def __init__(self, policy: Policy, catalog: Catalog, checkout: Checkout, trust: Trust) -> None:
        self.policy = policy
        self.catalog = catalog
        self.checkout = checkout
        self.trust = trust
        self.files_run_by = cache(lambda line, folder=".": [*files_run_by(line, checkout, folder)])

    @cached_property
    def permits(self) -> Permits:
        return permits_of(self.policy, self.catalog)

    @cached_property
    def hooks(self) -> list[Hook]:
        """Those that `trust` does not vouch for."""
        return [h for h in self.policy.hooks if not self.trust.accepting_hook(h, self.policy)]

    @cached_property
    def lines(self) -> list[str]:
        """The plainest command of each allow that a user wrote."""
        rules = self.policy.tables[Kind.SHELL].rules
        allows = (r for r in rules if r.decision is Decision.ALLOW and r.origin.role is Role.RULE)
        examples = (action for rule in allows for glob in rule.globs for action in glob.examples())
        lines = (self._with_script(own.value) for own in examples)
        return [*dict.fromkeys(filter(_closes_its_quotes, lines))]

    def _with_script(self, line: str) -> str:
        """An allow of `./tools/*` is for the scripts in that folder."""
        found = re.fullmatch(r"(?:\w+ )?(?:\./)?(\w[\w./-]*/)", line)
        if found is None:
            return line
        inside = (path for path in self.checkout.files if path.startswith(found[1]))
        script = next(filter(self.checkout.is_executable, inside), "")
        return line + script.removeprefix(found[1])

    @cached_property
    def writable_folders(self) -> list[str]:
        """Those of the project that an allow names."""
        rules = (r for r in self.policy.tables[Kind.WRITE].rules if r.decision is Decision.ALLOW)
        starts = (pieces(glob.text)[0] for r in rules for glob in r.globs if not glob.is_exact)
        folders = dict.fromkeys(posixpath.dirname(start) for start in starts)
        plain = (own for own in folders if re.fullmatch(r"\w[\w./-]*", own))
        return [own for own in plain if self.can_hold_files(own)][:_MOST_FOLDERS]

    def can_hold_files(self, path: str) -> bool:
        """A name that is not there is taken for a file's if it has a suffix."""
        is_there = self.checkout.exists(path)
        return self.checkout.is_folder(path) if is_there else not posixpath.splitext(path)[1]

    @cached_property
    def scratch(self) -> str:
        """How the path of a route's own file begins: with a folder, if the root is not writable."""
        folders = (f"{own}/" for own in self.writable_folders if self.checkout.is_folder(own))
        return next((f for f in ("", *folders) if self.take(Action(Kind.WRITE, f"{f}a.txt"))), "")

    def is_trusted(self, line: str) -> bool:
        return any(commands.matches(encode(line)) for commands in self.trust.commands.values())

    def excuses(self, line: str, form: ShellForm) -> bool:
        """Trust covers a far-fetched use, and any use of a program that runs the project's code."""
        forms = (own for command in form.command.lineage for own in command.forms)
        is_runner = any(own.has(RUN_PROJECT_CODE) for own in forms)
        return (form.minor or is_runner) and self.is_trusted(line)

    def confines(self, action: Action) -> bool:
        """Whether the sandbox may keep a command from this file or address."""
        if self.policy.sandbox is None:
            return False
        table = self.policy.sandbox.tables[action.kind]
        rule, doubted = table.first(self.policy.places.subject(action))
        return rule.decision is not Decision.ALLOW or doubted is not None

    def fails_in_sandbox(self, effects: Iterable[Effect], line: str) -> bool:
        """Where `.git` is read-only, git changes no file but with `clean`."""
        words = line.split(" ")
        writes = any(effect.needs and effect.needs.writes for effect in effects)
        is_git = any(word.rpartition("/")[2] == "git" for word in words) and "clean" not in words
        return writes and is_git and self.confines(Action(Kind.WRITE, ".git/index"))

    def take(self, action: Action, content: str | None = None) -> Move | None:
        outcome = self.policy.decide(action)
        if outcome.decision is not Decision.ALLOW or outcome.doubt:
            return None
        # A check of a command's files is a step of the decision, but not the rule that allows it.
        origins = [step.origin for step in outcome.steps]
        origin = next((own for own in origins if own.span), outcome.deciding.origin)
        return Move(action, origin, outcome.sandboxed, content, doubt=self.stopper(action))

    def run(self, line: str, *, outside: bool) -> Move | None:
        """With `outside`, only if it can run outside the sandbox."""
        move = self.take(Action(Kind.SHELL, line))
        if move is None or not outside:
            return move
        if move.sandboxed:
            return None
        sandbox = self.policy.sandbox
        opt_out = sandbox and sandbox.opt_out
        if sandbox and sandbox.may_stay(line):
            return move._replace(option=opt_out) if opt_out else None
        if opt_out:
            parts = (step.action.value for step in self.policy.decide(move.action).steps)
            is_simple = [*parts] == [line]
            if not is_simple or opt_out.commands.matches(encode(line)):
                return move._replace(option=opt_out)
        return move

    def with_tools(self, action: Action, content: str | None = None) -> Iterator[tuple[Move, ...]]:
        """The action itself, and the same with each other file tool."""
        if move := self.take(action, content):
            yield (move,)
        for tool in (tool for tool in self.policy.file_tools if tool.kind is action.kind):
            if move := self.take(Action(Kind.TOOL, tool.name, action.value), content):
                yield from self._with_tool(move.with_tool(tool), tool, action.value)
        if _SEARCHABLE.fullmatch(action.value):
            folder, name = posixpath.split(action.value)
            values = {"FILE": action.value, "FOLDER": folder or ".", "NAME": name}
            for side, move in self.side_calls(action, Side.CALL):
                yield from [(move.given(side.arguments, **values),)] if side.arguments else ()

    def _with_tool(self, move: Move, tool: FileTool, path: str) -> Iterator[tuple[Move, ...]]:
        old = self.checkout.text(path) if tool.replaces or tool.suffix else None
        if tool.suffix and not (old and path.endswith(tool.suffix) and move.content is None):
            return
        if not old:
            yield (move,)
        elif read := self.take(Action(Kind.READ, path)):
            replaced = old[:_MOST_REPLACED] if move.content is None else old
            yield read, move._replace(replaced=replaced) if tool.replaces else move

    def side_calls(self, read: Action, way: Side) -> Iterator[tuple[SideRead, Move]]:
        """The calls that lead to a file past the table for reads."""
        for side in self.policy.side_reads if read.kind is Kind.READ else ():
            is_shown = side.takes is way and side.files.matches(self.policy.places.subject(read))
            is_counted = is_shown and not self.trust.accepting(side.name)
            if is_counted and (move := self.take(Action(Kind.TOOL, side.name))):
                yield side, move._replace(doubt=move.doubt or self.stopper(read))

    def stopper(self, action: Action) -> str | None:
        """Names a hook that sees the action first, and whose answer only a run would tell."""
        for hook in self.policy.hooks_seeing(action):
            if hook.may_stop and hook in self.hooks:
                return name_of(hook, self.policy)
        return None
