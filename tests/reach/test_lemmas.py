"""What proofs take for granted of Claude Code's built-in commands and wrappers; z3 confirms it."""

from string import ascii_letters

import pytest

from policylint.agents.claude import read_only, unchecked, wrappers
from policylint.agents.claude.read_only_grammars import GRAMMARS
from policylint.hazards.catalog import load_catalog
from policylint.hazards.forms import FileForm, ShellForm
from policylint.hazards.harmless import clear_of, harmless
from policylint.model.action import Decision, Kind
from policylint.model.command import MORE_WORDS, words
from policylint.model.pattern import ANYTHING, concat, either, literal, none_of, one_of, repeat
from policylint.model.rule import Origin
from policylint.solver.answers import Absent, Query
from policylint.solver.confirm import Confirmed, confirm
from policylint.solver.search import search

ACCEPTING = Origin("", Decision.ALLOW)
ENTRIES = [*read_only.read_only_entries(), *read_only.editing_entries(ACCEPTING)]
ENTRIES += read_only.confined_entries(ACCEPTING)
NAMED = {}
for entry in ENTRIES:
    NAMED.setdefault(entry.globs[0].text.removesuffix(" *"), []).append(entry)
LISTED = {**harmless().agents["claude"].effects, "git branch": "git-discard-work"}  # see below
LETTER = one_of(ascii_letters)
NO_BUNDLE = concat(
    " -",
    either(concat(repeat(LETTER), none_of(f"- {ascii_letters}")), concat(repeat(LETTER, 1), "-")),
)
APART = {
    "find": unchecked.running_commands(),  # these prompt first
    # So do its bundles with -f, but for those that are no options at all, such as -1f.
    "jq": [*unchecked.running_commands(), words(concat(ANYTHING, NO_BUNDLE, ANYTHING))],
    "xargs": [words(concat(ANYTHING, " printf", MORE_WORDS))],  # not the shell's own, which has -v
}
# `rules/` cannot tell these apart from calls that do harm. Recorded cases of the engine cover them.
BEYOND_THE_CATALOG = {
    *("claude -h", "claude --help", "ifconfig", "ip addr"),  # no other argument is allowed
    "[[",  # a keyword, which takes what `[` takes
    "sed",  # its forms match a script loosely
    "date",  # only some systems take the word after -I for its value
    "uniq",  # it refuses an option as the number of -f
}


def require_within(inner, *outer):
    answer = search(Kind.SHELL, [inner], outer)
    assert isinstance(answer, Absent), answer
    assert all(isinstance(confirm(query), Confirmed) for query in answer.queries)


def beyond(kind, effect=None):
    def matters(item):
        if not isinstance(item, ShellForm):
            return bool(item.footprint.writes or item.footprint.contacts) and not effect
        if isinstance(item, FileForm):
            return item.access is Kind.WRITE and kind is Kind.READ
        return item.effect is not None and item.effect.name != effect

    return matters


@pytest.mark.parametrize("name", sorted(NAMED.keys() - BEYOND_THE_CATALOG))
def test_a_built_in_command_does_no_more_than_its_entry_says(name):
    for entry in NAMED[name]:
        matters = beyond(entry.at_most, LISTED.get(name))
        names = [name.split()[0], "echo", "printf", "wc", "grep", "egrep", "fgrep", "head", "tail"]
        clear = clear_of(load_catalog(), matters, names).spelt_out
        require_within(entry.core, clear, *APART.get(name, ()))


def test_the_wrappers_that_it_looks_through_add_nothing():
    names = ["echo", "timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob"]
    # `env` prints variables only where no command follows it.
    matters = beyond(Kind.READ, "reveal-secrets")
    clear = clear_of(load_catalog(), matters, [*names, "xargs", "env"]).spelt_out
    for before in (wrappers.before_allowed(xargs=True), words(literal("env "))):
        require_within(concat(before, words(concat("echo", MORE_WORDS))), clear)


def test_a_listed_effect_is_needed():
    clear = clear_of(load_catalog(), beyond(Kind.READ), ["docker"]).spelt_out
    with pytest.raises(AssertionError):
        require_within(NAMED["docker inspect"][0].core, clear)


def test_git_branch_is_given_no_option_that_discards_work():
    (form,) = (
        f for f in load_catalog().forms("git-discard-work") if str(f.command) == "git branch"
    )
    allowed = concat(" branch", GRAMMARS["git branch"]())
    query = Query((allowed, form.command.arguments(form.shape.when, ())))
    assert isinstance(confirm(query), Confirmed)
