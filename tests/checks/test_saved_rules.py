"""`secret-in-rule`, `one-off-rule` and `prompts-off`."""

import pytest

from tests.support.projects import claude, project_of

# Made up, and put together here so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "Ab3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
PASSWORD = "v8Kq" + "2ZmW7xRt"


def found(check, files):
    return project_of(files).check(checks=[check], fixes=False).findings


@pytest.mark.parametrize(
    "command",
    [
        f"GH_TOKEN={TOKEN} gh pr list",
        f"git push https://x:{TOKEN}@example.com/a.git",
        f'curl -H "Authorization: Bearer {PASSWORD}" https://example.com',
        f"curl -u admin:{PASSWORD} https://example.com",
        f"psql postgres://app:{PASSWORD}@db.example.com/shop",
        f"mysql -u root -p{PASSWORD} shop",
        f"sshpass -p '{PASSWORD}' ssh host",
        f'export API_KEY="{PASSWORD}"',
        f"DB_PASSWORD={PASSWORD} make:*",
        f'curl -d \'{{"password": "{PASSWORD}"}}\' https://example.com',
    ],
)
def test_a_secret_is_reported_and_never_repeated(policylint, command):
    policylint.write(claude(allow=[f"Bash({command})"] * 2, deny=["Bash(curl *)"]))
    assert "secret-in-rule" in policylint("check").out
    runs = [
        ("check", "--severity", "info", "--format", f)
        for f in ("text", "json", "sarif", "github", "markdown")
    ]
    runs += [
        ("check", "--diff", "--unsafe-fixes"),
        ("explain", command),
        ("explain", command, "--format", "json"),
    ]
    runs += [("check", "--write-baseline", "baseline.json")]
    printed = "".join("".join(policylint(*words)[1:]) for words in runs) + policylint.read(
        "baseline.json"
    )
    assert TOKEN not in printed
    assert PASSWORD not in printed


@pytest.mark.parametrize(
    "command",
    [
        'curl -H "Authorization: Bearer $TOKEN" https://example.com',
        "PGPASSWORD=postgres psql",
        "API_KEY=your-api-key-here npm start",
        "TOKEN=* gh api *",
        "mkdir -p build-2024x",
        "kubectl get secret:*",
        "git checkout task-add-password-reset-flow-2",
        "gh auth token:*",
        "docker login --password-stdin registry.example.com",
        "SECRET_KEY=/run/secrets/key1 make",
    ],
)
def test_what_is_no_secret(command):
    assert not found("secret-in-rule", claude(allow=[f"Bash({command})"]))


def test_a_secret_in_a_file_that_does_not_load_is_masked(policylint):
    policylint.write(
        {".claude/settings.json": f'{{"permissions": {{"allow": ["Bash(T={TOKEN} x)",]}}}}'}
    )
    run = policylint("check")
    assert "invalid-file" in run.out
    assert TOKEN not in run.out


@pytest.mark.parametrize(
    ("command", "is_one_off"),
    [
        ("git commit -m 'Fix the login form'", True),
        ("git cherry-pick 3f2a9bc", True),
        ("kill 48213", True),
        ("gh pr view 812", True),
        ("git commit -m *", False),
        ("npm run build", False),
        ("docker run --rm node:20-alpine", False),
        ("cargo add ed25519-dalek", False),
    ],
)
def test_one_off(command, is_one_off):
    assert bool(found("one-off-rule", claude(allow=[f"Bash({command})"]))) == is_one_off


def test_two_catch_alls_are_one_cause():
    files = claude(allow=["Bash", "Bash(*)"], deny=["Bash(git push --force *)", "Read(.env)"])
    serious = project_of(files).check(fixes=False).at_least("warning").findings
    assert [finding.check for finding in serious] == ["prompts-off"]


def test_a_catch_all_that_an_ask_overrides_permits_nothing():
    assert not found("prompts-off", claude(allow=["Bash"], ask=["Bash"]))
