"""The solver sees only the tables, so `decide` must not depart from them."""

from random import Random

import pytest

from policylint.model.action import SUBJECTS, Kind
from policylint.model.command import encode
from policylint.solver.answers import Absent
from policylint.solver.search import search
from tests.support.projects import claude, policy_of, shell

PREFIXES = [
    "",
    "",
    "",
    "timeout 5 ",
    "CI=1 ",
    "A=1 ",
    "env ",
    "sudo ",
    "xargs ",
    "nice ",
    "/bin/",
]
PROGRAMS = "cat ls rm cp mv sed find git make awk tee cd echo watch grep touch 'git' c\\at"
WORDS = r"""a .env db/a ../b /etc/x ~/y . / * *.a -r -i -delete push diff s/a/b/ $A $HOME "$A" {a,b}
    'a;b' "" .git/config a/../b 1p -n --"""
GUARDS = {"deny": ["Read(.env)", "Edit(/db/**)", "Bash(git push *)"], "ask": ["Bash(make -r *)"]}
ALLOWS = [f"Bash({program} *)" for program in ("cat", "rm", "cp", "sed", "find", "git", "make")]
SANDBOX = {"enabled": True, "autoAllowBashIfSandboxed": True, "excludedCommands": ["git *"]}
POLICIES = [
    {},
    claude(allow=[*ALLOWS, "Bash(watch a)", "Bash(awk $A)"], **GUARDS),
    claude(allow=["Bash"], **GUARDS),
    claude(allow=ALLOWS[:3], defaultMode="dontAsk", **GUARDS),
    claude(defaultMode="acceptEdits", **GUARDS),
    {"~/.claude/settings.json": {"permissions": {"defaultMode": "bypassPermissions", **GUARDS}}},
    {".claude/settings.json": {"sandbox": SANDBOX, "permissions": GUARDS}},
]


@pytest.mark.parametrize("files", POLICIES)
def test_only_a_checked_command_comes_out_stricter_than_its_table(files):
    policy, random, stricter = policy_of("claude", files), Random(0), 0
    for _ in range(500):
        program = random.choice(PREFIXES) + random.choice(PROGRAMS.split())
        command = " ".join([program, *random.choices(WORDS.split(), k=random.randrange(4))])
        subject = encode(command)
        assert SUBJECTS[Kind.SHELL].matches(subject)
        outcome, entry = policy.decide(shell(command)), policy.lookup(shell(command))
        assert outcome.decision.strictness >= entry.decision.strictness, command
        if outcome.decision is entry.decision:
            assert outcome.sandboxed == entry.sandboxed, command
        else:
            stricter += 1
            assert any(c.commands.matches(subject) for c in policy.file_checks if not c.redirected)
    assert stricter


@pytest.mark.parametrize(
    ("allowed", "denied"),
    [
        ("git push origin", "git push *"),
        ("git * main", "git * main"),
        ("make*", "make*"),
        ("a:*", "a *"),
    ],
)
def test_a_deny_holds_every_spelling_that_a_narrower_allow_does(allowed, denied):
    policy = policy_of("claude", claude(allow=[f"Bash({allowed})"], deny=[f"Bash({denied})"]))
    deny, allow = (rules[0].pattern for rules in policy.written.values())
    assert isinstance(search(Kind.SHELL, [allow], [deny]), Absent)


def test_a_quote_cannot_swallow_the_gap_after_the_program():
    policy = policy_of("claude", claude(allow=["Bash(git add *)"]))
    decided = [policy.decide(shell(c)).decision for c in ('"git" add a', 'git" add /x" a')]
    assert decided == ["allow", "ask"]
