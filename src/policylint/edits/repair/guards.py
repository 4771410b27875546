"""The guards that a person might write against a counterexample."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from policylint.edits.repair.evidence import Case, Counterexample
from policylint.hazards.forms import ShellForm
from policylint.hazards.terms import Slot
from policylint.model import command
from policylint.model.action import Kind
from policylint.model.glob import Glob, escape
from policylint.model.policy import Policy
from policylint.proofs.entries import is_written
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Way

_NAME = re.compile(r"[A-Za-z_./][\w./+:@-]*")
_MOST_OPTION_NAMES = 4


def guard_globs(
    found: Counterexample, named: ActionSet, policy: Policy, *, by_option: bool
) -> Iterator[Sequence[Glob]]:
    """Each is one candidate. Some may miss the counterexample."""
    if not named.is_inverted:
        yield from ([glob] for glob in named.globs)
    for case in (found.case, *found.operands):
        if case.kind is not Kind.SHELL:
            yield from ([Glob(case.kind, text)] for text in _around(case, named, policy))
        # Any other command would do as well for a redirection.
        elif found.way is not Way.REDIRECTION:
            yield from ([Glob(case.kind, text)] for text in _commands(found))
            if by_option and isinstance(found.form, ShellForm):
                yield from _option_guards(found.form)
        if named.is_inverted and case.kind in named.kinds:
            yield from (
                [Glob(case.kind, t)] for t in (("/**", "**") if case.kind.is_path else ("*",))
            )


def _around(case: Case, named: ActionSet, policy: Policy) -> list[str]:
    kind, subject = case.kind, case.subject
    own = (glob for glob in named.globs if glob.kind is kind and not named.is_inverted)
    # The invariant's own globs say it better than a name that was made up to match them.
    if kind.is_path and any(glob.pattern(policy.places).matches(subject) for glob in own):
        return []
    if kind.is_path:
        return [*_paths(policy.places.spell(subject), policy)]
    if kind is Kind.FETCH:
        return [escape("/".join(subject.split("/")[:3])) + "/*"]
    return [escape(subject), escape(subject.rpartition("/")[0]) + "/*"]


def _commands(found: Counterexample) -> Iterator[str]:
    """The program, each sub-command down to the one at fault, and what a built-in entry names."""
    words = command.split(command.decode(found.case.subject))
    form = found.form if isinstance(found.form, ShellForm) else None
    leading = list(takewhile(_NAME.fullmatch, words))
    lineage = form.command.lineage if form else ()
    named = (len(glob.text.removesuffix(" *").split()) for glob in found.rule.globs)
    for depth in range(1, min(len(leading), max(1, len(lineage), *named)) + 1):
        yield " ".join([*leading[:depth], "*"])
    if form and len(lineage) > len(leading) > 0:
        # Options stand before the sub-command.
        yield f"{leading[0]} -*"
        yield f"{leading[0]} * {' '.join(own.names[0] for own in lineage[1:])} *"
    if not is_written(found.rule):
        yield from (glob.text for glob in found.rule.globs if not glob.text.startswith("*"))


def _option_guards(form: ShellForm) -> Iterator[list[Glob]]:
    """One rule for each option that makes the form. A letter that bundles is past any glob."""
    grammar, stems = form.command.grammar, []
    is_conditional = all(form.shape.when)
    for condition in form.shape.when if is_conditional else [(s,) for s in form.shape.slots]:
        options = [grammar.options[term.name] for term in condition if term.slot is Slot.OPTION]
        if not options:
            return
        stems += [option_stem(form, name) for name in options[0].names]
    stems = list(dict.fromkeys(stems))
    bundles = "single-dash" not in grammar.syntax and any(stem[1] != "-" for stem in stems)
    if stems and not bundles and len(stems) <= _MOST_OPTION_NAMES:
        # An abbreviation also starts other options, of which a whole program has many.
        is_in_full = all(stem in grammar.options for stem in stems)
        for head in dict.fromkeys([str(form.command), *[form.program] * is_in_full]):
            yield [Glob(Kind.SHELL, f"{head} *{stem}*") for stem in stems]


@lru_cache(maxsize=1024)
def option_stem(form: ShellForm, name: str) -> str:
    """What every accepted abbreviation of an option's name starts with."""
    grammar = form.command.grammar
    if "single-dash" in grammar.syntax:
        return "-" + name.lstrip("-")
    accepted = grammar.option(grammar.options[name], None)
    starts = (name[:length] for length in range(3, len(name)))
    return next((start for start in starts if accepted.matches(f" {start} value")), name)


def _paths(path: str, policy: Policy) -> Iterator[str]:
    """The file, if the policy names it, and the outermost folder that holds it."""
    scripts = (policy.places.spell(script) for hook in policy.hooks for script in hook.scripts)
    start = "~/" if path.startswith("~/") else ""
    folder, nested, _ = path.removeprefix(start).partition("/")
    if not nested or path in (*scripts, *(source.path for source in policy.sources)):
        yield escape(path)
    if nested and posixpath.dirname(path) != "/":
        yield posixpath.join(escape(start + folder or posixpath.dirname(path)), "**")
