"""Removes and adds rules.

A project's own folder of policies is not loaded, so new rules go to a file that its `policyPaths`
names, or is made to name. That names the one file, so as to put no other in force by the way.
"""

import re
from collections.abc import Iterator, Sequence

from policylint.agents.base import Rewrite
from policylint.agents.gemini import PROJECT_POLICIES, PROJECT_SETTINGS
from policylint.agents.gemini.configuration import Configuration
from policylint.agents.gemini.policy_file import RuleTable
from policylint.agents.gemini.rules import HIGHEST_PRIORITY, SAVED_PRIORITY, USER_TIER, EngineRule
from policylint.agents.gemini.settings_rules import settings_rules
from policylint.agents.gemini.spelling import fields_of, lines_of
from policylint.model.action import Decision
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin, Role
from policylint.model.source import Edit, Source, Span
from policylint.syntax.document import Node
from policylint.syntax.json_edit import edit_json
from policylint.workspace import Workspace

NEW_FILE = f"{PROJECT_POLICIES}/permissions.toml"
_CONDITIONS = ("modes", "subagent", "interactive", "allowRedirection", "allow_redirection")
_USUAL_ALLOW, _USUAL_ASK = 100, 500


def write(workspace: Workspace, remove: Sequence[Origin], add: Sequence[RuleSpec]) -> Rewrite:
    configuration = Configuration(workspace)
    files = [*configuration.loaded, *configuration.unloaded]
    gone = {origin.span for origin in remove}
    tables = [
        t for file in files for t in file.tables if any(r.origin.span in gone for r in t.rules)
    ]
    rules = [rule for file in configuration.loaded for rule in file.rules]
    rules += settings_rules(configuration.settings)
    priorities = _priorities([rule for rule in rules if rule.origin.span not in gone])
    in_place: list[list[str]] = []
    appended: list[list[str]] = []
    target, is_named = _main_file(configuration)
    has_place = len(remove) == len(tables) == 1 and tables[0].node.span.text.startswith("[[")
    unwritten = []
    for spec in dict.fromkeys(add):
        fields = fields_of(spec, workspace.places)
        if fields and has_place and spec.decision is remove[0].decision:
            in_place.append([*lines_of(fields), *_inherited(tables[0], priorities)])
        elif fields and target:
            appended.append([*lines_of(fields), f"priority = {priorities[spec.decision]}"])
        else:
            unwritten.append(spec)
    edits = [edit for table in tables for edit in _without(table, gone, in_place)]
    if target and appended:
        end = len(target.text)
        gap = "" if not target.text else "\n" if target.text.endswith("\n") else "\n\n"
        text = f"{gap}{_tables(appended)}\n".replace("\n", target.newline)
        edits.append(Edit(target.span(end, end), text))
    removed = {rule.origin.span for table in tables for rule in table.rules}
    to_name = [target.path] if target and appended and not is_named else []
    edits += _settings_edits(configuration, remove, to_name, removed)
    unremoved = tuple(origin for origin in remove if origin.span not in removed)
    return Rewrite(tuple(edits), tuple(unwritten), unremoved)


def _main_file(configuration: Configuration) -> tuple[Source | None, bool]:
    """The file for new rules, and whether the engine loads it already."""
    for file in configuration.loaded:
        takes_tables = file.root and not re.search(r"(?m)^\s*rule\s*=", file.source.text)
        if takes_tables and file.source.path[0] not in "/~":
            return file.source, True
    path, number = NEW_FILE, 1
    while configuration.workspace.exists(path):
        number += 1
        path = NEW_FILE.replace(".toml", f"-{number}.toml")
    absolute = configuration.workspace.places.absolute
    if absolute(PROJECT_POLICIES) in map(absolute, configuration.places):
        return Source(path, ""), True
    return (Source(path, "") if configuration.naming([path]) else None), False


def _priorities(rules: Sequence[EngineRule]) -> dict[Decision, int]:
    """A new allow yields to every written guard, and a new guard beats every allow."""
    own = [rule for rule in rules if int(rule.rank) == USER_TIER]
    guards = [rule for rule in own if rule.decision is not Decision.ALLOW]
    # The denial that a list in the settings implies is what a new allow is an exception to.
    implied = [rule.priority + 1 for rule in guards if rule.origin.role is Role.SETTING]
    # So is a prompt for every command at the lowest priority.
    own_guards = (r for r in guards if (r.decision, r.priority, r.origin.text) != ("ask", 0, ".*"))
    written = [rule.priority - 1 for rule in own_guards if rule.origin.role is Role.RULE]
    allow = max(min([max([_USUAL_ALLOW, *implied]), *written]), 0)
    above = max([allow, *(rule.priority for rule in own if rule.decision is Decision.ALLOW)]) + 1
    denies = [r.priority - 1 for r in guards if r.decision is Decision.DENY and r.priority > above]
    ask = min(max(above, min([_USUAL_ASK, *denies])), HIGHEST_PRIORITY)
    ask += ask == SAVED_PRIORITY
    return {Decision.ALLOW: allow, Decision.ASK: ask, Decision.DENY: HIGHEST_PRIORITY}


def _inherited(table: RuleTable, priorities: dict[Decision, int]) -> list[str]:
    priority = int(table.node.value["priority"].value)
    if table.decision is not Decision.ALLOW:
        priority = max(priority, priorities[table.decision])
    kept = (member for key in _CONDITIONS if (member := table.node.get(key)))
    return [f"priority = {priority}", *(m.member_span.text.replace("\r", "") for m in kept)]


def _tables(rules: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(["[[rule]]", *lines]) for lines in rules)


def _without(table: RuleTable, gone: set[Span | None], new: list[list[str]]) -> Iterator[Edit]:
    span = table.node.span
    source, text = span.source, span.source.text
    written = _tables(new).replace("\n", source.newline)
    if any(rule.origin.span not in gone for rule in table.rules):
        for member in table.node.children():
            yield from _without_items(member, gone)
        if written:
            end = span.end + len(re.split(r"[\r\n]", text[span.end :], maxsplit=1)[0])
            yield Edit(source.span(end, end), source.newline * 2 + written)
    elif written:
        yield Edit(span, written)
    else:
        rest = re.match(r"[ \t]*,?[ \t]*(?:#[^\r\n]*)?(?:[ \t]*\r?\n)*", text[span.end :])
        yield Edit(span._replace(end=span.end + (rest.end() if rest else 0)), "")


def _without_items(member: Node, gone: set[Span | None]) -> Iterator[Edit]:
    items, text = list(member.children()), member.span.source.text
    last_kept = max((item.span.end for item in items if item.span not in gone), default=0)
    done = 0
    for item in (item for item in items if item.span in gone):
        start, end = item.span[1:]
        before, after = text[:start].rstrip(" \t"), re.match(r"[ \t]*,?[ \t]*(\r?\n)?", text[end:])
        assert after
        if before.endswith("\n") and after[1]:
            start, end = len(before), end + after.end()
        elif start < last_kept or not before.endswith(","):
            end += len(after[0].rstrip("\r\n"))
        else:
            start = len(before) - 1
        yield Edit(item.span._replace(start=max(start, done), end=end), "")
        done = end


def _settings_edits(
    configuration: Configuration,
    remove: Sequence[Origin],
    to_name: list[str],
    removed: set[Span | None],
) -> Iterator[Edit]:
    """Adds the spans that it takes out to `removed`."""
    additions = configuration.additions(to_name) if to_name else []
    for root, _ in configuration.settings.layers:
        source = root.span.source
        spans = [own.span for own in remove if own.span and own.span.source == source]
        removed.update(spans)
        own, additions = (additions, []) if source.path == PROJECT_SETTINGS else ([], additions)
        yield from edit_json(source, root, remove=filter(None, map(root.find, spans)), add=own)
    yield from edit_json(Source(PROJECT_SETTINGS, ""), None, add=additions)
