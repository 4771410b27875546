"""What the CLI and the editor have in common: reading files, defaults, and compound lines."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from policylint.agents.cursor import AGENT, HOOKS, MCP, SANDBOX
from policylint.agents.cursor.patterns import Coverage
from policylint.agents.defects import severity_of
from policylint.agents.entries import any_of_files
from policylint.agents.windows_rules import WindowsRule, with_windows_rules
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.glob import RuleSpec, path_glob
from policylint.model.limits import check_pattern, check_rule_count
from policylint.model.pattern import ANYTHING, NOTHING
from policylint.model.policy import LineRule, Policy, Step, Unmodelled
from policylint.model.rule import Origin, Role, Rule, Scope
from policylint.model.source import Edit, Source
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json
from policylint.syntax.nodes import key_of, require_object
from policylint.syntax.shell import parse_shell
from policylint.workspace import Workspace

_PROMPTS = Origin("prompts by default", Decision.ASK, Role.DEFAULT)
_READS = Origin("files in the project may be read", Decision.ALLOW)
UNDOCUMENTED = Origin("not documented", Decision.ALLOW)

parse_jsonc = partial(parse_json, comments=True, trailing_commas=True)


class CursorDialect:
    """How Cursor splits a line is not documented, so a decision that hangs on it is in doubt."""

    def __init__(self, spell: Callable[[RuleSpec], str | None]) -> None:
        self._spell = spell

    def spell(self, spec: RuleSpec) -> str | None:
        return self._spell(spec)

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        whole = policy.lookup(action)
        if action.kind is not Kind.SHELL or not re.search(r"[;&|<>()`\n]", encode(action.value)):
            return [whole]
        line = parse_shell(action.value)
        steps = [policy.lookup(Action(Kind.SHELL, command.text)) for command in line.commands]
        if not steps:
            return [whole]
        strictest = max(steps, key=lambda step: step.decision.strictness)
        doubt = None
        if strictest.decision is not whole.decision:
            doubt = "Cursor does not document how it splits a compound line"
        elif whole.decision is Decision.ALLOW and any(each.writes for each in line.redirects):
            doubt = "Cursor does not document whether a redirection needs approval"
        return [s._replace(doubt=s.doubt or doubt) if s is strictest else s for s in steps]


class Surface:
    """Collects the rules and defects of one of Cursor's two programs."""

    def __init__(self, workspace: Workspace, title: str, project: str, user: str) -> None:
        self.workspace = workspace
        self.title = title
        self.paths = {user: Scope.USER, project: Scope.PROJECT}
        self.sources: list[Source] = []
        self.rules: list[Rule] = []
        self.defects: list[Finding] = []
        self.for_windows: list[WindowsRule] = []

    def documents(self, parse: Callable[[Source], Node]) -> Iterator[tuple[Node, Scope]]:
        for path, scope in self.paths.items():
            is_read = scope is Scope.PROJECT or self.workspace.user_layers
            source = self.workspace.read(path) if is_read else None
            if source is None or source in self.sources:
                continue
            self.sources.append(source)
            try:
                root = require_object(parse(source))
            except ParseError as error:
                self.invalid_file(error, source)
            else:
                yield root, scope

    def invalid_file(self, error: ParseError, source: Source) -> None:
        denied = re.search(r'"deny"\s*:\s*\[((?:"(?:[^"\\]|\\.)*+"|[^]"])*+)', source.text)
        lost = denied[1].count('"') // 2 if denied else 0
        note = f"{lost} deny {'rule is' if lost == 1 else 'rules are'} lost with the file"
        self.defects.append(
            Finding(
                "invalid-file",
                Severity.ERROR,
                f"{self.title} cannot read this file: {error.message}",
                error.span or source.first_line,
                notes=(note,) if lost else (),
                help=error.help,
            )
        )

    def origins(self, node: Node | None, decision: Decision, scope: Scope) -> Iterator[Origin]:
        """The strings in a list of rules."""
        if node is None:
            return
        if not isinstance(node.value, list):
            message = f"this is {node.type_name} where a list should be, so it holds no rules"
            self.flag("invalid-rule", node, decision, message, "put it in [ ]")
            return
        check_rule_count(len(node.value), node.key_span)
        for item in node.value:
            if isinstance(item.value, str) and item.value.strip():
                check_pattern(item.value, item.span, "*?")
                yield Origin(item.value, decision, Role.RULE, scope, item.span)
            else:
                found = "empty" if isinstance(item.value, str) else item.type_name
                message = f"a rule is a string of text, and this is {found}"
                self.flag("invalid-rule", item, decision, message, "remove it")

    def flag(self, check: str, node: Node, decision: Decision, message: str, help: str) -> None:
        span = key_of(node)
        rule = span.text.strip('"')
        self.defects.append(Finding(check, severity_of(decision), message, span, rule, help=help))

    def inert(self, origin: Origin, cause: str, meant: str | None, help: str | None = None) -> None:
        """`meant` is the rule to write instead."""
        span = origin.span or self.sources[-1].first_line
        text = json.dumps(meant, ensure_ascii=False)
        remedies = (Remedy(f"write {text}", edits=(Edit(span, text),)),) if meant else ()
        self.defects.append(
            Finding(
                "inert-rule",
                severity_of(origin.decision),
                f"this {origin.decision} never takes effect: {cause}",
                span,
                origin.text,
                help=f"write {text}" if meant else help,
                remedies=remedies,
            )
        )

    def note_duplicates(self, node: Node | None, decision: Decision) -> None:
        for earlier in node.overridden if node else ():
            if earlier.value and node and earlier.plain() != node.plain():
                message = "this key is given again below, and JSON keeps only the last"
                self.flag("misplaced-setting", earlier, decision, message, "merge the two")

    def policy(self, spell: Callable[[RuleSpec], str | None], variant: str | None) -> Policy:
        places = self.workspace.places
        project = path_glob("**", places)
        defaults = [
            Rule(Kind.READ, project, Decision.ALLOW, _READS),
            Coverage(
                Kind.READ, NOTHING, None, ANYTHING, "whether reads outside the project prompt"
            ).rule(Decision.ALLOW, UNDOCUMENTED),
            Coverage(Kind.WRITE, NOTHING, None, project, "which writes in the project prompt").rule(
                Decision.ALLOW, UNDOCUMENTED
            ),
            *(Rule(kind, ANYTHING, Decision.ASK, _PROMPTS) for kind in Kind),
        ]
        shared = (HOOKS, MCP, SANDBOX)
        ranked = sorted(self.rules, key=lambda rule: -rule.decision.strictness)
        policy = Policy(
            AGENT.name,
            AGENT.title,
            places,
            CursorDialect(spell),
            tuple(self.sources),
            (*ranked, *defaults),
            tuple(self.defects),
            variant=variant,
            own_files=any_of_files(places, *self.paths, *shared, *(f"~/{own}" for own in shared)),
            line_rules=tuple(self._line_rules()),
            unmodelled=tuple(self._unmodelled()),
        )
        return with_windows_rules(policy, self.for_windows)

    def _line_rules(self) -> Iterator[LineRule]:
        for rule in self.rules:
            if rule.kind is Kind.SHELL and re.search(r"[;&|<>`\n]|\$\(", rule.origin.text):
                probes = tuple(glob.text.replace("*", "x") for glob in rule.globs)
                key = (rule.upper, rule.decision)
                yield LineRule(key, rule.origin, rule.decision is Decision.ALLOW, probes)

    def _unmodelled(self) -> Iterator[Unmodelled]:
        if source := self.workspace.read(SANDBOX):
            reason = "Cursor runs commands in its sandbox with no prompt"
            yield Unmodelled("sandbox.json", source.first_line, reason)
