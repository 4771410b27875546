"""Real programs do what `rules/` says that they do, and their near misses do not."""

import shutil
from functools import cache
from pathlib import Path

import pytest
import yaml

from policylint.hazards.catalog import load_catalog
from policylint.model.action import Kind
from policylint.model.pattern import literal
from tests.rules.stage import SIGNS, SYSTEM_PATH, Stage
from tests.support.hazards import commands_having, commands_touching
from tests.support.projects import PLACES, shell

HERE = Path(__file__).parent
BUILTINS = {"command", "eval", "export", "printf", "read", "test", "trap"}
FILES = {"reads": (Kind.READ, "secret.txt"), "writes": (Kind.WRITE, "guarded.txt")}


def demonstrations(name, **shared):
    text = (HERE / "demonstrations" / f"{name}.yaml").read_text(encoding="utf-8")
    return [shared | case for case in yaml.safe_load(text)]


CASES = [
    *demonstrations("runs", effect="run-code"),
    *demonstrations("reads", effect="reads"),
    *demonstrations("writes", effect="writes"),
    *demonstrations("effects"),
]

needs_debian = pytest.mark.skipif(
    not Path("/etc/debian_version").exists(), reason="shows Debian's builds of the programs"
)


def program_of(case):
    return Path(case["does"].split()[0]).name


@cache
def commands_with(effect):
    if effect in FILES:
        access, name = FILES[effect]
        return commands_touching(access, literal(PLACES.absolute(name)))
    return commands_having(effect)


@needs_debian
@pytest.mark.parametrize("side", ["does", "does not"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['effect']}-{program_of(case)}")
def test_the_program_and_the_catalog_agree(case, side, tmp_path):
    for name in {program_of(case), *case.get("given", "").split()[:1]} - BUILTINS:
        if not shutil.which(name, path=SYSTEM_PATH):
            pytest.skip(f"{name} is not installed: see tests/rules/debian-packages.txt")
    stage = Stage(tmp_path)
    command = stage.play(case, case[side])
    expected = side == "does"
    assert SIGNS[case["effect"]](stage) == expected, f"{command}\n{stage.output}"
    listed = commands_with(case["effect"]).matches(PLACES.subject(shell(command)))
    assert listed == expected, command


def test_enough_programs_are_shown():
    shown = {load_catalog().program(program_of(case)) for case in CASES}
    shown -= {load_catalog().program(name) for name in BUILTINS}
    print(f"{len(shown)} programs in {len(CASES)} demonstrations")
    assert None not in shown
    assert len(shown) >= 45
