import pytest
from lsprotocol import types

from tests.lsp.driver import CONFIG, SETTINGS, Editor, codes, edited, settings, with_code

pytestmark = pytest.mark.asyncio(loop_scope="session")

POLICY = settings(allow=["Bash(deploy *)", "Edit(/db/**)"], deny=["Bash(deploy prod *)"])
INVARIANTS = """\
version: 1
invariants:
  - name: no produção 🚀
    assert: block shell "deploy prod *"
  - {name: migrações 😀, routes: direct, assert: never write "db/migrations/**"}
"""


async def hints(editor):
    whole = types.Range(types.Position(0, 0), types.Position(99, 0))
    params = types.InlayHintParams(editor.document(CONFIG), whole)
    return await editor.client.text_document_inlay_hint_async(params)


async def test_hover_tells_the_meaning_the_edges_and_what_overrides(editor):
    await editor.open(SETTINGS, POLICY)
    hover = await editor.hover(SETTINGS, "Bash(dep")
    assert editor.text_in(SETTINGS, hover.range) == '"Bash(deploy *)"'
    meaning, matches, misses, overrides = hover.contents.value.split("\n\n")
    assert meaning == "Claude Code **allows** `deploy`, with any arguments or none."
    assert "`deploy --verbose`" in matches
    assert "`/usr/bin/deploy`" in misses
    assert f"({editor.uri(SETTINGS)}#L8): `deploy prod` is denied" in overrides


async def test_a_tool_is_completed_in_a_half_typed_rule(editor):
    text = '{"note": "é😀", "permissions": {"allow": ["Bash(ls)", "Web'
    await editor.open(SETTINGS, text)
    item = (await editor.complete(SETTINGS, '"Web'))["WebFetch"]
    assert edited(text, [item.text_edit]) == text + "Fetch"
    assert item.detail


async def test_a_key_is_completed_where_it_belongs(editor):
    await editor.open(SETTINGS, '{\r\n  "permissions": {\r\n    "de')
    offered = await editor.complete(SETTINGS, '"de')
    assert {"deny", "defaultMode"} <= offered.keys()
    assert not {"permissions", "Bash"} & offered.keys()


async def test_effects_and_packs_are_completed(editor):
    await editor.open(CONFIG, "extends: [sec\ninvariants:\n  - assert: never effect git-f")
    assert "secrets" in await editor.complete(CONFIG, "[sec")
    item = (await editor.complete(CONFIG, "git-f"))["git-force-push"]
    assert edited(editor.texts[CONFIG], [item.text_edit]).endswith("effect git-force-push")


async def test_verdicts_stand_at_the_invariants_and_follow_the_policy(editor):
    await editor.open(SETTINGS, POLICY)
    refuted = with_code(await editor.open(CONFIG, INVARIANTS), "refuted")
    assert editor.text_in(CONFIG, refuted.range) == 'never write "db/migrations/**"'
    assert "runs with no prompt: write db/migrations/" in refuted.message
    rule = refuted.related_information[0].location
    assert editor.text_in(SETTINGS, rule.range) == '"Edit(/db/**)"'
    assert [(hint.label, hint.position) for hint in await hints(editor)] == [
        ("✓ proved", editor.after(CONFIG, 'prod *"')),
        ("✗ refuted", editor.after(CONFIG, '**"')),
    ]
    assert "**proved** for Claude Code" in (await editor.hover(CONFIG, "block")).contents.value
    editor.type(SETTINGS, POLICY.replace("/db/", "/docs/"))
    assert await editor.diagnostics(CONFIG) == []
    assert [hint.label for hint in await hints(editor)] == ["✓ proved", "✓ proved"]


async def test_a_mistake_in_an_invariant_is_underlined_where_it_is(editor):
    editor.save(SETTINGS, POLICY)
    (error,) = await editor.open(CONFIG, "invariants:\n  - assert: never effect git-forcepush\n")
    assert editor.text_in(CONFIG, error.range) == "git-forcepush"
    assert await hints(editor) is None


async def test_a_teams_pack_is_followed_as_it_is_edited(editor):
    editor.save(SETTINGS, POLICY)
    editor.save("team.yaml", 'invariants: [{assert: block shell "deploy prod"}]\n')
    assert await editor.open(CONFIG, "extends: [team.yaml]\n") == []
    await editor.open("team.yaml", 'invariants: [{assert: block shell "deploy"}]\n')
    assert codes(await editor.diagnostics(CONFIG, until=bool)) == ["refuted"]


async def test_explain_lists_each_part_with_its_rule(editor):
    await editor.open(SETTINGS, POLICY)
    line = "deploy dev && deploy prod"
    rows = await editor.command("explainAction", editor.uri(SETTINGS), "shell", line)
    assert [row["status"] for row in rows] == ["deny", "allow", "deny"]
    assert rows[0]["label"] == f"Claude Code: {line} is denied"
    assert rows[0]["location"]["range"]["start"] == {"line": 7, "character": 6}
    (error,) = await editor.command("explainAction", editor.uri(SETTINGS), "mcp", "github")
    assert "SERVER/TOOL" in error["label"]


async def test_commands_find_the_project_of_any_file_in_any_folder(serving, tmp_path):
    async with serving(folders=[tmp_path / "first"]) as client:
        first, second = Editor(client, tmp_path / "first"), Editor(client, tmp_path / "second")
        first.save(SETTINGS, POLICY)
        second.save(SETTINGS, POLICY)
        second.save(CONFIG, INVARIANTS)
        event = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(second.uri(""), "")], [])
        client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        rows = await second.command("proveInvariants", second.uri("src/main.py"))
        assert [row["status"] for row in rows] == ["refuted", "proved"]
        (error,) = await first.command("proveInvariants", first.uri("src/main.py"))
        assert error["label"].startswith("nothing to prove")
