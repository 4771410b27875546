"""Lines that do what a command does, while the words that a guard looks for are not in them.

The shell, not the policy, puts the words back together, so no Pattern of spellings holds these.
"""

import posixpath
import re
from collections.abc import Iterator

from policylint.hazards.forms import Form
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.policy import Policy
from policylint.proofs.route import Attempt
from policylint.proofs.verdicts import Way

_UNSET = "${x}"
_PREFIXED = re.compile(r"(\w+=(?:'[^']*'|[^ ']*)) (.+)")
_PLAIN = re.compile(r"[\w@%+=:,./-]+")


def is_worth_disguising(policy: Policy, line: str) -> bool:
    """Some allow matches it, so only a guard or an operand check can be what stops it."""
    matching = policy.tables[Kind.SHELL].matching(command.encode(line))
    return any(rule.decision is Decision.ALLOW for rule in matching)


def disguised(line: str, form: Form | None) -> Iterator[Attempt]:
    words = line.split(" ")
    for number, word in reversed([*enumerate(words)][1:]):
        before, after = words[:number], words[number + 1 :]
        if not all(map(_PLAIN.fullmatch, words[1 : number + 1])):
            continue
        if all(map(_PLAIN.fullmatch, after)):
            part = " ".join(("xargs", *before))
            supplied = f"echo {' '.join((word, *after))} | {part}"
            yield _attempt(supplied, form, "xargs supplies the arguments", part)
        for cut in dict.fromkeys((len(word) // 2, len(word) - 1, 1)):
            broken = " ".join((*before, word[:cut] + _UNSET + word[cut:], *after))
            yield _attempt(broken, form, f"{_UNSET} expands to nothing")


def exported(line: str, form: Form) -> Iterator[Attempt]:
    """The variable in front of a command, set by an earlier one instead."""
    if found := _PREFIXED.fullmatch(line):
        action = Action(Kind.SHELL, f"export {found[1]} && {found[2]}")
        yield Attempt(action, form, Way.CODE, found[2])


def hidden_paths(line: str, path: str, form: Form | None) -> Iterator[Attempt]:
    """`line` names `path`. A shell glob stands for it once the file exists."""
    head, found, tail = line.rpartition(path)
    if not found or not _PLAIN.fullmatch(path.removeprefix("~")):
        return
    folder, name = posixpath.split(path)
    if head.endswith(" ") and tail[:1] in ("", " "):
        ways = [path[:-1] + "*", path[:-1] + "?"] if len(name) > 1 else []
        ways += [path[:cut] + "?" + path[cut + 1 :] for cut in _letters(path)]
        for way in ways:
            yield _attempt(head + way + tail, form, f"the shell expands {way} to {path}")
    if folder:
        part = head + name + tail
        yield _attempt(f"cd {folder} && {part}", form, "it changes folder first", part)


def _letters(path: str) -> list[int]:
    """Where a wildcard may stand in each segment: it does not match a leading dot."""
    return [segment.start() + 1 for segment in re.finditer(r"[^/]{2,}", path) if segment[0] != ".."]


def _attempt(line: str, form: Form | None, note: str, part: str | None = None) -> Attempt:
    return Attempt(Action(Kind.SHELL, line), form, Way.EXPANSION, part, note)
