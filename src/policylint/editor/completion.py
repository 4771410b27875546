"""What may be typed at the cursor: tool names and keys, and in `policylint.yaml` its language."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from policylint.agents.base import Agent
from policylint.editor.config_words import config_keys, config_values
from policylint.editor.cursor import Caret, cursor_at
from policylint.editor.projects import is_config
from policylint.editor.text import plain_style
from policylint.model.source import Edit, Span
from policylint.project import Project
from policylint.report.style import Style

# Keys whose strings start with a tool's name.
_TAKES_TOOLS = re.compile(
    r"permissions\.(allow|ask|deny)|(dis)?allowed-?[tT]ools|rule\.toolName"
    r"|tools\.(allowed|core|exclude|confirmationRequired)"
)
# Front matter lists several rules in one string.
_AT_A_NAME = re.compile(r"(?:\w++(?:\([^)]*\))?[, ]+)*[\w.-]*")
# VS Code's settings are one flat object, with dots in its keys.
_FLAT_KEYS = "vscode"


class Offer(NamedTuple):
    name: str
    description: str
    is_key: bool
    edit: Edit


def complete(project: Project, at: Span) -> list[Offer]:
    cursor = cursor_at(at.source, at.start)
    if cursor is None:
        return []
    if is_config(at.source.path):
        keys, values = config_keys(cursor), config_values(project, cursor)
        return [*_offers(at, cursor, keys, values, plain_style(project))]
    agent = _reader_of(project, at.source.path)
    if agent is None or not _AT_A_NAME.fullmatch(cursor.typed):
        return []
    vocabulary = agent.vocabulary()
    # In Starlark, what stands for a tool is the function that a statement calls.
    if at.source.path.endswith(".rules") and not cursor.keys:
        return [*_offers(at, cursor, {}, vocabulary.tools, Style())]
    keys = _keys_in(vocabulary.keys, cursor, agent.name == _FLAT_KEYS) if cursor.is_key else {}
    tools = vocabulary.tools if _TAKES_TOOLS.fullmatch(".".join(cursor.keys)) else {}
    return [*_offers(at, cursor, keys, tools, Style())]


def _reader_of(project: Project, path: str) -> Agent | None:
    for agent in project.agents:
        if any(path in project.workspace.find(g) for g in agent.project_files + agent.user_files):
            return agent
    return None


def _keys_in(paths: Mapping[str, str], cursor: Caret, is_flat: bool) -> dict[str, str]:
    """Of keys given as dotted paths, those that belong in the cursor's mapping."""
    around = "".join(rf"(?:{re.escape(key)}|\*)\." for key in cursor.keys)
    child = re.compile(around + (r"([^*]+)" if is_flat else r"([^*.]+)"))
    return {found[1]: about for path, about in paths.items() if (found := child.fullmatch(path))}


def _offers(
    at: Span, cursor: Caret, keys: Mapping[str, str], values: Mapping[str, str], plain: Style
) -> Iterator[Offer]:
    suffix = at.source.path.rpartition(".")[2]
    word = re.split(r"[^\w.-]", cursor.typed)[-1]
    replaced = at.source.span(at.start - len(word), at.start)
    for is_key, names in ((True, keys), (False, values)):
        is_string = suffix in ("json", "jsonc") or (suffix == "toml" and not is_key)
        for name, about in names.items():
            text = f'"{name}"' if is_string and not cursor.is_quoted else name
            yield Offer(plain(name), plain(about), is_key, Edit(replaced, text))
