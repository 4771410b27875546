"""Prefix rules that load, but cannot match the commands that they seem to name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.codex import lines
from policylint.agents.codex.calls import PrefixRule, Words, pattern_text
from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.source import Edit

# After these comes a sub-command, which never holds a space.
_WITH_SUBCOMMANDS = re.compile(
    "git|gh|npm|pnpm|yarn|bun|uv|pip3?|cargo|go|docker|kubectl|helm|terraform|aws|gcloud|az|make"
)
_SEARCHES = re.compile(r"[ef]?grep|rg|ag|fd|find|sed|awk|jq|yq|tr")
_PATTERN_OPTIONS = re.compile(r"-i?(name|path|regex)|-g|--(glob|include|exclude)")
_FAMILIES = (
    {"curl", "wget", "nc", "ncat", "netcat", "telnet", "ssh", "scp", "sftp", "rsync", "ftp"},
    {"rm", "rmdir", "unlink", "shred", "dd", "mkfs", "wipefs", "fdisk", "chmod", "chown"},
    {"shutdown", "reboot", "halt", "poweroff"},
    {"npm", "pnpm", "yarn", "bun"},
)
_OPERATORS = {"|", "||", "&&", "&", ">", ">>", "<", "2>&1"}
_OTHER_SYNTAX = re.compile(r"(?:Bash|Shell)\((.*)\)", re.DOTALL)
_WHOLE_LINES = "Codex applies no such rule to a line with an unquoted glob, `~` or variable"


class _Flaw(NamedTuple):
    position: int
    word: str
    message: str
    help: str | None = None


def inert_findings(rule: PrefixRule, policy: Policy) -> Iterator[Finding]:
    flaw = next(_flaws(rule), None)
    if flaw is None:
        return
    guards = rule.origin.decision is not Decision.ALLOW
    meant = _meant(rule, flaw)
    help = " and ".join(f"`{pattern_text(words)}`" for words in meant[:3])
    if len(meant) > 1:
        help = f"a rule for each command, such as {help}"
    several = len(rule.words[flaw.position]) > 1
    yield Finding(
        "inert-rule",
        Severity.ERROR if guards else Severity.WARNING,
        flaw.message,
        rule.span,
        rule.origin.text,
        label="this alternative never matches" if several else "does not match what it names",
        witness=_witness(rule, flaw, meant, policy) if guards and policy.loads else None,
        help=f"write {help}" if meant else flaw.help,
        remedies=tuple(_remedies(rule, meant)),
        topic=flaw.word,
    )


def _flaws(rule: PrefixRule) -> Iterator[_Flaw]:
    singles = [options[0] for options in rule.words if len(options) == 1]
    if len(set(singles)) == len(rule.words) > 1 and any(set(singles) <= f for f in _FAMILIES):
        message = f"this matches only `{' '.join(singles)}`, not each of these programs"
        yield _Flaw(0, singles[0], message)
    for position, options in enumerate(rule.words):
        for word in options:
            if problem := _problem(rule, position, word):
                yield _Flaw(position, word, *problem)


def _problem(rule: PrefixRule, position: int, word: str) -> tuple[str, str | None] | None:
    guards = rule.origin.decision is not Decision.ALLOW
    program = rule.words[0][0] if rule.words[0] else ""
    before = rule.words[position - 1][0] if position and rule.words[position - 1] else ""
    after_option = before.startswith("-")
    if _OTHER_SYNTAX.fullmatch(word):
        return f"`{word}` is another agent's syntax; to Codex it is one word", None
    if re.search(r"\s", word):
        starts_command = _WITH_SUBCOMMANDS.fullmatch(program) and position < 3 and not after_option
        holds_options = re.match(r"--?\w[\w-]* ", word) and not after_option
        shown = any(example.should_match for example in rule.examples)
        suspect = starts_command or holds_options or (guards and position == 1)
        if position == 0 or (suspect and not shown):
            return f"`{word}` is taken as one word, space and all, so it never matches", None
        return None
    is_search = _SEARCHES.fullmatch(program) or _PATTERN_OPTIONS.fullmatch(before)
    if position and is_search:
        return None
    if "*" in word and (guards or not position or (word.endswith("*") and not after_option)):
        help = f"name the words that come before it: {_WHOLE_LINES}"
        return f"the `*` in `{word}` is no wildcard: it matches only a quoted star", help
    if word in _OPERATORS:
        help = "write a rule for each command; a line with a redirection matches none"
        return f"`{word}` is the shell's, and never one of a command's words", help
    if re.match(r"~(/|$)", word) or ((guards or not position) and re.match(r"\$[{A-Z]", word)):
        return f"`{word}` is not expanded, and matches only if it is quoted", _WHOLE_LINES
    if position == 0 and not lines.can_be_program(word) and not re.match(r"[A-Za-z]:\\|\.\\", word):
        help = "begin with a program's name or path"
        return f"Codex applies no rule to a command that begins with `{word}`", help
    return None


def _meant(rule: PrefixRule, flaw: _Flaw) -> list[Words]:
    """The patterns that the author most likely had in mind; none if that is not clear."""
    words = rule.words
    if all(len(options) == 1 for options in words):
        texts = [options[0] for options in words]
        if not _problem(rule, flaw.position, flaw.word):
            return [(tuple(texts),)]
        listed = " " in texts[0] and len(texts) > 1 and all(" " in text for text in texts)
        found = [_reworded(line) for line in (texts if listed else [" ".join(texts)])]
    elif len(words) == 1:
        found = [_reworded(line) for line in words[0]]
    else:
        return []
    sound = all(each and not any(_flaws(rule._replace(words=each, examples=()))) for each in found)
    return found if sound else []


def _reworded(line: str) -> Words:
    if wrapped := _OTHER_SYNTAX.fullmatch(line):
        line = wrapped[1]
    line = re.sub(r"(?<=\w):\*$|(?<=\w) \*$", "", line)
    return tuple((word,) for word in line.split())


def _witness(rule: PrefixRule, flaw: _Flaw, meant: list[Words], policy: Policy) -> Witness | None:
    written = [options[0] for options in rule.words]
    written[flaw.position] = flaw.word
    line = " ".join(options[0] for options in meant[0]) if meant else " ".join(written)
    if not command.SIMPLE_COMMANDS.matches(command.encode(line)) and flaw.word not in _OPERATORS:
        return None
    action = Action(Kind.SHELL, line)
    outcome = policy.decide(action)
    slips = outcome.decision.strictness < rule.origin.decision.strictness
    return Witness(action, outcome.decision) if slips and not outcome.doubt else None


def _remedies(rule: PrefixRule, meant: list[Words]) -> Iterator[Remedy]:
    if rule.site is None or not meant or rule.examples:
        return
    call, pattern = rule.site.span, rule.site.arguments.get("pattern") or rule.site.arguments[0]
    before, after = call.text[: pattern.start - call.start], call.text[pattern.end - call.start :]
    calls = call.source.newline.join(before + pattern_text(words) + after for words in meant)
    edit = Edit(pattern, pattern_text(meant[0])) if len(meant) == 1 else Edit(call, calls)
    yield Remedy("Write the pattern as Codex reads it", edits=(edit,))
