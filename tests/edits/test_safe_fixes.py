"""A safe fix changes no decision for anyone who reads the file, in any shell line."""

import json
import os
from itertools import combinations
from random import Random

import pytest

import policylint as api
from policylint import Action, Kind
from policylint.edits.fixes import try_remedy
from policylint.model.finding import Remedy
from tests.support.projects import claude, project_of

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
COMMANDS = ("git", "git push", "git log", "mkdir", "ls", "cat", "make", "make test", "rm")
PATHS = ("src/a.py", "src/keys/a", ".env", "../notes/a", "out.txt")
LINES = (
    *("{}", "{} -x", "{} &", "{} a &", "{};", "({})", "{} | cat", "{} && make", "cd src && {}"),
    *("{} $HOME", 'echo "a$({})"', "A=1 {}", "timeout 5 {}", "{} 2>&1", "{} < .env"),
    *(f"{{}} {word}{path}" for path in PATHS for word in ("", "> ")),
)
ACTIONS = [Action(Kind.SHELL, line.format(command)) for command in COMMANDS for line in LINES]
ACTIONS += [Action(kind, path) for kind in (Kind.READ, Kind.WRITE) for path in PATHS]


def claude_layer(random):
    rules = [f"Bash({c}{end})" for c in COMMANDS for end in ("", " *", ":*")]
    globs = ("src/**", "src/keys/**", "*", "~/notes/**", "~/notes/a", "out.txt", ".env")
    rules += [f"{tool}({glob})" for tool in ("Read", "Edit") for glob in globs]
    rules += ["Bash", "Read", "Edit", "Bash(make && make)", "Bash(ls | cat)"] * 2
    counts = {"allow": 7, "ask": 2, "deny": 1}
    permissions = {key: random.sample(rules, random.randint(0, n)) for key, n in counts.items()}
    if random.random() < 0.2:
        permissions["defaultMode"] = random.choice(["acceptEdits", "default", "dontAsk"])
    return json.dumps({"permissions": permissions, "sandbox": {"enabled": random.random() < 0.1}})


def codex_layer(random):
    decisions = ("allow", "allow", "allow", "prompt", "forbidden")
    rules = ((random.choice(COMMANDS).split(), random.choice(decisions)) for _ in range(4))
    return "".join(f'prefix_rule(pattern={words}, decision="{d}")\n' for words, d in rules)


def gemini_layer(random):
    return "".join(
        f'[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{random.choice(COMMANDS)}"\n'
        f'decision = "{random.choice(["allow"] * 4 + ["ask_user", "deny"])}"\n'
        f"priority = {random.randint(1, 5)}\n" + "allowRedirection = true\n" * random.randint(0, 1)
        for _ in range(5)
    )


def opencode_layer(random):
    def table(keys):
        chosen = random.sample(keys, random.randint(1, 4))
        return {key: random.choice(["allow", "allow", "allow", "ask", "deny"]) for key in chosen}

    bash = table(["*", "* > *", *(c + end for c in COMMANDS for end in ("", " *"))])
    if random.random() < 0.5:  # or hardly any rule would be redundant
        bash |= {"make *": "allow", "make test": "allow"}
    outside = table(["*", "~/*", "~/notes/*", "/tmp/*"])
    return json.dumps({"permission": {"bash": bash, "external_directory": outside}})


def vscode_layer(random):
    values = (True, True, True, False, None, {"approve": True, "matchCommandLine": True})
    keys = random.sample([*COMMANDS, "/^git/", "/^make\\b/", "/.*/"], 5)
    return json.dumps({"chat.tools.terminal.autoApprove": {k: random.choice(values) for k in keys}})


def cursor_layer(random):
    rules = [f"Shell({c})" for c in ("git", "git:push*", "make", "ls", "*")] + ["Read(src/**)"]
    allow, deny = random.choices(rules, k=4), random.choices(rules, k=1)
    return json.dumps({"permissions": {"allow": allow, "deny": deny}})


# The agent, how to make a file, the shared files, and the personal ones.
AGENTS = {
    "claude": (claude_layer, [SHARED], [LOCAL, "~/.claude/settings.json"]),
    "codex": (
        codex_layer,
        [".codex/rules/a.rules", ".codex/rules/b.rules"],
        ["~/.codex/rules/a.rules"],
    ),
    "gemini": (gemini_layer, [".gemini/policies/a.toml"], ["~/.gemini/policies/a.toml"]),
    "opencode": (opencode_layer, ["opencode.json"], ["~/.config/opencode/opencode.json"]),
    "vscode": (vscode_layer, [".vscode/settings.json"], ["~/.config/Code/User/settings.json"]),
    "cursor": (cursor_layer, [".cursor/cli.json"], ["~/.cursor/cli-config.json"]),
}
SEEDS = int(os.environ.get("POLICYLINT_SEEDS", 8))


def decisions(home, agent, folder, absent):
    project = api.load(home / folder, home).with_files(dict.fromkeys(absent))
    policy = project.main_policy(project.of_agent(agent).agents[0])
    return {
        (folder, absent, action.value, action.kind): (outcome.decision, outcome.sandboxed)
        for action in ACTIONS
        if (outcome := policy.decide(action))
    }


@pytest.mark.parametrize("agent", AGENTS)
def test_no_reader_sees_a_decision_change(policylint, agent):
    make, shared, personal = AGENTS[agent]
    subsets = [own for n in range(len(personal) + 1) for own in combinations(personal, n)]
    readers = [(folder, absent) for folder in ("project", "other") for absent in subsets]
    readers.append(("project", (*shared, LOCAL)))  # the user's files, in any other project
    home, fixes = policylint.home, 0

    def everyones():
        return {k: v for own in readers for k, v in decisions(home, agent, *own).items()}

    for seed in range(SEEDS * (3 if agent == "claude" else 1)):
        random = Random(seed)
        names = [*shared, *personal, *(f"../other/{name}" for name in shared)]
        paths = [home / n[2:] if n.startswith("~/") else policylint.root / n for n in names]
        for path in paths:
            path.unlink(missing_ok=True)
        policylint.write({name: make(random) for name in names})
        if random.random() < 0.5:
            link, target = random.sample(paths, 2)
            link.unlink()
            (link.symlink_to if random.random() < 0.5 else link.hardlink_to)(target)

        before = everyones()
        run = policylint("check", ".", "../other", "--fix", "--user", "--severity=info")
        assert run.code < 2, run.err
        fixes += run.err.count("fixed ")
        after = everyones()
        changed = [(key, before[key], after[key]) for key in before if before[key] != after[key]]
        assert not changed[:3], (seed, run.err)
    assert fixes


def fixed(policylint, *flags):
    return policylint("check", "--fix", "--severity=info", *flags)


@pytest.mark.parametrize("personal", [LOCAL, "~/" + SHARED])
def test_a_shared_rule_stays_whatever_a_personal_file_says(policylint, personal):
    shared = claude(allow=["Bash(git *)", "Bash(make)"], ask=["Bash(git push *)"])
    denies = claude(deny=["Bash(git push *)", "Bash(make)"])
    text = policylint.write(shared | {personal: denies[SHARED]}).read(SHARED)
    fixed(policylint, "--user")
    assert policylint.read(SHARED) == text


def test_an_unsafe_fix_says_what_changes_for_the_others():
    files = claude(allow=["mcp__db"], ask=["mcp__db__drop"])
    project = project_of(files | {LOCAL: claude(deny=["mcp__db__drop"])[SHARED]})
    [finding] = project.check(checks=["contradiction"]).findings
    assert finding.fix.changes == ("now runs with no prompt: mcp db/drop",)


def test_the_users_rule_stays_whatever_one_project_says(policylint):
    policylint.write({"~/" + SHARED: claude(allow=["Bash(make)"])[SHARED]})
    fixed(policylint.write(claude(deny=["Bash(make *)"])), "--user")
    assert "Bash(make)" in policylint.read(f"../{SHARED}")


def test_a_personal_allow_that_the_team_has_too_is_removed(policylint):
    policylint.write(
        claude(allow=["Bash(make *)"]) | {LOCAL: claude(allow=["Bash(make a)"])[SHARED]}
    )
    fixed(policylint)
    assert "make" not in policylint.read(LOCAL)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("flags", [[], ["--unsafe-fixes"]])
def test_a_file_with_two_names_is_one_file(policylint, link, flags):
    policylint.write(claude(allow=["Bash(go vet *)", "Bash(go vet a)"], deny=["Bash(ssh *)"]))
    link(policylint.root / SHARED, LOCAL)
    only = ("--severity=info", "--select=redundant-rule")
    for path in (".", SHARED, LOCAL):
        findings = policylint("check", path, "--format=json", *only).json["findings"]
        assert [finding["rule"] for finding in findings] == ["Bash(go vet a)"]
    assert policylint("check", "--fix", *only, *flags).code == 0
    assert os.path.samefile(SHARED, LOCAL)
    left = claude(allow=["Bash(go vet *)"], deny=["Bash(ssh *)"])
    assert json.loads(policylint.read(SHARED)) == left[SHARED]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_file_of_two_projects_keeps_what_either_needs(policylint, link):
    rules = claude(allow=["Bash(go vet *)", "Bash(go vet a)"])[SHARED]
    policylint.write({f"a/{SHARED}": claude(allow=["Bash(go *)"])[SHARED], f"a/{LOCAL}": rules})
    os.makedirs("b/.claude")
    link(policylint.root / "a" / LOCAL, f"b/{SHARED}")
    assert fixed(policylint).code < 2
    assert json.loads(policylint.read(f"b/{SHARED}")) == claude(allow=["Bash(go vet *)"])[SHARED]


def test_only_what_the_run_lists_is_fixed(policylint):
    rules = ["Bash(go vet *)", "Bash(go vet a)", "Bash(ssh a)"]
    policylint.write(claude(allow=rules, deny=["Bash(ssh *)"]))("check", "--write-baseline=b.json")
    policylint.write(claude(allow=[*rules, "Bash(ssh b)"], deny=["Bash(ssh *)"]))
    for flags, left in ((["--baseline=b.json"], 3), ([], 2), (["--severity=info"], 1)):
        policylint("check", "--fix", *flags)
        assert json.loads(policylint.read(SHARED))["permissions"]["allow"] == rules[:left]


@pytest.mark.parametrize(
    "permissions",
    [
        {"deny": ["Bash(ssh *)", "Bash(ssh a)", "Bash(ssh a)"]},
        {"ask": ["Bash(ssh *)", "Bash(ssh a)"], "deny": ["Bash(ssh *)"]},
        {"deny": ["Bash(", "NoSuchTool", 7]},
    ],
)
def test_removing_a_guard_is_never_safe(permissions):
    project = project_of(claude(**permissions))
    fixes = [finding.fix for finding in project.check().findings if finding.fix]
    assert fixes
    assert not any(fix.safe for fix in fixes)
    assert not project.fix_all().sources


@pytest.mark.parametrize(
    ("permissions", "line"),
    [
        ({"allow": ["Bash", "Bash(mkdir:*)"]}, "mkdir &"),
        ({"allow": ["Bash(ls *)"]}, "ls;"),
        ({"allow": ["Edit", "Edit(out.txt)"]}, "echo a > out.txt"),
        ({"allow": ["Edit(out.txt)"], "ask": ["Edit(*.txt)"]}, "echo a > out.txt"),
    ],
)
def test_an_allow_that_only_a_line_needs_stays(permissions, line):
    def decision(project):
        return project.explain(Action(Kind.SHELL, line)).results[0].decision

    project = project_of(claude(**permissions))
    without = project_of(claude(**permissions | {"allow": permissions["allow"][:-1]}))
    assert decision(without) != decision(project) == decision(project.fix_all().project)


def test_an_allow_stays_if_only_a_part_of_it_is_covered_for_redirections():
    rule = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\ncommandPrefix = "{}"\n'
    rules = [("make", 3, "true"), ("make test", 2, "false"), ("make", 1, "true")]
    text = "".join(
        f"{rule.format(prefix)}priority = {priority}\nallowRedirection = {redirects}\n"
        for prefix, priority, redirects in rules
    )
    project = project_of({"~/.gemini/policies/a.toml": text})
    highest = next(iter(project.policies[0].written))
    fix = try_remedy(project, "gemini", Remedy("Remove it", (highest,))).fix
    assert fix.changes == ("now prompts: make test > out.txt",)


def test_what_repair_proves_of_a_file_with_two_names_holds_once_written(policylint):
    policylint.write(claude(allow=["Bash(git *)", "Bash(go version)"]))
    os.symlink("settings.json", LOCAL)
    flags = ("--assert=never effect git-force-push", '--assert=block read "key"')
    assert policylint("repair", "--write", *flags).code == 0
    assert policylint("prove", "--no-strict", *flags).code == 0
    assert "go version" in policylint.read(SHARED)


@pytest.mark.parametrize(("approve", "verdict"), [(True, "narrower"), (False, "wider")])
def test_a_rule_for_whole_lines_does_not_stand_in_for_one_inside_a_line(approve, verdict):
    whole = {"/^make/": {"approve": approve, "matchCommandLine": True}, "/.*/": not approve or None}
    old, new = (
        project_of({".vscode/settings.json": {"chat.tools.terminal.autoApprove": rules}})
        for rules in (whole | {"make": approve}, whole)
    )
    assert [result.verdict for result in api.diff(old, new).results] == [verdict]
    assert not old.fix_all().sources
