"""Flaws in `Bash(…)` rules."""

import re
from functools import lru_cache

from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.rule_text import NOWHERE, Written, format_rule
from policylint.agents.claude.shell_rules import ShellSpecifier
from policylint.agents.habits import NEED_ARGUMENTS
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.finding import Severity
from policylint.model.rule import Origin

# Alone, each of these only prints its usage.
# Most rules are a few plain words, and are spared all the other expressions.
_ORDINARY = re.compile(
    r"(?!(?:do|done|then|else|elif|fi|esac|for|while|until|if)\b|[-A-Z])"
    r"(?!.*(?:\.\*|\.\.\.))[\w./-]+(?:(?: [\w./-]+)*(?<!/):\*|(?: [\w./*-]+)+)"
)
_FRAGMENT = (
    r"(?s)(?:do|then|else|elif|done|fi|esac)(?: .*)?|(?:for|while|until)\b(?!.*\bdone\b).*"
    r"|if\b(?!.*\bfi\b).*"
)
# After these, a colon is part of the argument: a script's name, a host, an image.
_COLON_IS_LITERAL = r"(?:npm|pnpm|yarn|bun|rake|rails|task|mise|just|composer|php|nx|turbo|mvn)\b"
# `rm:-rf`, `git:push`. A rule may also name one of the tool's parameters in this way.
_COLON_FOR_BLANK = r"(?!timeout:|description:)([a-z][a-z\d-]+):([\w-][\w ./-]*?)([ :]?\*|)"
# Here an argument starts with a colon: a Gradle task's path, a remote branch to delete.
_COLON_STARTS_ARGUMENT = r"(?:\S*/)?gradlew? |git push \S+ "
_PLACEHOLDER = r"(?<=[ =])<[a-zA-Z][\w-]*>(?= |\Z)"
_STATEMENT = r"(?:DROP|TRUNCATE|DELETE|ALTER)(?: [A-Z]+)*(?:[ :]?\*)?\Z"
# `.*` where no file's name stands: on a sub-command, or before an option.
_DOT_STAR = r"(?:git|gh|npm|docker|kubectl|terraform) [a-z]+\.\*|[\w -]+\.\*--?\w"


def shell_flaw(rule: Written, text: str) -> Flaw | None:
    return None if _is_sound(text, rule.origin.decision) else _flaw(rule, text)


@lru_cache(maxsize=4096)
def _is_sound(text: str, decision: Decision) -> bool:
    """Whether a rule has a flaw does not hang on where it is written."""
    if _ORDINARY.fullmatch(text):
        return True
    return _flaw(Written(Origin(text, decision), NOWHERE, "Bash", text), text) is None


def _flaw(rule: Written, text: str) -> Flaw | None:
    if text == ":*":
        return Flaw(
            rule, "nothing stands before :*", ("Bash",) * rule.is_guard, check="invalid-rule"
        )
    if text.startswith("command:") and text != "command:*":
        return Flaw(rule, "the command is not matched as a parameter", _rules(text[8:].strip()))
    specifier = ShellSpecifier.parse(text)
    return (
        _list_flaw(rule, text)
        or _colon_flaw(rule, text)
        or _regex_flaw(rule, text)
        or _glob_flaw(rule, text)
        or _start_flaw(rule, text)
        or _word_flaw(rule, text, specifier)
        or _operator_flaw(rule, text, specifier)
    )


def _rules(*specifiers: str) -> tuple[str, ...]:
    return tuple(format_rule("Bash", specifier) for specifier in specifiers)


def _list_flaw(rule: Written, text: str) -> Flaw | None:
    items = re.split(r", *", text)
    is_listed = all(re.fullmatch(r"[\w./-]+(?: [\w./-]+)*[ :]?\*|[\w./-]+", item) for item in items)
    if len(items) < 2 or not is_listed or not ("*" in items[0] or ", " in text):
        return None
    meant = _rules(*(item if "*" in item else f"{item} *" for item in items))
    return Flaw(rule, "a rule holds one command, so its commas are taken literally", meant)


def _colon_flaw(rule: Written, text: str) -> Flaw | None:
    inner = re.match(r"([\w./-]+(?: [\w./-]+)*):\*(.+)", text, re.DOTALL)
    if (
        inner
        and not re.match(_COLON_IS_LITERAL, text)
        and (" " not in inner[1] or inner[2][0] == " ")
    ):
        rest = re.sub(r":\*\Z", " *", inner[2])
        spaced = f"{inner[1]} *" if rule.is_guard and "|" in rest else f"{inner[1]} *{rest}"
        return Flaw(
            rule, ":* is a wildcard only at the end, so this colon is literal", _rules(spaced)
        )
    if joined := re.fullmatch(_COLON_FOR_BLANK, text):
        meant = _rules(f"{joined[1]} {joined[2]}{joined[3] if joined[3] == '*' else ' *'}")
        return Flaw(
            rule, "a colon in place of a blank is taken literally", meant, matches_something=True
        )
    if not text.endswith(":*"):
        return None
    prefix = text[:-2]
    if re.search(r"\A\*|\* .|[a-z]\*\Z", encode(prefix)):
        spaced = re.sub(r" *(?<!\|)\|(?!\|) *", " | ", prefix.replace(" :* ", " * "))
        endings = [""] if spaced.endswith("*") else [*[""] * (" | " in spaced), " *"]
        meant = _rules(*(spaced + ending for ending in endings))
        cause = "before a final :*, a * is taken literally"
        if prefix == "*" and not rule.is_guard:  # to allow everything is no advice
            return Flaw(rule, cause, example=Action(Kind.SHELL, "make"), matches_something=True)
        return Flaw(rule, cause, meant, matches_something=True)
    if prefix.endswith(" "):
        if re.fullmatch(_COLON_STARTS_ARGUMENT, prefix):
            return Flaw(rule, "a final :* matches no colon", _rules(f"{prefix}:**"))
        return Flaw(rule, "the blank before :* is taken literally", _rules(f"{prefix}*"))
    ends_inside_word = re.search(r"=\Z|\A\S+/\Z|://[^ ]*/\Z|//(?:localhost|[\d.]+)\Z", prefix)
    if ends_inside_word:
        cause = ":* stands for more words, not for the rest of this word"
        meant = _rules(f"{prefix}*" if prefix[-1] in "=/" else f"{prefix}:**")
        return Flaw(rule, cause, meant, matches_something=True)
    return None


def _regex_flaw(rule: Written, text: str) -> Flaw | None:
    choice = re.search(r"(?<=[ -])\(([\w -]+(?:\|[\w -]+)+)\)", encode(text))
    cause = "it is not a regular expression: only * is special"
    if choice and encode(text) == text:
        options = (text.replace(choice[0], option) for option in choice[1].split("|"))
        return Flaw(rule, cause, _rules(*(_without_regex(option) for option in options)))
    if text.startswith("^") or re.match(r"[\w -]+\\s[+*]", text) or re.match(_DOT_STAR, text):
        return Flaw(rule, cause, _rules(_without_regex(text)))
    return None


def _glob_flaw(rule: Written, text: str) -> Flaw | None:
    """Other ways to say "any of these", in places where a command does not hold them."""
    cause = "only * is a wildcard, so {} taken literally"
    if braces := re.match(r"([\w./-]+ )\{([\w-]+(?:, ?[\w-]+)+)\}(?= |:\*|\Z)", text):
        names = re.split(", ?", braces[2])
        meant = _rules(*(braces[1] + name + text[braces.end() :] for name in names))
        return Flaw(rule, cause.format("braces are"), meant)
    if option := re.match(r"([\w ./-]+ -\w*)(?:\[\w+\]|\?)[\w*]*", text):
        meant = _rules(f"{option[1]}*{text[option.end() :]}")
        return Flaw(rule, cause.format("? and [ ] are"), meant)
    if dots := re.fullmatch(r"(?!go |bazel |buck2? )([\w -]+) \.\.\.", text):
        return Flaw(rule, cause.format("the dots are"), _rules(f"{dots[1]} *"))
    if quoted := re.fullmatch(r"""(["'])([\w-]+[ :][^"'/\\]*)\1""", text):
        return Flaw(rule, "the quotes around it are taken literally", _rules(quoted[2]))
    return None


def _start_flaw(rule: Written, text: str) -> Flaw | None:
    """A rule is matched from a command's first word on."""
    if text.startswith("$ "):
        return Flaw(
            rule,
            "the shell's prompt, $, is taken literally",
            _rules(text[2:]),
            matches_something=True,
        )
    if re.search(_PLACEHOLDER, encode(text)):
        cause = "only * is a wildcard, so <…> is taken literally"
        return Flaw(rule, cause, _rules(re.sub(_PLACEHOLDER, "*", text)), matches_something=True)
    is_statement = re.match(_STATEMENT, text)
    if not (rule.is_guard and (is_statement or re.match(r"--?[a-zA-Z]", text))):
        return None
    inner = re.sub(r"[ :]?\*\Z", "", text)
    line = f"psql -c '{inner} users'" if is_statement else f"git commit {inner}"
    return Flaw(
        rule,
        f"it is matched from the start of a command, where no {'SQL' if is_statement else 'option'}"
        " stands",
        _rules(f"*{inner}*" if is_statement else f"* {inner}*"),
        example=Action(Kind.SHELL, line) if is_statement or inner == "--no-verify" else None,
        matches_something=True,
    )


def _without_regex(text: str) -> str:
    text = re.sub(r"\.[*+]", "*", re.sub(r"\\s[+*]?", " ", text))
    return text.removeprefix("^").removesuffix("$")


def _word_flaw(rule: Written, text: str, specifier: ShellSpecifier) -> Flaw | None:
    if specifier.is_exact and text != text.strip():
        return Flaw(rule, "the blank at its start or end is taken literally", _rules(text.strip()))
    if text in NEED_ARGUMENTS.split():
        cause = "with no wildcard, it matches only the program without arguments"
        return Flaw(rule, cause, _rules(f"{text} *"), matches_something=True, conditional=True)
    if not rule.is_guard and re.fullmatch(_FRAGMENT, text.removesuffix(":*")):
        cause = "it is a piece of a loop or a condition, and not a command"
        return Flaw(rule, cause, help="remove it", matches_something=True, at_most=Severity.INFO)
    return None


def _operator_flaw(rule: Written, text: str, specifier: ShellSpecifier) -> Flaw | None:
    """A line is split before it is matched, so only some rules can span its commands."""
    operators = set(re.findall(r"&&|\|\||[|;>]", encode(text)))
    if not operators:
        return None
    if not rule.is_guard:
        return _compound_allow(rule, text, specifier, operators)
    if specifier.is_exact or "(" in text:
        return None
    example = Action(Kind.SHELL, _example_line(specifier))
    if "|" not in operators and ">" in operators:
        cause = "redirections are taken off a command before it is matched"
        help = "guard the file with an Edit(path) rule"
    elif "|" not in operators:
        if specifier.exactly:
            return None
        cause = "a line is split at &&, || and ; before it is matched"
        help = "guard each command on its own"
    elif re.search(r"[^ *]\||\|[^ *]", text):
        cause, help = "a pipe is matched with a blank on each side", "put blanks around the |"
    elif text.endswith(" *") and text.count("*") > 1:
        cause = "beside another wildcard, a final ` *` needs an argument"
        help = "guard one of the commands on its own"
    else:
        cause = "a rule across a pipe is skipped when each command in it is allowed"
        help = "guard one of the commands on its own, or narrow the rules that allow them"
    return Flaw(rule, cause, help=help, example=example, matches_something=True, conditional=True)


def _compound_allow(
    rule: Written, text: str, specifier: ShellSpecifier, operators: set[str]
) -> Flaw | None:
    cause = "each command of a line needs an allow of its own"
    help = "allow each command on its own, or remove it"
    if specifier.exactly is None and operators != {">"}:
        return Flaw(rule, cause, help=help, matches_something=True)
    if specifier.exactly is not None and "|" in operators:
        example = Action(Kind.SHELL, specifier.exactly)
        return Flaw(
            rule,
            cause,
            (),
            help,
            example=example,
            matches_something=True,
            at_most=Severity.INFO,
            conditional=True,
        )
    return None


def _example_line(specifier: ShellSpecifier) -> str:
    """Fills each wildcard with what a person would type there."""
    line = specifier.pieces[0]
    for piece in specifier.pieces[1:]:
        before = line.rstrip()
        starts_command = not before or before[-1] in "|&;"
        if starts_command and piece[:1].isalnum():
            line = f"{before} {piece}".lstrip()
        elif line.endswith("/"):
            line += f"sda{piece}" if line.endswith("/dev/") else f"example{piece}"
        elif not piece and not starts_command and not before.endswith(">"):
            line = before
        else:
            filler = "echo example" if not before else "example"
            line = f"{before} {filler} {piece.lstrip()}".strip()
    return f"echo example {line}" if line.startswith(">") else line
