"""Past a limit comes a refusal that names the file; below it, an answer. Both under caps."""

import json

import pytest

from policylint.model import limits
from tests.robustness.formats import FORMATS
from tests.robustness.process import capped
from tests.robustness.rules import AGENTS, files_with

LONG = "a" * (limits.MAX_PATTERN_LENGTH + 1)
WILD = "*a" * (limits.MAX_WILDCARDS + 1)
DEEP = "[" * 100_000
VARIANTS = range(limits.MAX_VARIANTS + 1)


def refusal(policylint, files, *words):
    policylint.write(files)
    run = capped(*words or ["check"])
    assert (run.code, run.out) == (2, "")
    assert any(path in run.err for path in files)
    assert len(run.err) < 1000
    return run.err


@pytest.mark.parametrize("name", FORMATS)
def test_file_size(policylint, name):
    format = FORMATS[name]
    run = policylint.write(format.files(" " * (limits.MAX_FILE_BYTES + 1)))("check")
    assert run[::2] == (2, f"error: {format.path}: larger than the limit of 2,000,000 bytes\n")


@pytest.mark.parametrize("name", FORMATS)
def test_nesting(policylint, name):
    format = FORMATS[name]
    text = {
        "json": f'{{"chat.tools.terminal.autoApprove": {DEEP}',
        "md": f"---\nallowed-tools: {DEEP}\n---\n",
        "yaml": f"trust: {DEEP}",
    }.get(format.sample.rpartition(".")[2], f"a = {DEEP}")
    assert "limit of 64 levels" in refusal(policylint, format.files(text))


def test_nested_folders(policylint):
    policylint.write({".claude/commands/" + "a/" * 100 + "b.md": ""})
    assert "limit of 64 levels" in policylint("check").err


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("rules", "limit"),
    [
        ({"allow": [LONG]}, "limit of 20,000 characters"),
        ({"paths": [LONG]}, "limit of 20,000 characters"),
        ({"paths": [WILD]}, "wildcards than the limit of 100"),
        ({"allow": [f"a{n}" for n in range(limits.MAX_RULES + 1)]}, "limit of 20,000"),
    ],
    ids=["long command", "long path", "wildcards", "count"],
)
def test_rules(policylint, agent, rules, limit):
    assert limit in refusal(policylint, files_with(agent, **rules))


@pytest.mark.parametrize("name", ["codex-config", "gemini-policy"])
@pytest.mark.parametrize("line", ["\n", "#\n"])
def test_a_file_of_little_but_line_ends(policylint, name, line):
    format = FORMATS[name]
    clean = policylint.write(format.files())("explain", "deploy now").out.partition("\n")[0]
    policylint.write(format.files(format.text + line * (1_990_000 // len(line))))
    assert capped("explain", "deploy now").out.startswith(clean)


def test_variants(policylint):
    agents = {f"a{n}": {"permission": {"edit": "deny"}} for n in VARIANTS}
    assert "limit of 1,000" in refusal(policylint, {"opencode.json": {"agent": agents}})


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("codex-rules", "[0 for a in range(99999) for b in range(99999) if not b]", "limit"),
        ("codex-rules", 'a = "x" * 2000000000', "limit"),
        ("vscode", '{"chat.tools.terminal.autoApprove": {"/a{99999999}/": true}}', "1,000 times"),
        ("vscode", '{"chat.tools.terminal.autoApprove": {"/((a{999}){999})b/": true}}', "repeats"),
        ("gemini-settings", json.dumps({"tools": {"allowed": [LONG]}}), "20,000 characters"),
        ("config", f'exclude: ["{WILD}"]', "wildcards"),
        ("config", f'trust: ["{WILD}"]', "wildcards"),
        (
            "config",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50)),
            "aliases expand",
        ),
    ],
    ids=["loop", "memory", "count", "counts", "settings", "exclude", "trust", "aliases"],
)
def test_small_files_that_stand_for_much(policylint, name, text, cause):
    assert cause in refusal(policylint, FORMATS[name].files(text))


@pytest.mark.parametrize("term", ['shell "tool{} *"', 'read "folder{}/**"'])
def test_an_invariant_of_thousands_of_terms(policylint, term):
    policylint.write(files_with("claude", allow=["python *"]))
    run = capped("prove", "--assert=never " + " or ".join(map(term.format, range(3000))))
    assert run.out.endswith("1 refuted\n")


def test_packs_that_extend_each_other(policylint):
    packs = {"a.yaml": "extends: b.yaml", "b.yaml": "extends: a.yaml"}
    files = FORMATS["config"].files("extends: a.yaml") | packs
    assert "packs extend each other" in refusal(policylint, files, "prove")


@pytest.mark.parametrize("agent", AGENTS)
def test_rules_just_inside_the_limits(policylint, agent):
    allow = [*(f"tool{n} {'ab' * 9000}" for n in range(8)), "git " + "*b" * 99]
    paths = ["**/a/" * 49 + "b", "ab/" * 6000 + "c", "*a" + "?" * 60]
    policylint.write(files_with(agent, allow, ["git " + "*a" * 99], paths))
    run = capped("check", "--fail-on=error", "--ignore=inert-rule")
    assert (run.code, run.err) == (0, "")


@pytest.mark.parametrize("agent", AGENTS)
def test_a_long_line_is_decided_and_a_deep_one_refused(policylint, agent):
    policylint.write(files_with(agent, allow=["make all"]))
    line = " && ".join(["make all"] * 2000)
    decision = capped("explain", "--format=json", line).json["results"][0]["decision"]
    assert decision == ("ask" if agent == "claude" else "allow")  # it has a limit of its own
    deep = policylint("explain", "$(" * 3000 + "a" + ")" * 3000)
    assert "is refused" in deep.out if agent == "gemini" else "64 levels" in deep.err


@pytest.mark.parametrize("line", [")" * 100_000, "a | " * 30_000, "a '" + "b" * 200_000], ids=len)
def test_a_line_that_would_hold_up_the_parser_is_refused(policylint, line):
    run = policylint.write(files_with("opencode"))("explain", line)
    assert (run.code, run.out) == (2, "")
    assert "the command is past the limit" in run.err


@pytest.mark.parametrize(
    "files",
    [
        files_with("claude", allow=[f"tool{n} " + "/tmp/" * 3900 for n in range(40)]),
        {".claude/settings.json": {"note": "-eyJaaaaaaaaa" * 100_000}},
        FORMATS["vscode"].files('{"chat.tools.terminal.autoApprove" ' + "/* " * 300_000),
        *(
            FORMATS[name].files('{"chat.tools.terminal.autoApprove": "{env:' + '\\"' * 300_000)
            for name in ("claude", "opencode", "vscode")
        ),
    ],
    ids=["one-off", "signed token", "comment", "claude", "opencode", "vscode"],
)
def test_our_own_regexes_stay_quick(policylint, files):
    policylint.write(files)
    run = capped("check", "--select=invalid-file,secret-in-rule,one-off-rule")
    assert run.out.splitlines()[-1].startswith("Checked 1 file")
