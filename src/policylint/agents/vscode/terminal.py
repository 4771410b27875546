"""The table for simple commands: any `false` wins, then any `true`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.vscode import keys
from policylint.agents.vscode.commands import globs_of, matched
from policylint.agents.vscode.defaults import COMMANDS
from policylint.agents.vscode.settings import AutoApproval, Settings
from policylint.model import charset, command
from policylint.model.action import Decision, Kind, Places
from policylint.model.command import ANY_WORD, MORE_WORDS, WORD_CHAR, inside_word, spelt
from policylint.model.errors import LimitError, ParseError, PolicylintError
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    either,
    intersection,
    none_of,
    one_of,
    optional,
    repeat,
    union,
    without,
)
from policylint.model.rule import Opaque, Origin, Rule
from policylint.syntax.regex import RegexBounds
from policylint.syntax.regex_tree import WORD
from policylint.syntax.shell import KEYWORDS
from policylint.workspace import Workspace

NO_COMMAND = Origin("a line with no ordinary command always asks", Decision.ASK)
FILE_WRITE = Origin("a detected file write asks", Decision.ASK)
_VARIABLE = Origin("a variable before a command always asks", Decision.ASK)
_SCRIPT = Origin("the scripts of package.json", Decision.ALLOW)

_SHARED_BUILTINS = """add audit bin config dedupe dlx exec import init install licenses link list
    outdated pack patch patch-commit publish rebuild remove run unlink up why"""
_BUILTINS = {
    "yarn": """autoclean cache check create explain generate-lock-entry global help info login
        logout node owner plugin policies search set stage tag team unplug upgrade
        upgrade-interactive version versions workspace workspaces""",
    "pnpm": """deploy doctor env fetch install-test ln ls patch-remove prune rb rm root server setup
        store un uninstall update""",
}
_BLANKS = repeat(one_of(" \t"), 1)
_NEGATION = optional("!", _BLANKS)


class CommandRule(NamedTuple):
    """`texts` are those of single commands or, for a `whole_line` rule, of lines."""

    origin: Origin
    texts: RegexBounds
    whole_line: bool = False
    key: str = ""


def matches_line(entry: AutoApproval) -> bool:
    flag = entry.node and entry.node.get("matchCommandLine")
    return flag is not None and flag.value is True


def terminal_entries(settings: Settings) -> list[AutoApproval]:
    defaults = {} if settings.value(keys.NO_DEFAULTS) is True else COMMANDS
    merged = {entry.key: entry for entry in settings.entries(keys.TERMINAL, defaults, "approve")}
    merged |= {entry.key: entry for entry in settings.entries(keys.OLD_TERMINAL, {}, "approve")}
    return list(merged.values())


def command_rules(settings: Settings, workspace: Workspace) -> list[CommandRule]:
    """The guards, then the allows; within each, what was written comes before the defaults."""
    name = concat(chars(WORD & ~charset.DIGITS), repeat(chars(WORD)))
    rules = [_builtin(_VARIABLE, concat(name, "=", ANYTHING))]
    for entry in terminal_entries(settings):
        if entry.approves is not None:
            try:
                texts = matched(entry.key)
            except ParseError:
                continue
            except LimitError as error:
                raise LimitError(error.message, entry.origin().span) from error
            rules.append(CommandRule(entry.origin(), texts, matches_line(entry), entry.key))
    if settings.value(keys.SCRIPTS, True) is True:
        rules.append(_builtin(_SCRIPT, _running(_script_names(workspace))))
    rules.sort(key=lambda rule: (rule.origin.decision is Decision.ALLOW, not rule.origin.span))
    return [rule for rule in rules if rule.texts.upper is not NOTHING]


def _builtin(origin: Origin, texts: Pattern) -> CommandRule:
    return CommandRule(origin, RegexBounds(texts, texts))


def shell_entries(rules: Sequence[CommandRule], writing: Pattern) -> Iterator[Rule]:
    keyword = concat(either(*sorted(KEYWORDS), "[", "[[", "{", "}"), optional(_BLANKS, ANYTHING))
    yield Rule(Kind.SHELL, spelt(concat(_NEGATION, keyword)), Decision.ASK, NO_COMMAND)
    if writing is not NOTHING:
        yield Rule(Kind.SHELL, writing, Decision.ASK, FILE_WRITE)
    for origin, (lower, upper, doubt), whole_line, key in rules:
        lead = "" if whole_line else _NEGATION
        yield Rule(
            Kind.SHELL,
            spelt(concat(lead, lower)),
            origin.decision,
            origin,
            globs_of(key),
            bare=spelt(lower),
            opaque=Opaque(spelt(concat(lead, upper)), doubt) if doubt else None,
        )


def _script_names(workspace: Workspace) -> list[str]:
    try:
        source = workspace.read("package.json")
        scripts = json.loads(source.text)["scripts"] if source else {}
    except (PolicylintError, ValueError, LookupError, TypeError, RecursionError):
        return []  # no policy file: whoever runs its scripts will say what is wrong with it
    names = scripts if isinstance(scripts, dict) else ()
    return [name for name in names if re.fullmatch(r"[^\s&|;]+", name)]


def _running(names: list[str]) -> Pattern:
    end = optional(one_of(" \t&|;"), ANYTHING)
    direct = either(*(name for name in names if name in ("test", "start", "stop", "restart")))
    forms = [
        concat("npm", _BLANKS, "run", optional("-script"), _BLANKS, either(*names), end),
        concat("npm", _BLANKS, direct, optional(chars(~WORD), ANYTHING)),
    ]
    for program, own in _BUILTINS.items():
        taken = {*own.split(), *_SHARED_BUILTINS.split()}
        free = either(*(name for name in names if name.lower() not in taken))
        forms.append(concat(program, _BLANKS, optional("run", _BLANKS), free, end))
    return union(forms)


def blocked_targets(settings: Settings, places: Places) -> Pattern:
    """The words that make a command ask when it writes to them, for the `words` view."""
    level = settings.value(keys.FILE_WRITES, "outsideWorkspace")
    if level != "outsideWorkspace":
        return ANY_WORD if level == "all" else NOTHING
    rest = repeat(WORD_CHAR)
    folders = (places.root, f"../{places.root.rpartition('/')[2]}")
    inside = concat(either(*map(inside_word, folders)), optional("/", rest))
    leaving = concat(either("/", concat(repeat(concat("./")), "../")), rest)
    return either(
        without(leaving, inside, concat("/dev/null")), concat(rest, one_of("$(){}`"), rest)
    )


def editing_in_place(targets: Pattern) -> Pattern:
    """`sed -i SCRIPT FILE…`, the one command whose writes VS Code detects."""
    letters = repeat(chars(charset.LETTERS))
    rest = repeat(WORD_CHAR)
    flag = concat("-", either(concat(letters, one_of("iI")), "-in-place"), rest)
    operand = concat(none_of("- "), rest)
    suffix = either(command.word(""), concat(".", repeat(none_of(" /"), 0, 9)))
    any_words = repeat(concat(" ", ANY_WORD))
    target = intersection([targets, operand])
    script = without(operand, suffix)
    writes = concat("sed", any_words, " ", script, any_words, " ", target, MORE_WORDS)
    return command.words(intersection([writes, concat("sed", any_words, " ", flag, MORE_WORDS)]))
