import pytest
from lsprotocol import types

from tests.lsp.driver import CONFIG, LOCAL, SETTINGS, Editor, codes, edited, settings

pytestmark = pytest.mark.asyncio(loop_scope="session")

QUICK = {"only": ["quickfix"]}
SHADOWED = settings(allow=["Bash(deploy staging)", "Bash(report)"], deny=["Bash(deploy *)"])


def titled(actions, start):
    (found,) = (action for action in actions if action.title.startswith(start))
    return found


async def test_a_quick_fix_keeps_line_ends_and_the_text_around_it(editor):
    def text(*allow):
        return settings(allow=allow, deny=["Bash(deploy *)"]).replace("\n", "\r\n")

    await editor.open(SETTINGS, text("Bash(greet é😀)", "Bash(deploy 🚀)", "Bash(report)"))
    fix = titled(await editor.actions(SETTINGS, "deploy 🚀", **QUICK), "Remove")
    assert fix.is_preferred
    assert codes(fix.diagnostics) == ["shadowed-rule"]
    await editor.apply(fix.edit)
    assert editor.texts[SETTINGS] == text("Bash(greet é😀)", "Bash(report)")
    assert "shadowed-rule" not in codes(await editor.diagnostics(SETTINGS))


async def test_an_unsafe_fix_says_what_changes_and_is_not_preferred(editor):
    await editor.open(SETTINGS, settings(deny=["Write(notes.txt)"]))
    fix, _ = await editor.actions(SETTINGS, "Write(", **QUICK)
    assert "now denied: write notes.txt" in fix.title
    assert not fix.is_preferred
    await editor.apply(fix.edit)
    assert editor.texts[SETTINGS] == settings(deny=["Edit(notes.txt)"])


async def test_a_sound_rule_has_no_quick_fix(editor):
    await editor.open(SETTINGS, SHADOWED)
    assert await editor.actions(SETTINGS, "report", **QUICK) == []


async def test_fix_all_applies_the_safe_fixes_of_this_file_only(editor):
    editor.save(LOCAL, settings(allow=["Bash(deploy dev)"]))
    deny = ["Bash(deploy *)", "Write(notes.txt)"]
    kept = ["Bash(report *)"]
    allow = ["Bash(deploy staging)", *kept, "Bash(report 😀 *)"]
    await editor.open(SETTINGS, settings(allow=allow, deny=deny))
    (fix,) = await editor.actions(SETTINGS, "{", only=["source.fixAll"])
    await editor.apply(fix.edit)
    assert editor.texts == {SETTINGS: settings(allow=kept, deny=deny)}
    assert await editor.actions(SETTINGS, "{", only=["source.fixAll"]) == []


async def test_fix_all_is_not_computed_for_a_move_of_the_cursor(editor):
    await editor.open(SETTINGS, SHADOWED)
    kinds = types.CodeActionTriggerKind
    assert await editor.actions(SETTINGS, "{", trigger_kind=kinds.Automatic) == []
    assert len(await editor.actions(SETTINGS, "{", trigger_kind=kinds.Invoked)) == 1


async def test_ignoring_creates_the_config_which_then_asks_for_the_reason(editor):
    await editor.open(SETTINGS, SHADOWED)
    ignore = titled(await editor.actions(SETTINGS, "staging", **QUICK), "Ignore shadowed-rule")
    assert ignore.edit.document_changes[0].kind == "create"
    await editor.apply(ignore.edit)
    assert "shadowed-rule" not in codes(await editor.diagnostics(SETTINGS))
    (reminder,) = await editor.change(CONFIG, editor.texts[CONFIG])
    assert "needs its reason" in reminder.message
    assert await editor.change(CONFIG, editor.texts[CONFIG].replace("TODO", "Kept")) == []
    editor.type(SETTINGS, settings(allow=[]))
    (unused,) = await editor.diagnostics(CONFIG, until=bool)
    assert "no longer matches" in unused.message


async def test_a_client_that_can_ask_gives_the_reason(serving, tmp_path):
    async with serving(options={"ignoreCommand": "ask"}) as client:
        editor = Editor(client, tmp_path)
        await editor.open(SETTINGS, SHADOWED)
        command = titled(await editor.actions(SETTINGS, "staging", **QUICK), "Ignore").command
        assert command.command == "ask"
        (refusal,) = await editor.command("ignoreFinding", *command.arguments, " ")
        assert refusal["label"] == "an ignore needs a reason"
        assert await editor.command("ignoreFinding", *command.arguments, "a reminder") == []
        await editor.apply(*client.edits)
        assert 'reason: "a reminder"' in editor.texts[CONFIG]
        assert "shadowed-rule" not in codes(await editor.diagnostics(SETTINGS))


async def test_a_client_with_no_capabilities_gets_plain_edits(serving, tmp_path):
    async with serving(capabilities=types.ClientCapabilities()) as client:
        editor = Editor(client, tmp_path)
        await editor.open(SETTINGS, SHADOWED)
        fix = titled(await editor.actions(SETTINGS, "staging"), "Remove")
        fixed = edited(SHADOWED, fix.edit.changes[editor.uri(SETTINGS)])
        assert fixed == settings(allow=["Bash(report)"], deny=["Bash(deploy *)"])
        assert client.registrations == []


async def test_fix_all_leaves_what_only_a_personal_file_overrules(editor):
    editor.save(LOCAL, settings(deny=["Bash(deploy *)", "Bash(report)"]))
    await editor.open(SETTINGS, settings(allow=["Bash(report)"], ask=["Bash(deploy *)"]))
    assert await editor.actions(SETTINGS, "{", only=["source.fixAll"]) == []


async def test_a_file_that_is_open_under_its_second_name(editor):
    editor.save(SETTINGS, SHADOWED)
    (editor.root / LOCAL).symlink_to("settings.json")
    assert "redundant-rule" not in codes(await editor.open(LOCAL, SHADOWED))
    assert titled(await editor.actions(LOCAL, "deploy staging", **QUICK), "Remove")
    (fix,) = await editor.actions(LOCAL, "{", only=["source.fixAll"])
    await editor.apply(fix.edit)
    assert editor.texts == {LOCAL: settings(allow=["Bash(report)"], deny=["Bash(deploy *)"])}
