from policylint.model.action import Kind
from policylint.model.command import SIMPLE_COMMANDS
from policylint.proofs.quoting import WELL_SPACED, path_word
from policylint.solver.answers import Absent
from policylint.solver.search import search


def test_every_simple_command_is_well_spaced():
    assert isinstance(search(Kind.SHELL, [SIMPLE_COMMANDS], [WELL_SPACED]), Absent)
    assert not WELL_SPACED.matches("a\tb")


def test_a_path_keeps_its_tilde_outside_the_quotes():
    assert path_word("~/my notes") == "~/'my notes'"
