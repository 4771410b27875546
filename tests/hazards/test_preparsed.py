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
    monkeypatch.setattr(preparsed, "PREPARSED_FOLDER", tmp_path)
    return tmp_path


def test_every_bundled_piece_comes_back_with_its_places_and_with_no_parser(built, monkeypatch):
    pieces = shelf.pieces()
    preparsed.write_preparsed(pieces)
    parsed = [whole(yaml.parse_yaml(*piece)) for piece in pieces]
    monkeypatch.delattr(yaml, "parse_yaml")
    assert [whole(preparsed.parse_piece(piece)) for piece in pieces] == parsed


@pytest.mark.parametrize("content", [None, b"", b'{"rm', b"\xff"])
def test_a_missing_or_broken_file_changes_nothing(built, content):
    if content is not None:
        (built / "a.json").write_bytes(content)
    assert whole(preparsed.parse_piece(PIECE)) == whole(yaml.parse_yaml(*PIECE))


def test_a_piece_that_was_edited_since_is_parsed_again(built):
    older = Source("a.yaml", TEXT.replace("delete", "repeat"))
    preparsed.write_preparsed([older.span(PIECE.start, PIECE.end)])
    assert whole(preparsed.parse_piece(PIECE)) == whole(yaml.parse_yaml(*PIECE))
