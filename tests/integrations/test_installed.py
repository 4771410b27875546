"""The product as users get it: a wheel, a git URL, pre-commit hooks, and the action's script."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from policylint.targets import project_globs

CHECKOUT = Path(__file__).parents[2]
EXAMPLE = CHECKOUT / "examples" / "webshop"
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]

installs = pytest.mark.skipif(
    not os.environ.get("POLICYLINT_TEST_INSTALLS"),
    reason="downloads the dependencies; set POLICYLINT_TEST_INSTALLS=1",
)


def run(*words, cwd, check=True, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it stands, committed elsewhere."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=CHECKOUT).stdout.split(
        "\0"
    ):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    for words in (["init"], ["add", "-A"], ["commit", "-m", "all"]):
        run(*GIT, *words, cwd=folder)
    return folder


@installs
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_works_outside_the_checkout(repository, tmp_path, origin):
    package = f"git+file://{repository}"
    if origin == "wheel":
        run("uv", "build", "--out-dir", tmp_path, cwd=repository)
        [package] = tmp_path.glob("*.whl")
    run("uv", "venv", "env", "--python", sys.executable, cwd=tmp_path)
    run("uv", "pip", "install", "--python", "env", package, cwd=tmp_path)
    shutil.copytree(EXAMPLE, tmp_path / "shop")
    program = tmp_path / "env" / "bin" / "policylint"
    checked = run(program, "check", cwd=tmp_path / "shop", check=False)
    assert (checked.returncode, checked.stderr) == (1, "")
    assert "guard-gap" in checked.stdout
    assert list(tmp_path.glob("env/lib/*/site-packages/policylint/rules/preparsed/programs/*.json"))
    assert "Wrong" in run(program, "rules", "guard-gap", cwd=tmp_path).stdout
    assert run(program, "lsp", "--help", cwd=tmp_path).stdout
    assert len(list(tmp_path.glob("env/lib/*/site-packages/policylint/schemas/*.json"))) == 8


@installs
def test_the_hooks_stop_a_bad_commit_and_leave_others_alone(repository, tmp_path):
    project = tmp_path / "project"
    revision = run("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    hooks = [{"id": "policylint"}, {"id": "policylint-prove"}]
    cache = {"PRE_COMMIT_HOME": tmp_path / "cache"}

    def commit(files):
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        run("git", "add", "-A", cwd=project)
        done = run(*GIT, "commit", "-m", "change", cwd=project, check=False, **cache)
        return done.returncode, re.findall(r"(Passed|Failed|Skipped)$", done.stderr, re.MULTILINE)

    def allowing(rule):
        return {".claude/settings.json": f'{{"permissions": {{"allow": ["{rule}"]}}}}'}

    run("git", "init", project, cwd=tmp_path)
    run(sys.executable, "-m", "pre_commit", "install", cwd=project, **cache)
    config = yaml.safe_dump({"repos": [{"repo": str(repository), "rev": revision, "hooks": hooks}]})
    setup = {".pre-commit-config.yaml": config, "policylint.yaml": "extends: [git-history]"}
    assert commit(setup | allowing("Bash(git status)")) == (0, ["Passed", "Passed"])
    assert commit({".vscode/settings.json": '{"editor.tabSize": 2}'}) == (0, ["Passed", "Passed"])
    assert commit(allowing("Bash")) == (1, ["Failed", "Failed"])
    run(*GIT, "commit", "--no-verify", "-m", "bad", cwd=project)
    assert commit({"notes.txt": "unrelated"}) == (0, ["Passed", "Passed"])
    run("git", "rm", ".claude/settings.json", cwd=project)
    assert commit({}) == (1, ["Passed", "Failed"])


@pytest.mark.parametrize("glob", project_globs())
def test_the_hooks_run_for_every_policy_file(glob):
    path = glob.replace("**", "a/b").replace("*", "name")
    for hook in yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text()):
        assert re.search(hook["files"], path)
        assert re.search(hook["files"], f"nested/{path}")


def test_the_action_passes_its_inputs_as_words(tmp_path):
    script = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    (tmp_path / "policylint").symlink_to(sys.prefix)
    inputs = {
        "RUNNER_TEMP": tmp_path,
        "COMMAND": "check",
        "FORMAT": "github",
        "OUTPUT": tmp_path / "out",
    }
    shell = ("bash", "-eo", "pipefail", "-c", script)
    done = run(*shell, cwd=EXAMPLE, check=False, ARGS="--select\n guard-gap", **inputs)
    assert done.returncode == 1
    assert (tmp_path / "out").read_text().startswith("::warning file=.claude/settings.json")
    done = run(*shell, cwd=tmp_path, check=False, ARGS="$(touch marker)", **inputs)
    assert done.returncode == 2
    assert not (tmp_path / "marker").exists()
