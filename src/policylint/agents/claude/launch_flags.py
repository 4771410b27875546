"""The flags of a start in CI: a command's own, or those that the vendor's action puts together."""

import re
from collections.abc import Iterator

from policylint.agents.ci.launch import Flags, Launch
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.model.action import Decision
from policylint.model.finding import Finding, Severity
from policylint.model.rule import Scope
from policylint.syntax.excerpt import Excerpt

LISTS = {
    Decision.ALLOW: ("--allowedTools", "--allowed-tools", "allowed_tools"),
    Decision.DENY: ("--disallowedTools", "--disallowed-tools", "disallowed_tools"),
}
_RULE = r"(?:\([^)]*\)?|[^\s,(])(?:(?:\([^)]*\)?|[^ ,(])*(?:\([^)]*\)?|[^\s,(]))?"
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^#])*+"""


def is_early_action(launch: Launch) -> bool:
    """Before version 1 the lists were inputs of their own."""
    is_named = (
        re.search(r"[@ #]v[1-9]|@main\b", launch.action) and "base-action" not in launch.action
    )
    return bool(launch.action) and not is_named and "claude_args" not in launch.inputs


class LaunchFlags:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.defects: list[Finding] = []
        arguments = launch.inputs.get("claude_args")
        self.flags = Flags(self._split(arguments) if arguments else launch.words)
        self.lists: list[Excerpt] = []
        self.rules = [rule for decision in LISTS for rule in self._rules(decision)]

    def _split(self, arguments: Excerpt) -> list[Excerpt]:
        """The action drops lines of comment, and all after any other `#`. It has no variables."""
        text = arguments.joined([*arguments.pieces(r"(?m)^(?![ \t]*#).*\n?")])
        code = next(text.pieces(f"(?s){_QUOTED}"))
        if lost := next(
            text.cut(len(code.text)).pieces(
                r"--(?:(?:dis)?allowed-?[tT]ools|permission-mode|tools|settings)\b"
            ),
            None,
        ):
            message = "the action drops this flag: it takes all after a `#` for a comment"
            help = "put each comment on a line of its own, in a `|` block"
            self._report("misplaced-setting", lost, "--dis" in lost.text, message, help)
        for slash in code.pieces(r"""(?<=,) ?\\\n"""):
            if code.text[: code.text.find(slash.text)].count('"') % 2:
                message = "the action keeps this backslash, so the rule after it never matches"
                self._report("invalid-rule", slash.cut(0, -1), False, message, "remove it")
                break
        return code.words(lambda name: code.cut(0, 0) if name else None)

    def _rules(self, decision: Decision) -> Iterator[Written]:
        *names, early = LISTS[decision]
        lists: list[Excerpt] = []
        for flag in self.flags.each(*names):
            cut = next(
                (
                    v
                    for v in flag.values
                    if v.text.count("(") > v.text.count(")") and not v.text.count(" ")
                ),
                None,
            )
            if cut:
                piece = [*cut.pieces(_RULE)][-1]
                message = "this rule is cut at the blank after it, and never loads"
                self._report(
                    "invalid-rule",
                    piece,
                    decision is Decision.DENY,
                    message,
                    "put the whole list in quotes",
                )
            lists += self._whole(flag.values)
        given = self.launch.inputs.get(early)
        if given and is_early_action(self.launch):
            lists += given.pieces(r"(?m)^[^#\n]+")
        elif given and given.text.strip():
            message = f"version 1 of the action does not read `{early}`"
            key = given._replace(offsets=(), whole=self.launch.keys[early])
            help = f'write `{names[0]} "…"` in `claude_args`'
            self._report("misplaced-setting", key, decision is Decision.DENY, message, help)
        self.lists += lists
        for piece in (piece for own in lists for piece in own.pieces(_RULE)):
            if re.search(r"[\w)*]\s*\n\s*[\w]", piece.text):
                message = "a line break does not part rules, so these make one that never matches"
                self._report(
                    "invalid-rule",
                    piece,
                    decision is Decision.DENY,
                    message,
                    "end each line with a comma",
                )
            elif not re.fullmatch(r"\\|\u2039.*", piece.text):
                yield parse_rule(piece.text, decision, Scope.LAUNCH, piece.span)

    def _whole(self, values: list[Excerpt]) -> Iterator[Excerpt]:
        """Without the pieces of a rule that blanks have cut apart."""
        is_inside = False
        for value in values:
            if is_inside and ")" in value.text:
                value, is_inside = value.cut(value.text.index(")") + 1), False
            if (
                not is_inside
                and value.text.count("(") > value.text.count(")")
                and " " not in value.text
            ):
                is_inside = True
                yield value.cut(0, value.text.rfind(",", 0, value.text.rindex("(")) + 1)
            elif not is_inside:
                yield value

    def _report(self, check: str, at: Excerpt, is_guard: bool, message: str, help: str) -> None:
        severity = Severity.ERROR if is_guard else Severity.WARNING
        self.defects.append(Finding(check, severity, message, at.span, help=help))
