import json
import re
from pathlib import Path

import pytest

from policylint import editor
from policylint.model.action import Places
from policylint.model.glob import path_glob

EXTENSION_GLOBS = Path(__file__).parents[2] / "vscode-extension/src/policy-globs.json"


def expanded(glob):
    braces = re.search(r"{(.*?)}", glob)
    if not braces:
        return [glob]
    options = (glob.replace(braces[0], option, 1) for option in braces[1].split(","))
    return [one for option in options for one in expanded(option)]


def test_the_extension_sends_every_file_that_an_agent_reads():
    places = Places("/home/user/project", "/home/user")
    globs = [one for glob in json.loads(EXTENSION_GLOBS.read_text()) for one in expanded(glob)]
    patterns = [path_glob("/" + glob.lstrip("/"), places) for glob in globs]
    paths = [
        places.absolute(re.sub(r"\*+", "x", glob))
        for glob in editor.project_file_globs() + editor.personal_file_globs()
    ]
    assert [path for path in paths if not any(p.matches(path) for p in patterns)] == []


@pytest.mark.parametrize(
    ("path", "root"),
    [
        ("/srv/app/policylint.yaml", "/srv/app"),
        ("/srv/app/web/.claude/settings.json", "/srv/app/web"),
        ("/srv/app/.opencode/opencode.json", "/srv/app"),
        ("/srv/app/settings.json", None),
        ("/home/user/.claude/settings.json", None),
    ],
)
def test_the_project_of_a_file(monkeypatch, path, root):
    monkeypatch.setenv("HOME", "/home/user")
    assert editor.root_of(path) == root


def test_any_other_file_is_of_the_nearest_project_in_its_folder(tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "web/opencode.json").write_text("{}")
    folders = [str(tmp_path)]
    assert editor.root_around(f"{tmp_path}/web/src/a.ts", folders) == f"{tmp_path}/web"
    assert editor.root_around(f"{tmp_path}/api/a.py", folders) == str(tmp_path)
    assert editor.root_around(f"{tmp_path}-other/a.py", folders) is None
