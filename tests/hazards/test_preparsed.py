import pytest

from policylint.hazards import preparsed, shelf
from policylint.model.source import Source
from policylint.syntax import yaml

TEXT = "# first\nrm:\n  options: [-9, -f]\n  forms: {effect: delete, minor: true}\n"
PIECE = Source("a.yaml", TEXT).span(8, len(TEXT))


def whole(node):
    return [(each.plain(), each.span, each.key_span) for each in node.walk()]


@pytest.fixture
def built(tmp_path, monkeypatch):
    file = tmp_path / "preparsed.txt"
    monkeypatch.setattr(preparsed, "PREPARSED_FILE", file)
    preparsed._lines.cache_clear()
    yield file
    preparsed._lines.cache_clear()


def test_every_bundled_piece_comes_back_with_its_places_and_with_no_parser(built, monkeypatch):
    pieces = shelf.pieces()
    built.write_bytes(preparsed.preparsed(pieces))
    parsed = [whole(yaml.parse_yaml(*piece)) for piece in pieces]
    monkeypatch.delattr(yaml, "parse_yaml")
    assert [whole(preparsed.parse_piece(piece)) for piece in pieces] == parsed


@pytest.mark.parametrize(
    "spoil",
    [
        lambda sound: None,
        lambda sound: b"",
        lambda sound: sound[:-5],
        lambda sound: sound.replace(b"delete", b"repeat"),
        lambda sound: sound.replace(b" ", b"\xff"),
        lambda sound: preparsed.preparsed([Source("a.yaml", "rm: harmless").span(0, 12)]),
    ],
    ids=["missing", "empty", "cut short", "altered", "binary", "stale"],
)
def test_a_file_that_is_not_sound_changes_nothing(built, spoil):
    if (content := spoil(preparsed.preparsed([PIECE]))) is not None:
        built.write_bytes(content)
    assert whole(preparsed.parse_piece(PIECE)) == whole(yaml.parse_yaml(*PIECE))
