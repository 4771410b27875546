import codecs
import json
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from tests.lsp.driver import CONFIG, LOCAL, SETTINGS, Editor, codes, settings, with_code

pytestmark = pytest.mark.asyncio(loop_scope="session")

SHADOWED = settings(allow=["Bash(deploy staging)"], deny=["Bash(deploy *)"])
CLEAN = settings(allow=["Bash(deploy staging)"])
DENY = settings(deny=["Bash(deploy *)"])
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def shadowed(diagnostics):
    return "shadowed-rule" in codes(diagnostics)


def not_shadowed(diagnostics):
    return not shadowed(diagnostics)


async def test_unsaved_text_is_checked_in_place_of_the_disk(editor):
    editor.save(SETTINGS, CLEAN)
    found = with_code(await editor.open(SETTINGS, SHADOWED), "shadowed-rule")
    assert editor.text_in(SETTINGS, found.range) == '"Bash(deploy staging)"'
    assert found.severity == types.DiagnosticSeverity.Warning
    assert "is denied: deploy staging" in found.message
    assert await editor.change(SETTINGS, CLEAN) == []


async def test_a_dead_rule_is_faded_and_linked_to_its_cause_and_its_page(editor):
    found = with_code(await editor.open(SETTINGS, SHADOWED), "shadowed-rule")
    assert list(found.tags) == [types.DiagnosticTag.Unnecessary]
    (related,) = found.related_information
    assert related.location.uri == editor.uri(SETTINGS)
    assert editor.text_in(SETTINGS, related.location.range) == '"Bash(deploy *)"'
    assert "shadowed-rule" in Path(to_fs_path(found.code_description.href)).read_text()


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["", "\n", "\r\n"])
async def test_positions_count_utf16_units_after_accents_and_emoji(editor, newline, mark):
    text = (
        f'{mark}{{"permissions": {{{newline}"deny": ["Bash(deploy *)"],{newline}'
        '"allow": ["Bash(echo é😀\u2028😀)", "Bash(deploy 🚀)"]}}'
    )
    found = with_code(await editor.open(SETTINGS, text), "shadowed-rule")
    assert editor.text_in(SETTINGS, found.range) == '"Bash(deploy 🚀)"'
    assert (await editor.hover(SETTINGS, '😀)", ')).range == found.range
    assert await editor.hover(SETTINGS, '😀)",') is None


async def test_a_burst_of_edits_ends_on_the_last_text(editor):
    await editor.open(SETTINGS, CLEAN)
    for number in range(200):
        editor.type(SETTINGS, settings(allow=[f"Bash(deploy v{number})"], deny=["Bash(deploy *)"]))
    published = [await editor.published(SETTINGS)]
    while published[-1].version != 201:
        published.append(await editor.published(SETTINGS))
    assert "deploy v199" in with_code(published[-1].diagnostics, "shadowed-rule").message
    assert len(published) < 100
    await editor.hover(SETTINGS, "deploy")  # queued behind any analysis that is left
    assert editor.client.published[editor.uri(SETTINGS)].empty()


async def test_an_edit_to_one_layer_updates_the_others(editor):
    editor.save(LOCAL, CLEAN)
    await editor.open(SETTINGS, settings(deny=[]))
    await editor.change(SETTINGS, DENY)
    found = with_code(await editor.diagnostics(LOCAL, shadowed), "shadowed-rule")
    assert found.related_information[0].location.uri == editor.uri(SETTINGS)
    await editor.change(SETTINGS, settings(deny=[]))
    assert await editor.diagnostics(LOCAL) == []


async def test_a_layer_that_changes_on_disk_is_read_again(editor):
    watchers = [w for r in editor.client.registrations for w in r.register_options["watchers"]]
    assert {"globPattern": f"**/{SETTINGS}"} in watchers
    assert await editor.open(LOCAL, CLEAN) == []
    editor.save(SETTINGS, DENY)
    event = types.FileEvent(editor.uri(SETTINGS), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert shadowed(await editor.diagnostics(LOCAL))


async def test_closing_a_file_drops_its_unsaved_text_and_the_last_one_clears_all(editor):
    await editor.open(SETTINGS, DENY)
    assert shadowed(await editor.open(LOCAL, CLEAN))
    editor.close(SETTINGS)
    assert await editor.diagnostics(LOCAL, not_shadowed) == []
    assert shadowed(await editor.change(LOCAL, SHADOWED))
    editor.close(LOCAL)
    assert await editor.diagnostics(LOCAL) == []


async def test_projects_are_kept_apart_but_share_the_users_layer(editor_at, tmp_path, home):
    one, other, user = (editor_at(root) for root in (tmp_path / "a", tmp_path / "a/b", home))
    assert shadowed(await one.open(SETTINGS, SHADOWED))
    assert await other.open(SETTINGS, CLEAN) == []
    await user.open(SETTINGS, DENY)
    found = with_code(await other.diagnostics(SETTINGS, shadowed), "shadowed-rule")
    assert found.related_information[0].location.uri == user.uri(SETTINGS)


async def test_a_users_file_is_checked_with_no_project(editor_at, home):
    user = editor_at(home)
    await user.open(SETTINGS, CLEAN)
    user.type(SETTINGS, SHADOWED)
    assert codes(await user.diagnostics(SETTINGS, shadowed)).count("shadowed-rule") == 1


async def test_no_user_leaves_the_users_layer_out(serving, editor_at, tmp_path, home):
    editor_at(home).save(SETTINGS, DENY)
    async with serving("--no-user", capabilities=types.ClientCapabilities()) as client:
        assert await Editor(client, tmp_path).open(SETTINGS, CLEAN) == []
    assert shadowed(await editor_at(tmp_path).open(SETTINGS, CLEAN))


async def test_every_prefix_of_a_file_gets_an_answer(editor):
    await editor.open(SETTINGS, "")
    for end in range(1, len(SHADOWED) - 2, 9):
        assert codes(await editor.change(SETTINGS, SHADOWED[:end])) == ["invalid-file"]
        assert await editor.hover(SETTINGS, SHADOWED[:end]) is None


async def test_a_broken_config_is_shown_in_itself_and_hides_no_finding(editor):
    (error,) = await editor.open(CONFIG, "version: 1\nignroe: []\n")
    assert editor.text_in(CONFIG, error.range) == "ignroe"
    assert "did you mean 'ignore'?" in error.message
    assert shadowed(await editor.open(SETTINGS, SHADOWED))


async def test_a_passed_limit_is_an_error_and_not_silence(editor):
    (error,) = await editor.open(SETTINGS, " " * 2_000_001)
    assert error.severity == types.DiagnosticSeverity.Error
    assert "larger than the limit" in error.message


async def test_the_encoding_on_disk_counts_though_the_editor_hides_it(editor):
    path, text = ".codex/rules/team.rules", 'prefix_rule(["deploy"], decision="forbidden")\n'
    editor.save(path, codecs.BOM_UTF8 + text.encode())
    assert "invalid-file" in codes(await editor.open(path, text))


async def test_a_secret_is_shown_nowhere(editor):
    rule = f"Bash(deploy --token {TOKEN})"
    found = await editor.open(SETTINGS, settings(allow=[rule], deny=["Bash(deploy *)"]))
    assert "secret-in-rule" in codes(found)
    hover = await editor.hover(SETTINGS, "--token")
    actions = await editor.actions(SETTINGS, "--token")
    rows = await editor.command("explainAction", editor.uri(SETTINGS), "shell", f"deploy {TOKEN}")
    assert "deploy --token ••••" in hover.contents.value
    assert actions
    assert TOKEN not in repr([found, hover, actions]) + json.dumps(rows)


async def test_other_documents_are_left_alone(editor):
    for uri in ("untitled:1", editor.uri("package.json")):
        item = types.TextDocumentItem(uri, "json", 1, SHADOWED)
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(3, 10))
        assert await editor.client.text_document_hover_async(params) is None
        assert editor.client.published[uri].empty()


BLOCKS = 'invariants: [{assert: block shell "deploy *"}]'


async def test_a_nested_project_is_held_to_the_invariants_above(editor):
    editor.save(CONFIG, BLOCKS)
    await editor.open(f"pkg/{SETTINGS}", CLEAN)
    assert codes(await editor.diagnostics(CONFIG, until=bool)) == ["refuted"]


async def test_config_takes_the_place_of_the_projects_own(serving, tmp_path):
    (tmp_path / "org.yaml").write_text(BLOCKS)
    async with serving("--config", str(tmp_path / "org.yaml")) as client:
        editor = Editor(client, tmp_path)
        await editor.open(SETTINGS, CLEAN)
        assert codes(await editor.diagnostics("org.yaml", until=bool)) == ["refuted"]


async def test_a_command_in_a_workspace_inside_a_project(serving, tmp_path):
    (tmp_path / "src").mkdir()
    async with serving(folders=[tmp_path / "src"]) as client:
        editor = Editor(client, tmp_path)
        editor.save(SETTINGS, DENY)
        uri = editor.uri("src/a.py")
        rows = await editor.command("explainAction", uri, "shell", "deploy staging")
        assert rows[0]["status"] == "deny"


async def test_a_given_managed_file_is_checked_as_it_is_typed(serving, tmp_path):
    managed = "org/managed-settings.json"
    (tmp_path / "org").mkdir()
    (tmp_path / managed).write_text("{}")
    async with serving("--managed", str(tmp_path / managed), folders=[tmp_path]) as client:
        assert shadowed(await Editor(client, tmp_path).open(managed, SHADOWED))
