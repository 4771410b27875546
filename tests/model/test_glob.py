import pytest

from policylint.model.action import Action, Kind
from policylint.model.glob import Glob
from tests.support.projects import PLACES


@pytest.mark.parametrize(
    ("kind", "glob", "value", "expected"),
    [
        (Kind.READ, "src/*.py", "src/a.py", True),
        (Kind.READ, "src/*.py", "src/a/b.py", False),
        (Kind.READ, "src/**", "src/a/b.py", True),
        (Kind.READ, "**/.env", ".env", True),
        (Kind.READ, "**/.env", "a/b/.env", True),
        (Kind.READ, "**/.env", "~/.env", False),
        (Kind.READ, "/**/.env", "~/.env", True),
        (Kind.READ, "~/.ssh/**", "../.ssh/id_rsa", True),
        (Kind.SHELL, "git push *", "git push", True),
        (Kind.SHELL, "git push *", "git pushy", False),
        (Kind.SHELL, r"ls \*", "ls a", False),
        (Kind.SHELL, r"ls \*", "ls *", True),
        (Kind.FETCH, "https://example.com/*", "HTTPS://EXAMPLE.com", True),
        (Kind.FETCH, "https://example.com/*", "https://example.com@other.test/", False),
    ],
)
def test_membership(kind, glob, value, expected):
    subject = PLACES.subject(Action(kind, value))
    assert Glob(kind, glob).pattern(PLACES).matches(subject) == expected


@pytest.mark.parametrize(
    "glob",
    [
        Glob(Kind.SHELL, "git * main"),
        Glob(Kind.SHELL, "npm run *"),
        Glob(Kind.READ, "**/secrets/**"),
        Glob(Kind.WRITE, "~/*.pem"),
        Glob(Kind.FETCH, "https://*.example.com/*"),
        Glob(Kind.MCP, "github/*"),
    ],
)
def test_the_first_example_is_a_member(glob):
    assert glob.pattern(PLACES).matches(PLACES.subject(glob.examples()[0]))
