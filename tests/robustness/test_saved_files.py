"""A file as people save it gives the clean file's findings, or else names the cause."""

import os
import re

import pytest

from tests.robustness.formats import FORMATS
from tests.robustness.process import capped
from tests.robustness.rules import AGENTS, files_with

CHECKS = "invalid-file,invalid-rule,inert-rule,misplaced-setting,redundant-rule,overbroad-allow"
SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: re.sub(r"(?m)^ +", lambda found: "\t" * (len(found[0]) // 2), text),
    "utf-16": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "cp1252": lambda text: text.encode("cp1252"),
    "comment": lambda text: "// reviewed\n" + text,
    "comma": lambda text: text.replace('"]', '",]').replace("}}", "},}"),
    "quotes": lambda text: re.sub(r'"(.*?)"', "\u201c\\1\u201d", text),
}
SAME = None
BOM, UTF16, UTF8, QUOTE = "byte-order mark", "UTF-16", "UTF-8", "typographic"
# In the order of SAVED; "" where the change does not apply to the sample.
EXPECTED = {
    "claude": (SAME, SAME, SAME, SAME, UTF8, "comments", "trailing comma", QUOTE),
    "claude-skill": (SAME, SAME, "", "", "", "", "", ""),
    "codex-rules": (BOM, SAME, "tabs", UTF16, UTF8, "'//'", SAME, QUOTE),
    "codex-config": (SAME, SAME, "", UTF16, UTF8, "comment", SAME, QUOTE),
    "gemini-policy": (BOM, SAME, "", UTF16, SAME, "comment", SAME, QUOTE),
    "gemini-settings": (BOM, SAME, SAME, UTF16, "", SAME, "trailing comma", QUOTE),
    "opencode": (SAME, SAME, SAME, UTF16, UTF8, SAME, SAME, QUOTE),
    "opencode-agent": (SAME, SAME, "tab", UTF16, "", "", "", ""),
    "vscode": (SAME, SAME, SAME, UTF16, UTF8, SAME, SAME, QUOTE),
    "cursor-cli": (SAME, SAME, SAME, UTF16, UTF8, "comments", "trailing comma", QUOTE),
    "cursor-editor": (SAME, SAME, SAME, UTF16, "", SAME, SAME, QUOTE),
    "config": (SAME, SAME, "tab", SAME, UTF8, "policylint.yaml:2", SAME, "\u201c"),
}


def check(policylint, files):
    return policylint.write(files)("check", "--severity=info", "--format=json", "--select", CHECKS)


def listed(run):
    return [(f["check"], f["message"], f["location"]["line"]) for f in run.json["findings"]]


@pytest.mark.parametrize(
    ("name", "way", "cause"),
    [
        (name, way, cause)
        for name, causes in EXPECTED.items()
        for way, cause in zip(SAVED, causes, strict=True)
        if cause != ""
    ],
)
def test_ways_of_saving(policylint, name, way, cause):
    format = FORMATS[name]
    saved = SAVED[way](format.text)
    assert saved not in (format.text, format.text.encode())
    run = check(policylint, format.files(saved))
    if cause is SAME:
        shift = way == "comment"
        clean = listed(check(policylint, format.files()))
        assert listed(run) == [(check, message, line + shift) for check, message, line in clean]
    elif name == "config":
        assert run.code == 2
        assert cause in run.err
    else:
        errors = [f for f in run.json["findings"] if f["severity"] == "error"]
        assert [f["location"]["path"] for f in errors if cause in f["message"]] == [format.path]


@pytest.mark.parametrize("name", FORMATS)
def test_an_empty_file(policylint, name):
    run = check(policylint, FORMATS[name].files(""))
    if name in ("claude-skill", "opencode-agent", "vscode"):
        assert "no policy file found" in run.err
    else:
        refused = any("the file is empty" in message for _, message, _ in listed(run))
        assert refused == (name in ("gemini-settings", "cursor-cli", "cursor-editor"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claude", '{"permissions": {"deny": ["Bash(deploy *)"], "deny": []}}'),
        ("codex-config", 'sandbox_mode = "read-only"\nsandbox_mode = "workspace-write"'),
        ("gemini-policy", '[[rule]]\ntoolName = "glob"\ndecision = "deny"\ndecision = "allow"'),
        ("gemini-settings", '{"tools": {"exclude": ["glob"], "exclude": []}}'),
        ("opencode", '{"permission": {"bash": {"deploy *": "deny"}, "bash": {}}}'),
        ("opencode-agent", "---\npermission:\n  edit: deny\n  edit: allow\n---\n"),
        ("vscode", '{"chat.tools.terminal.autoApprove": {"deploy": false, "deploy": true}}'),
        ("cursor-cli", '{"permissions": {"deny": ["Shell(deploy)"], "deny": []}}'),
        ("config", "trust: [a]\ntrust: [b]"),
    ],
)
def test_a_duplicate_key_is_named(policylint, name, text):
    run = policylint.write(FORMATS[name].files(text))("check")
    assert run.code == (2 if name == "config" else 1)
    assert re.search(r"twice|again|already set|duplicate|repeat|later|second", run.out + run.err)


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(("rule", "sign"), [("deploy a\xa0b", "U+00A0"), ("rm \u2013r", "U+2013")])
def test_a_guard_that_was_pasted_from_a_page(policylint, agent, rule, sign):
    run = check(policylint, files_with(agent, deny=[rule]))
    named = "taken as one word" if (agent, sign) == ("codex", "U+00A0") else sign
    assert [check for check, message, _ in listed(run) if named in message] == ["inert-rule"]


def test_a_saved_approval_may_hold_a_no_break_space(policylint):
    run = check(policylint, files_with("claude", allow=["open a\xa0b.png", "npm\xa0test *"]))
    assert [finding["rule"] for finding in run.json["findings"]] == ["Bash(npm\xa0test *)"]


def test_a_fix_spares_a_skills_list_that_is_spelt_with_escapes(policylint):
    text = '---\nallowed-tools: "Grep, bash(echo \\"a\\"), read(b)"\n---\n'
    skill = FORMATS["claude-skill"]
    assert policylint.write(skill.files(text))("check", "--fix", "--unsafe-fixes").code < 2
    assert "Grep" in policylint.read(skill.path)


@pytest.mark.parametrize("way", ["bom", "crlf", "tabs", "utf-16"])
def test_a_fix_keeps_the_way_of_saving(policylint, way):
    format = FORMATS["claude"]
    policylint.write(format.files(SAVED[way](format.text)))("check", "--fix", "--severity=info")
    fixed = SAVED[way](format.text.replace('      "Bash(git status -s)",\n', ""))
    expected = fixed if isinstance(fixed, bytes) else fixed.encode()
    assert (policylint.root / format.path).read_bytes() == expected


def test_half_a_surrogate_pair_is_written_back_as_its_escape(policylint):
    policylint.write(files_with("vscode", deny=["deploy\ud800"]))
    assert policylint("check", "--fix", "--unsafe-fixes").err.startswith("fixed inert-rule")
    assert "deploy\\ud800" in policylint.read(".vscode/settings.json")


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("folder", ["café menu", "a[b]*{c,d}?(e)+$", os.fsdecode(b"caf\xe9")])
def test_a_projects_name_changes_no_decision(policylint, monkeypatch, agent, folder):
    def decisions():
        policylint.write(files_with(agent, paths=["**/*.key"]))
        kinds, paths = ("--read", "--write"), ("src/a.key", "src/a.txt")
        runs = (policylint("explain", "--format=json", k, p) for k in kinds for p in paths)
        return [run.json["results"][0]["decision"] for run in runs]

    plain = decisions()
    policylint.root = policylint.home / folder
    policylint.root.mkdir()
    monkeypatch.chdir(policylint.root)
    assert decisions() == plain
    assert len(set(plain)) > 1


def test_a_link_is_followed_and_survives_a_fix(policylint):
    format = FORMATS["claude"]
    policylint.write({"~/dotfiles/claude.json": format.text})
    link = policylint.root / format.path
    link.parent.mkdir()
    link.symlink_to("../../dotfiles/claude.json")
    policylint("check", "--fix", "--severity=info")
    assert link.is_symlink()
    assert "git status -s" not in (policylint.home / "dotfiles/claude.json").read_text("utf-8")


def test_a_configuration_that_links_to_nothing_is_not_passed_over(policylint):
    policylint.write(FORMATS["claude"].files())
    (policylint.root / "policylint.yaml").symlink_to("team.yaml")
    assert policylint("check")[::2] == (
        2,
        "error: policylint.yaml: a link to a file that does not exist\n",
    )


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("cause", ["not a regular file", "symbolic links"])
def test_a_fifo_or_a_link_loop_is_refused(policylint, name, cause):
    format = FORMATS[name]
    path = policylint.write(format.files()).root / format.path
    path.unlink()
    if cause == "symbolic links":
        path.symlink_to(path.name)
        run = policylint("check")
    else:
        os.mkfifo(path)
        run = capped("check")
    assert run.code == 2
    assert run.err.startswith(f"error: {format.path}: ")
    assert cause in run.err


def test_a_folder_in_a_files_place_is_refused(policylint):
    (policylint.root / ".claude/settings.json").mkdir(parents=True)
    assert policylint("check")[::2] == (2, "error: .claude/settings.json: not a regular file\n")


@pytest.mark.parametrize("name", ["codex-rules", "codex-config", "gemini-policy"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: f"```\n{text}```\n", "code fence"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> main\n", "merge conflict"),
        (lambda text: text.replace("= ", "=\xa0"), "U+00A0 no-break space"),
        (lambda text: text.replace("\n", "\r"), "carriage return alone"),
    ],
    ids=["fence", "conflict", "no-break space", "returns"],
)
def test_a_leftover_is_named(policylint, name, change, cause):
    run = check(policylint, FORMATS[name].files(change(FORMATS[name].text)))
    (error,) = (finding for finding in run.json["findings"] if finding["severity"] == "error")
    assert cause in error["message"]


@pytest.mark.parametrize("name", ["claude", "config"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [("```\n{}```".format, "code fence"), (lambda t: t.replace(": ", ":\xa0", 1), "U+00A0")],
)
def test_a_leftover_in_json_or_yaml_is_named(policylint, name, change, cause):
    run = policylint.write(FORMATS[name].files(change(FORMATS[name].text)))("check")
    assert cause in run.out + run.err


@pytest.mark.parametrize(("glob", "sign"), [("git\xa0push*", "U+00A0"), ("rm \u2013r*", "U+2013")])
def test_an_invariant_that_was_pasted_from_a_page(policylint, glob, sign):
    run = policylint.write(files_with("claude"))("prove", f'--assert=never shell "{glob}"')
    assert (run.code, sign in run.out) == (3, True)


@pytest.mark.parametrize(
    "change",
    ["\n{}".format, "---\n{}".format, "```md\n{}```".format, lambda t: t.replace("\n", "\r")],
)
def test_front_matter_that_opencode_does_not_find(policylint, change):
    format = FORMATS["opencode-agent"]
    run = check(policylint, format.files(change(format.text)))
    assert [f["rule"] for f in run.json["findings"] if f["severity"] == "error"] == ["permission"]


def test_a_prompt_may_show_rules_as_an_example(policylint):
    format = FORMATS["opencode-agent"]
    run = check(policylint, format.files(f"Write agents like this:\n\n{format.text}"))
    assert "no policy file found" in run.err


@pytest.mark.parametrize(
    ("line", "path", "hidden"),
    [
        ("#a", "#a", False),
        (r"\#a", "#a", True),
        (r"secrets\*", "secrets/a", True),
        (r"**\secrets", "secrets/a", False),
        (r"**\data", "1ata/a", True),
    ],
)
def test_an_ignore_file_is_read_as_gemini_cli_reads_it(policylint, line, path, hidden):
    run = policylint.write({".geminiignore": line})("explain", "--read", path)
    assert run.out.startswith("Gemini CLI: deny") == hidden


@pytest.mark.parametrize("words", [["prove"], ["check", "--baseline=team.yaml"]], ids=str)
def test_a_fifo_for_a_pack_or_a_baseline_is_refused(policylint, words):
    policylint.write(FORMATS["config"].files("extends: team.yaml"))
    os.mkfifo("team.yaml")
    run = capped(*words)
    assert run.code == 2
    assert "team.yaml: not a regular file" in run.err
