import json
import os

import pytest

from tests.support.projects import claude, inside

PATH = ".claude/settings.json"


def shadowed(*hosts):
    return claude(allow=[f"Bash(ssh {host})" for host in hosts], deny=["Bash(ssh *)"])


def rules(run):
    return [finding["rule"] for finding in run.json["findings"]]


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("file", ["known.json", "ci/known.json", "../elsewhere/known.json"])
def test_the_same_result_from_any_path(policylint, monkeypatch, file, in_git):
    files = shadowed("root") | inside("pkg/a", shadowed("old") | {"src/x": ""})
    (policylint.commit if in_git else policylint.write)(files)
    policylint("check", "--write-baseline", file)
    policylint.write(inside("pkg/a", shadowed("old", "root")))
    flags = ("--format=json", "--baseline", os.path.abspath(file))
    for path in (".", "pkg", "pkg/a", f"pkg/a/{PATH}", "pkg/a/src"):
        assert rules(policylint("check", path, *flags)) == ["Bash(ssh root)"]
    monkeypatch.chdir("pkg/a")
    assert rules(policylint("check", *flags)) == ["Bash(ssh root)"]


def test_one_written_for_a_part_serves_the_whole(policylint):
    policylint.write(shadowed("a") | inside("a", shadowed("a")))
    policylint("check", "a", "--write-baseline=known.json")
    [finding] = policylint("check", "--baseline=known.json", "--format=json").json["findings"]
    assert finding["location"]["path"] == PATH


@pytest.mark.parametrize(
    ("path", "fingerprint"),
    [(f"a/{PATH}", "5b4ea9791ec30bb3"), (PATH, "cb9f87f88c6f0cec")],
    ids=["check", "check a"],
)
def test_a_baseline_of_release_0_1(policylint, path, fingerprint):
    entry = {"path": path, "check": "shadowed-rule", "rule": "Bash(ssh a)"}
    baseline = {"version": 1, "findings": [entry | {"fingerprint": fingerprint}]}
    policylint.write(claude() | inside("a", shadowed("a")) | {"known.json": baseline})
    for folder in (".", "a"):
        run = policylint("check", folder, "--baseline=known.json")
        assert (run.code, "1 in the baseline" in run.out) == (0, True)


@pytest.mark.parametrize("name", [PATH, "notes.txt", "empty", "other.json", "read-only.json"])
def test_only_a_new_file_or_a_baseline_is_written(policylint, name):
    others = {"notes.txt": "a", "empty": "", "other.json": {"version": 1, "findings": ["a"]}}
    policylint.write(shadowed("a") | others | {"read-only.json": {"version": 1, "findings": []}})
    os.chmod("read-only.json", 0o444)
    before = policylint.read(name)
    assert policylint("check", "--write-baseline", name).code == 2
    assert policylint.read(name) == before


def test_it_is_replaced_unless_a_project_failed(policylint):
    def written():
        policylint("check", "--select=shadowed-rule", "--write-baseline=known.json")
        return len(json.loads(policylint.read("known.json"))["findings"])

    policylint.write(shadowed("a"))
    assert written() == 1
    policylint.write(inside("b", shadowed("b")))
    assert written() == 2
    policylint.write({"b/policylint.yaml": "version: 9"})
    assert written() == 2
