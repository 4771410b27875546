"""A credential beside the policy is shown by no command, however the file is laid out."""

import json

import pytest

from tests.support.projects import claude

PATH = ".claude/settings.json"
CORE = "N2xLp" + "4Rt"
RULES = '"permissions": {"allow": ["Bash(ssh a)", "Bash(git *)"], "deny": ["Bash(ssh *)"]}'
NO_PUSH = '--assert=block shell "git push *"'


def printed(policylint, *commands):
    runs = [policylint(*words) for words in commands]
    assert all(run.out and run.code != 2 for run in runs), runs
    return "".join(run.out + run.err for run in runs)


@pytest.mark.parametrize(
    "member",
    [
        f'"env": {{"DB_PASSWORD":  "Zq8v{CORE}"}}',
        f'"env": {{"DB_PASSWORD"\t:\t"Zq8\\u0076{CORE}"}}',
        f'"env": {{"DB_PASSWORD":\n"Zq8v{CORE}"}}',
        f'"env": {{"DB_PASSWORD": "Zq8$v{CORE}"}}',
        f'"env": {{"DB_PASSWORD": "$Zq8v{CORE}"}}',
        f'"env": {{"DB_PASSWORD": "a (test) *; \\"{CORE}"}}',
        f'"env": {{"DB_PASSWORD": "Zq8v{CORE}", "DB_PASSWORD": "x"}}',
        f'"env": {{"billing": "Zq8v{CORE}"}}',
        f'"server": {{"headers": {{"X-Team": "Zq8v{CORE}"}}}}',
        f'"server": {{"args": ["--api-key",\n"Zq8v{CORE}"]}}',
    ],
)
def test_in_json(policylint, member):
    policylint.write({PATH: f"{{{member}, {RULES}}}"})
    commands = [("check",), ("check", "--diff"), ("repair", NO_PUSH)]
    assert CORE not in printed(policylint, *commands, ("repair", NO_PUSH, "--format=json"))


@pytest.mark.parametrize("key", ["DB_PASSWORD", "BILLING", "apiKey"])
@pytest.mark.parametrize("end", [" x}", ",}}", "\n}}"])
def test_in_a_file_that_does_not_parse(policylint, key, end):
    policylint.write({PATH: f'{{"env": {{"{key}":  "Zq8v{CORE}' + '"' * (end[0] != "\n") + end})
    assert CORE not in printed(policylint, ("check",))


@pytest.mark.parametrize(
    "text",
    [
        f'env = {{ DB_PASSWORD = "Zq8v{CORE}" }}',
        f"env.billing = 'Zq8v{CORE}'",
        f'[mcp_servers.db.env]\nbilling = """\nZq8v{CORE}"""',
        f'# DB_PASSWORD  =  "Zq8v {CORE}"',
    ],
)
def test_in_the_file_that_compile_writes(policylint, text):
    config = f'[mcp_servers.db]\ncommand = "db"\n{text}\n'
    policylint.write(claude(deny=["mcp__db__drop"]) | {".codex/config.toml": config})
    words = ("compile", "--from=claude", "--to=codex")
    shown = printed(policylint, words, (*words, "--format=json"))
    assert "mcp_servers.db" in shown
    assert CORE not in shown


def test_in_a_file_that_holds_no_policy_yet(policylint):
    settings = {"terminal.integrated.env.linux": {"billing": f"Zq8v{CORE}"}}
    policylint.write(
        claude(allow=["Bash(make *)"]) | {".vscode/settings.json": json.dumps(settings)}
    )
    shown = printed(policylint, ("compile", "--from=claude", "--to=vscode"))
    assert "billing" in shown
    assert CORE not in shown


@pytest.mark.parametrize("value", [f"'Zq8$v{CORE}'", f"Zq8\\$v{CORE}", f'"Zq&(v{CORE}"'])
def test_in_a_rule(policylint, value):
    shown = printed(policylint.write(claude(allow=[f"Bash(DB_PASSWORD={value} make)"])), ("check",))
    assert "secret-in-rule" in shown
    assert CORE not in shown


def test_a_word_is_masked_only_under_its_key(policylint):
    env = '"env": {"PGPASSWORD": "postgres", "MODE": "production"}'
    policylint.write({PATH: f"{{{env}, {RULES.replace('ssh a', 'ssh postgres')}}}"})
    shown = printed(policylint, ("check", "--diff"))
    assert '"PGPASSWORD": "••••••••", "MODE": "production"' in shown
    assert "Bash(ssh postgres)" in shown


def test_no_more_is_shown_than_the_finding_needs(policylint):
    policylint.write(
        {PATH: '{"a": "private", "permissions": {"deny": ["Write(a)"]}, "b": "private"}'}
    )
    assert "private" not in printed(policylint, ("check",))
    policylint.write({PATH: {"a": "private", **json.loads(f"{{{RULES}}}")}})
    assert "private" not in printed(policylint, ("check", "--diff"))
