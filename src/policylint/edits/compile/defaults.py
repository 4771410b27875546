"""For each agent, the switches that turn off what it allows of itself."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain

from policylint.agents import gemini, opencode, vscode
from policylint.agents.codex.locations import MAIN_RULES
from policylint.agents.gemini.spelling import fields_of
from policylint.agents.gemini.tools import EDIT, READ, WRITE
from policylint.agents.vscode import keys
from policylint.agents.vscode.defaults import URLS as DEFAULT_URLS
from policylint.edits.compile.excess import ExtraAction
from policylint.edits.compile.guards import names_in
from policylint.edits.compile.result import Cause
from policylint.edits.compile.switches import GeminiPrompt, JsonMember, Statement, Switch, TomlKey
from policylint.model import command
from policylint.model.action import Decision, Kind
from policylint.model.glob import RuleSpec, pieces
from policylint.syntax.regex import escape_regex
from policylint.syntax.toml import toml_string


def switches_for(excess: ExtraAction) -> Iterator[Switch]:
    """Those that may end the excess, the mildest first. The caller finds out which does."""
    find = _BY_AGENT.get(excess.allow.policy.agent)
    return find(excess) if find else iter(())


def _codex(excess: ExtraAction) -> Iterator[Switch]:
    rule = excess.allow.rule
    if rule.kind is Kind.WRITE:
        yield TomlKey(".codex/config.toml", "sandbox_mode", "read-only", ("default_permissions",))
    elif rule.kind is Kind.TOOL:
        yield TomlKey(".codex/config.toml", "web_search", "disabled")
    elif excess.cause in (Cause.PROGRAM_PATH, Cause.SPELLING) and rule.kind is Kind.SHELL:
        # Otherwise an allow of `npm` also runs `./npm` outside the sandbox.
        for glob in rule.globs[:1]:
            name = toml_string(command.split(glob.text)[0])
            if "/" not in name:
                yield Statement(MAIN_RULES, f"host_executable(name = {name}, paths = [])")


def _opencode(excess: ExtraAction) -> Iterator[Switch]:
    paths = {
        Kind.SHELL: ("bash", "*"),
        Kind.READ: ("read", "*"),
        Kind.WRITE: ("edit", "*"),
        Kind.FETCH: ("webfetch",),
        Kind.MCP: ("*_*",),
    }
    rule = excess.allow.rule
    # Where the source allows most of a kind, guards keep more than a prompt for everything does.
    if rule.kind in paths and not excess.allow.is_written and not excess.is_exception:
        path = ("permission", *paths[rule.kind])
        leads = rule.kind is not Kind.FETCH
        yield JsonMember(opencode.PROJECT_CONFIGS, path, '"ask"', leads)


def _vscode(excess: ExtraAction) -> Iterator[Switch]:
    def setting(value: object, *path: str) -> JsonMember:
        return JsonMember((vscode.PROJECT_SETTINGS,), path, json.dumps(value), leads=len(path) > 1)

    kind = excess.allow.rule.kind
    if kind is Kind.WRITE and not excess.allow.is_written and not excess.is_exception:
        yield setting(False, keys.EDITS, "**/*")
    elif kind is Kind.FETCH and not excess.allow.is_written:
        yield from (setting(False, keys.URLS, url) for url in DEFAULT_URLS)
    elif kind is Kind.SHELL and not excess.allow.is_written:
        yield setting(True, keys.NO_DEFAULTS)
        yield setting(False, keys.SCRIPTS)
    elif _is_compound(excess):
        yield setting("all", keys.FILE_WRITES)
        line = {"approve": False, "matchCommandLine": True}
        yield setting(line, keys.TERMINAL, f"/<|^\\(|{_BACKGROUND}/")._replace(leads=False)
    elif not excess.is_plain and kind is Kind.SHELL:
        regexes = [rf"^!|\\|[\t\n]|{_UNUSUAL}", *(f"^{r}" for r in _quoting(excess, "['\"]", " "))]
        for regex in regexes:
            yield setting(False, keys.TERMINAL, f"/{regex}/s")._replace(leads=False)


def _gemini(excess: ExtraAction) -> Iterator[Switch]:
    """Its regexes see the command as a JSON string, between NULs."""
    kind = excess.allow.rule.kind
    if kind.is_path and not excess.is_plain and not excess.allow.tool:
        yield from _gemini_paths(excess, READ if kind is Kind.READ else (WRITE, EDIT))
    if kind is not Kind.SHELL:
        return
    if not excess.allow.is_written:
        yield GeminiPrompt("Turns off the built-in list of safe commands.", ".*", 0)
    elif _is_compound(excess):
        regex = rf"(\(|[^\x00]*{_BACKGROUND})"
        yield GeminiPrompt("Sub-shells and background jobs prompt.", regex, _GUARD_PRIORITY)
    elif not excess.is_plain:
        regex = rf"[^\x00]*(\\[\\tn]|{_UNUSUAL})"
        yield GeminiPrompt("Variables and unusual shell syntax prompt.", regex, _GUARD_PRIORITY)
        for regex in _quoting(excess, r"['\\]", r" \x00"):
            yield GeminiPrompt("Quotes could hide a guarded command.", regex, _GUARD_PRIORITY)


def _gemini_paths(excess: ExtraAction, tools: str | tuple[str, ...]) -> Iterator[Switch]:
    key, places = '"file_path":"', excess.allow.policy.places
    odd = r'[^\x00]*(~[0-9]|\.[/"]|\.(' + _any_case("con|prn|aux|nul|com[1-9]|lpt[1-9]") + ')")'
    yield GeminiPrompt("Windows takes such a name for another.", key + odd, _GUARD_PRIORITY, tools)
    globs = excess.stopper.globs if excess.stopper else ()
    if excess.action and not globs:
        globs = tuple(chain(*names_in(excess, excess.action.value.lower())))
    for glob in globs:
        below = glob._replace(text=glob.text.removesuffix("/**"))
        fields = fields_of(RuleSpec(Decision.ASK, below), places) or {}
        if regex := str(fields.get("argsPattern", "")).removeprefix(key).removesuffix('"'):
            regex = f'{key}{_any_case(regex)}[/"]'
            yield GeminiPrompt("A guarded path, in any letter case.", regex, _GUARD_PRIORITY, tools)


def _is_compound(excess: ExtraAction) -> bool:
    line = excess.action.value if excess.action and excess.action.kind is Kind.SHELL else None
    return line is not None and not command.SIMPLE_COMMANDS.matches(command.encode(line))


def _any_case(regex: str) -> str:
    return re.sub(
        r"(?i)\\.|([a-z])", lambda m: f"[{m[1]}{m[1].swapcase()}]" if m[1] else m[0], regex
    )


def _quoting(excess: ExtraAction, quote: str, separators: str) -> Iterator[str]:
    """Regexes for a quote among the words that the source's guard looks at."""
    stems = [pieces(glob.text)[0].rpartition(" ")[0] for glob in excess.allow.rule.globs[:1]]
    for stem in (stem for stem in stems if not re.search(r'["\\]', stem)):
        lead, word = escape_regex(stem + " " * bool(stem)), f"[^{separators}]*"
        for glob in excess.stopper.globs if excess.stopper else ():
            guarded = glob.text.removesuffix("*").rstrip()
            if "*" not in guarded and stem:
                words = guarded.count(" ") - stem.count(" ")
                yield lead + f"({word} |)" * (words - 1) + word + quote
        yield f"{lead}[^\\x00]*{quote}"


_UNUSUAL = r"[$`{\xa0]|  | =|~\[|\/proc\/"
_BACKGROUND = "[^&>]&([^&>]|$)"
_GUARD_PRIORITY = 500
_BY_AGENT = {
    "codex": _codex,
    gemini.AGENT.name: _gemini,
    opencode.AGENT.name: _opencode,
    vscode.AGENT.name: _vscode,
}
