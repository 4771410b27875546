import shutil
import subprocess
from itertools import product
from random import Random

import pytest

from policylint.syntax.gitignore import IgnoreLine, escape

SEGMENTS = ["a", "b", "*", "**", "a*", "?", "[a-b]", "*b", r"\a"]
NAMES = ["a", "b", "ab", "c"]
PATHS = ["/".join(parts) for depth in (1, 2, 3) for parts in product(NAMES, repeat=depth)]


def ignored(lines):
    parsed = list(map(IgnoreLine.parse, lines))
    patterns = [
        line.ignored([later for later in parsed[number:] if later.negated])
        for number, line in enumerate(parsed)
        if not line.negated
    ]
    return {path for path in PATHS if any(pattern.matches(path) for pattern in patterns)}


def random_line(random):
    body = "/".join(random.choices(SEGMENTS, k=random.randint(1, 3)))
    return (
        random.choice(["", "", "!"])
        + random.choice(["", "/"])
        + body
        + random.choice(["", "", "/"])
    )


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_against_git(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    random = Random(0)
    for _ in range(60):
        lines = [random_line(random) for _ in range(random.randint(1, 4))]
        (tmp_path / ".gitignore").write_text("\n".join(lines) + "\n")
        command = ["git", "-c", "core.excludesFile=", "check-ignore", *PATHS]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ignored(lines) == set(done.stdout.split()), lines


def test_a_class_cannot_be_negated():
    assert ignored(["/[!a]"]) == ignored(["/a"])


def test_escaped_text_stands_for_itself():
    assert IgnoreLine.parse(escape("[id]?*")).ignored().matches("app/[id]?*")
    assert not IgnoreLine.parse(escape("[id]")).ignored().matches("i")
