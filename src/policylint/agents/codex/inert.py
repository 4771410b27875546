"""Prefix rules that load, but cannot match the commands that they seem to name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.codex import lines
from policylint.agents.codex.calls import PrefixRule, Words, pattern_text
from policylint.agents.defects import severity_of
from policylint.agents.habits import command_habit
from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.source import Edit, Source
from policylint.syntax.windows_paths import is_windows_path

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
_MOST_APART = 5
_OPERATORS = {"|", "||", "&&", "&", ">", ">>", "<", "2>&1"}
_ALTERNATIVES = r"\(?[\w:.-]+(?:\|[\w:.-]+)+\)?|\{[\w:.-]+(?:,[\w:.-]+)+\}"
_OTHER_SYNTAX = re.compile(r"(?:Bash|Shell)\((.*)\)", re.DOTALL)
_FORBIDS = re.compile(r"""(?i)["'](?:never|do not|don't|forbid|block|deny|not allowed)""")
_ONE_EACH = "give each word a string of its own, and each command a rule of its own"
_WHOLE_LINES = "Codex applies no such rule to a line with an unquoted glob, `~` or variable"


class _Flaw(NamedTuple):
    position: int
    word: str
    message: str
    help: str | None = None


def inert_findings(rules: Iterable[PrefixRule], policy: Policy) -> Iterator[Finding]:
    """A list that was converted with `:*` left on its rules has one cause, not dozens."""
    converted: dict[tuple[Source, Severity], list[Finding]] = {}
    for rule in rules:
        if flaw := next(_flaws(rule), None):
            finding = _finding(rule, flaw, policy)
            if flaw.word.endswith(":*"):
                converted.setdefault((rule.span.source, finding.severity), []).append(finding)
            else:
                yield finding
        elif missing := _missing_decision(rule):
            yield missing
    for alike in converted.values():
        yield from [_as_one(alike)] if len(alike) > _MOST_APART else alike


def is_inert(rule: PrefixRule) -> bool:
    """Whether, for some word, no alternative is sound."""
    flawed = {(flaw.position, flaw.word) for flaw in _flaws(rule)}
    return any(all((at, word) in flawed for word in rule.words[at]) for at, _ in flawed)


def _missing_decision(rule: PrefixRule) -> Finding | None:
    """A rule whose reason is a prohibition was meant as a guard."""
    arguments = rule.site.arguments if rule.site else {}
    reason = arguments.get("justification")
    if reason is None or arguments.keys() & {"decision", 1} or not _FORBIDS.match(reason.text):
        return None
    edit = Edit(reason, f'{reason.text}, decision="forbidden"')
    return Finding(
        "inert-rule",
        Severity.ERROR,
        "this rule has no `decision`, so it allows what its justification forbids",
        rule.span,
        rule.origin.text,
        label="allows",
        help='add `decision="forbidden"`',
        remedies=(Remedy("Forbid it", edits=(edit,)),),
    )


def _as_one(alike: list[Finding]) -> Finding:
    first, *others = sorted(alike, key=lambda finding: not finding.remedies)
    kind = "guards" if first.severity is Severity.ERROR else "allows"
    edits = tuple(edit for each in alike for remedy in each.remedies for edit in remedy.edits)
    return replace(
        first,
        message=f"`:*` is no wildcard to Codex, so {len(alike)} {kind} in this file never match",
        related=tuple(Related(each.span, "nor does this") for each in others[:2]),
        help="remove each `:*`: a pattern is a prefix already",
        remedies=(Remedy("Remove each `:*`", edits=edits),) if edits else (),
    )


def _finding(rule: PrefixRule, flaw: _Flaw, policy: Policy) -> Finding:
    guards = rule.origin.decision is not Decision.ALLOW
    meant = _meant(rule, flaw)
    help = " and ".join(f"`{pattern_text(words)}`" for words in meant[:2])
    if len(meant) > 1:
        help = f"a rule for each command, such as {help}"
    several = len(rule.words[flaw.position]) > 1
    # Repairing a guard whose decision was forgotten would make an allow of it.
    undecided = rule.site is not None and not rule.site.arguments.keys() & {"decision", 1}
    return Finding(
        "inert-rule",
        severity_of(rule.origin.decision),
        flaw.message,
        rule.span,
        rule.origin.text,
        label="this alternative never matches" if several else "does not match what it names",
        witness=_witness(rule, flaw, meant, policy) if guards and policy.loads else None,
        notes=("it has no `decision`, so it will allow what it matches",) * undecided,
        help=f"write {help}" if meant else flaw.help,
        remedies=() if undecided else tuple(_remedies(rule, meant)),
        topic=flaw.word,
    )


def _flaws(rule: PrefixRule) -> Iterator[_Flaw]:
    singles = [options[0] for options in rule.words if len(options) == 1]
    if len(set(singles)) == len(rule.words) > 1 and _are_akin(singles):
        message = f"this matches only `{' '.join(singles)}`, not each of these programs"
        yield _Flaw(0, singles[0], message)
    for position, options in enumerate(rule.words):
        for word in options:
            if problem := _problem(rule, position, word):
                yield _Flaw(position, word, *problem)


def _are_akin(programs: Iterable[str]) -> bool:
    return any(family.issuperset(programs) for family in _FAMILIES)


def _problem(rule: PrefixRule, position: int, word: str) -> tuple[str, str | None] | None:
    guards = rule.origin.decision is not Decision.ALLOW
    program = rule.words[0][0]
    before = rule.words[position - 1][0] if position else ""
    after_option = before.startswith("-")
    is_search = _SEARCHES.fullmatch(program) or _PATTERN_OPTIONS.fullmatch(before)
    if (position and is_search) or is_windows_path(word):
        return None
    if _OTHER_SYNTAX.fullmatch(word):
        return f"`{word}` is another agent's syntax; to Codex it is one word", None
    is_verb = not position or (
        _WITH_SUBCOMMANDS.fullmatch(program) and position < 3 and not after_option
    )
    if (is_verb or (guards and position == 1)) and re.fullmatch(_ALTERNATIVES, word):
        options = pattern_text(((*re.findall(r"[\w:.-]+", word),),))[1:-1]
        return f"`{word}` is one word, and no choice of several", f"write `{options}`"
    if guards and not position and (habit := command_habit(word)):
        return f"`{word}` never matches: {habit.cause}", habit.help
    if re.search(r"\s", word):
        holds_options = re.match(r"--?\w[\w-]* ", word) and not after_option
        shown = any(example.should_match for example in rule.examples)
        suspect = is_verb or holds_options or (guards and position == 1)
        if position == 0 or (suspect and not shown):
            return f"`{word}` is taken as one word, space and all, so it never matches", _ONE_EACH
        return None
    if "*" in word and (guards or not position or (word.endswith("*") and not after_option)):
        help = f"name the words that come before it: {_WHOLE_LINES}"
        return f"the `*` in `{word}` is no wildcard: it matches only a quoted star", help
    if word in _OPERATORS:
        help = "write a rule for each command; a line with a redirection matches none"
        return f"`{word}` is the shell's, and never one of a command's words", help
    if re.match(r"~(/|$)", word) or ((guards or not position) and re.match(r"\$[{A-Z]", word)):
        return f"`{word}` is not expanded, and matches only if it is quoted", _WHOLE_LINES
    if position == 0 and not lines.can_be_program(word):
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
        programs = {text.partition(" ")[0] for text in texts}
        listed = all(" " in text for text in texts) or _are_akin(programs)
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
    return () if line.endswith("=") else tuple((word,) for word in line.split())


def _witness(rule: PrefixRule, flaw: _Flaw, meant: list[Words], policy: Policy) -> Witness | None:
    written = [options[0] for options in rule.words]
    written[flaw.position] = flaw.word
    line = " ".join(options[0] for options in meant[0]) if meant else " ".join(written)
    if not meant and " " in flaw.word and len(written) > 2:
        return None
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
