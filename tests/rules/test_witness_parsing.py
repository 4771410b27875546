"""`scripts.parse_witnesses` tells the commands that a real program takes from those it refuses."""

import pytest

from scripts import sealed
from scripts.parse_witnesses import verdict_on

pytestmark = pytest.mark.skipif(
    not sealed.works(), reason="needs strace, and bubblewrap with the right to make namespaces"
)


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("git checkout -b x -f", "accepted"),
        ("sudo git push origin main -f", "accepted"),
        ("git fetch --all --no-all origin", "accepted"),
        ("git fetch --all origin", "refused"),
        ("git checkout --branch -- .", "refused"),
        ("git commit -m ' > notes.txt", "refused"),
        ("timeout example git status", "refused"),
        ("rm -r", "refused"),
        ("unheard-of --flag", "not installed"),
        ("date -s 2020-01-01", "not run"),
    ],
)
def test_the_verdict(line, verdict):
    assert verdict_on(line)[0] == verdict
