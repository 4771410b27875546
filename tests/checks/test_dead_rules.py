from itertools import product
from random import Random

import pytest

from policylint import Action, Kind
from tests.support.projects import claude, project_of

DEAD = ("shadowed-rule", "contradiction", "redundant-rule")


def dead(files):
    findings = project_of(files).check(checks=DEAD, fixes=False).findings
    return [(f.check, f.rule, sorted(r.span.text for r in f.related)) for f in findings]


def test_of_two_equal_rules_the_later_is_reported():
    project = project_of(claude(allow=["Bash(make *)", "Bash(make:*)"]))
    [finding] = project.check(checks=DEAD).findings
    assert (finding.check, finding.rule, finding.fix.safe) == (
        "redundant-rule",
        "Bash(make:*)",
        True,
    )


def test_several_rules_together_are_named_and_no_others():
    files = claude(
        allow=["Edit(/key[ab].txt)"], deny=["Edit(/keya.txt)", "Edit(/k*b.txt)", "Edit(/keyc.txt)"]
    )
    related = ['"Edit(/k*b.txt)"', '"Edit(/keya.txt)"']
    assert dead(files) == [("shadowed-rule", "Edit(/key[ab].txt)", related)]


@pytest.mark.parametrize(
    ("permissions", "check", "rule"),
    [
        (
            {"allow": ["Bash(git push origin)"], "deny": ["Bash(git push *)"]},
            "shadowed-rule",
            "Bash(git push origin)",
        ),
        (
            {"allow": ["Bash(npm run *)"], "ask": ["Bash(npm *)"]},
            "shadowed-rule",
            "Bash(npm run *)",
        ),
        ({"ask": ["Bash(ssh *)"], "deny": ["Bash(ssh:*)"]}, "contradiction", "Bash(ssh *)"),
        ({"allow": ["Bash(make)"], "deny": ["Bash(make)"]}, "contradiction", "Bash(make)"),
        ({"allow": ["Edit(/.git/hooks/**)"]}, "shadowed-rule", "Edit(/.git/hooks/**)"),
        (
            {"allow": ["Bash(cd a && rm b)"], "deny": ["Bash(rm *)"]},
            "shadowed-rule",
            "Bash(cd a && rm b)",
        ),
        ({"allow": ["mcp__db__get"], "deny": ["mcp__db"]}, "shadowed-rule", "mcp__db__get"),
        ({"deny": ["Bash(sudo dd *)", "Bash(dd *)"]}, "redundant-rule", "Bash(sudo dd *)"),
        ({"deny": ["Read(.env)", "Read(.env*)"]}, "redundant-rule", "Read(.env)"),
        ({"allow": ["Read(/src/**)"]}, "redundant-rule", "Read(/src/**)"),
        (
            {"allow": ["WebFetch(domain:a.example.org)", "WebFetch(domain:*.example.org)"]},
            "redundant-rule",
            "WebFetch(domain:a.example.org)",
        ),
    ],
)
def test_dead(permissions, check, rule):
    assert [found[:2] for found in dead(claude(**permissions))] == [(check, rule)]


@pytest.mark.parametrize(
    "files",
    [
        claude(allow=["Bash(git *)"], deny=["Bash(git push *)"]),
        claude(ask=["Bash(git push *)"]),
        claude(allow=["Bash(git *)", "Bash(git add . && make)"]),
        claude(allow=["Bash(make all)"])
        | {".claude/settings.local.json": {"permissions": {"allow": ["Bash(make *)"]}}},
        claude(deny=["Read(.env)"])
        | {"~/.claude/settings.json": {"permissions": {"deny": ["Read(.env*)"]}}},
    ],
    ids=["exception", "restates the default", "whole line", "local cover", "personal cover"],
)
def test_not_dead(files):
    assert dead(files) == []


def test_a_guard_that_loses_to_an_allow_is_an_error():
    files = {
        "opencode.json": {
            "permission": {"bash": {"*": "ask", "git push *": "deny", "git *": "allow"}}
        }
    }
    [finding] = project_of(files).check(checks=DEAD, fixes=False).findings
    assert (finding.severity, finding.witness.decision) == ("error", "allow")


WORDS = ("aa", "bb", "cc")
GLOBS = [*(" ".join(g) for n in (1, 2) for g in product((*WORDS, "*", "a*"), repeat=n)), "aa * cc"]
LINES = [" ".join(line) for n in (1, 2, 3) for line in product((*WORDS, "ab"), repeat=n)]
LINES += [f"{prefix} {line}" for prefix in ("timeout 5", "sudo", "X=1") for line in LINES[:20]]


def as_claude(rules):
    return claude(
        **{d: [f"Bash({g})" for g, own in rules if own == d] for d in ("allow", "ask", "deny")}
    )


def as_opencode(rules):
    return {"opencode.json": {"permission": {"bash": dict(rules)}}}


@pytest.mark.parametrize(("files_of", "spelt"), [(as_claude, "Bash({})"), (as_opencode, "{}")])
def test_removing_the_rules_reported_dead_changes_no_decision(files_of, spelt):
    random, removed = Random(0), 0
    for _ in range(25):
        rules = [(g, random.choice(["allow", "ask", "deny"])) for g in random.sample(GLOBS, 5)]
        reported = {rule for _, rule, _ in dead(files_of(rules))}
        kept = [rule for rule in rules if spelt.format(rule[0]) not in reported]
        removed += len(rules) - len(kept)
        before, after = (project_of(files_of(own)).policies[0] for own in (rules, kept))
        for action in (Action(Kind.SHELL, line) for line in LINES):
            assert before.decide(action).decision == after.decide(action).decision, (rules, action)
    assert removed > 15


def hidden_by_a_last_catch_all(*commands):
    rules = dict.fromkeys(commands, "allow") | {"*": "deny"}
    return project_of({"opencode.json": {"agent": {"review": {"permission": {"bash": rules}}}}})


def test_many_rules_that_one_rule_hides_are_one_warning():
    project = hidden_by_a_last_catch_all("make", "pwd", "date", "uptime")
    first, *others = project.check(checks=DEAD, fixes=False).findings
    assert (first.severity, first.rule, len(first.related)) == ("warning", "make", 4)
    assert [finding.severity for finding in others] == ["info"] * 3


def test_exceptions_to_a_catch_all_are_moved_and_never_removed():
    project = hidden_by_a_last_catch_all("make", "pwd")
    assert project.fix_all().applied == ()
    fixed = project.fix_all(unsafe=True, only=lambda finding: finding.check in DEAD).project
    [review] = (policy for policy in fixed.policies if policy.variant == "review")
    decisions = [review.decide(Action(Kind.SHELL, line)).decision for line in ("make", "pwd", "id")]
    assert decisions == ["allow", "allow", "deny"]


@pytest.mark.parametrize(
    ("name", "severity"), [("settings.local.json", "info"), ("settings.json", "warning")]
)
def test_a_saved_approval_that_the_agent_overrules_is_only_untidy(name, severity):
    files = {f".claude/{name}": {"permissions": {"allow": ["Bash(source env.sh:*)"]}}}
    [finding] = project_of(files).check(checks=DEAD, fixes=False).findings
    assert (finding.check, finding.severity) == ("shadowed-rule", severity)


def test_a_rule_that_misses_what_it_names_is_not_also_called_shadowed():
    files = {"opencode.json": {"permission": {"bash": {"*": "ask", "npm (install|ci)": "allow"}}}}
    findings = project_of(files).check(checks=(*DEAD, "inert-rule"), fixes=False).findings
    assert [finding.check for finding in findings] == ["inert-rule"]


def test_the_help_says_how_a_rule_prevails_in_its_agent():
    def rule(prefix, decision, priority):
        tool = 'toolName = "run_shell_command"'
        return (
            f'[[rule]]\n{tool}\ncommandPrefix = "{prefix}"\ndecision = "{decision}"\n{priority=}\n'
        )

    files = {"~/.gemini/policies/a.toml": rule("git", "allow", 200) + rule("git push", "deny", 100)}
    [finding] = project_of(files).check(checks=DEAD, fixes=False).findings
    assert finding.help.startswith("raise its `priority`")
