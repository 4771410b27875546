import json
from random import Random

import pytest

from policylint.agents.codex import forced_rm, lines
from policylint.model import command
from policylint.model.action import SUBJECTS, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.syntax.shell import parse_shell
from tests.support.projects import policy_of, shell

PROGRAMS = ["git", "rm", "rm", "bash", "/bin/bash", "./git", "sudo", "env", "trap"]
WORDS = ["push", "-f", "-rf", "--", "-lc", "-c", "rm", "a b", "", "*", "A=1", "rm -f x", "é"]
ODD = ["$X", "~", "a\\ b", "\\rm", "=a", "a^b", "''\"\"", '"a\\"b"', "{a,b}", "==", "if", "!", "1"]


def random_command(random):
    def spelt(word):
        return random.choice([word, word, f"'{word}'", f'"{word}"'])

    words = [random.choice(PROGRAMS), *map(spelt, random.choices(WORDS, k=random.randint(0, 3)))]
    if random.random() < 0.3:
        words.insert(random.randint(0, len(words)), random.choice([*ODD, "A=1", '"git"']))
    return random.choice([" ", " ", "  ", "\t"]).join(words)


def simple_commands(random, count):
    lines = (random_command(random) for _ in range(count))
    return [line for line in lines if SUBJECTS[Kind.SHELL].matches(command.encode(line))]


def random_policy(random):
    def rule():
        pattern = [random.sample(PROGRAMS, 2), *random.choices(WORDS, k=random.randint(0, 2))]
        decision = random.choice(["allow", "prompt", "forbidden"])
        return f"prefix_rule({json.dumps(pattern, ensure_ascii=False)}, {decision!r})\n"

    config = random.choice(["", 'approval_policy="never"', 'sandbox_mode="danger-full-access"'])
    rules = "".join(rule() for _ in range(random.randint(0, 6)))
    return policy_of("codex", {".codex/rules/a.rules": rules, ".codex/config.toml": config})


@pytest.mark.parametrize("seed", range(12))
def test_a_simple_command_is_decided_as_the_table_decides_it(seed):
    """Only where the table is in doubt, about a forced rm in a script, may `steps` know better."""
    random = Random(seed)
    policy = random_policy(random)
    for line in simple_commands(random, 300):
        looked_up = policy.lookup(shell(line))
        (step,) = policy.decide(shell(line)).steps
        if looked_up.doubt:
            assert step.decision.strictness >= looked_up.decision.strictness, line
            assert step.doubt is None
        else:
            assert step == looked_up, line


def test_the_pattern_of_split_commands_agrees_with_the_grammar():
    for line in simple_commands(Random(1), 4000):
        by_pattern = [command.split(line)] if lines.SPLIT.matches(command.encode(line)) else []
        assert [words for _, words in lines.split(parse_shell(line))] == by_pattern, line


def test_the_patterns_of_a_forced_rm_enclose_it():
    forced = 0
    for line in simple_commands(Random(2), 4000):
        subject, found = command.encode(line), forced_rm.is_forced_rm(["bash", "-lc", line])
        assert forced_rm.SURELY.matches(subject) <= found <= forced_rm.POSSIBLY.matches(subject), (
            line
        )
        forced += found
    assert forced > 200


@pytest.mark.parametrize(
    ("line", "sandboxed"),
    [("make", False), ("make && make", False), ("make && ls", True), ("make > log", True)],
)
def test_a_line_leaves_the_sandbox_only_if_rules_allow_all_of_it(line, sandboxed):
    outcome = policy_of("codex", {".codex/rules/a.rules": 'prefix_rule(["make"])'}).decide(
        shell(line)
    )
    assert (outcome.decision, outcome.sandboxed) == (Decision.ALLOW, sandboxed)


def test_a_roundabout_path_to_a_pinned_program_is_in_doubt():
    rules = 'prefix_rule(["git"], "forbidden")\nhost_executable("git", ["/usr/bin/git"])'
    policy = policy_of("codex", {".codex/rules/a.rules": rules})
    assert policy.decide(shell("/usr/lib/../bin/git push")).doubt
    assert not policy.decide(shell("/opt/git push")).doubt


@pytest.mark.parametrize(
    ("glob", "text"),
    [
        ("git push *", 'prefix_rule(pattern=["git", "push"], decision="prompt")'),
        ("echo 'a b' *", 'prefix_rule(pattern=["echo", "a b"], decision="prompt")'),
        *((glob, None) for glob in ("git push", "git push*", "git * push *", "*", "ls ~ *")),
    ],
)
def test_spells_only_what_a_prefix_can_say(glob, text):
    spec = RuleSpec(Decision.ASK, Glob(Kind.SHELL, glob))
    assert policy_of("codex", {}).dialect.spell(spec) == text
