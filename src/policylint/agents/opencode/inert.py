"""Recognises rules that load but cannot match what they name."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from policylint.agents.habits import NEED_ARGUMENTS, command_habit
from policylint.agents.opencode.builtin import EXTERNAL
from policylint.agents.opencode.config import Permission
from policylint.agents.opencode.dialect import MOVES
from policylint.agents.opencode.matching import has_wildcard, language
from policylint.agents.opencode.tables import tool_name
from policylint.agents.opencode.vocabulary import TOOLS
from policylint.model.action import Action, Decision, Kind
from policylint.model.suggest import closest
from policylint.syntax.shell import DECLARING_WORDS
from policylint.syntax.windows_paths import is_windows_rooted
from policylint.workspace import Workspace

_OTHER_NAMES = {
    **dict.fromkeys(("write", "patch", "applypatch", "multiedit", "writefile", "editfile"), "edit"),
    **dict.fromkeys(("shell", "terminal", "runshellcommand"), "bash"),
    **dict.fromkeys(("readfile", "view"), "read"),
    "fetch": "webfetch",
}
_RETIRED = ("todoread", "codesearch", "batch")
_SAMPLES = {"bash": "make", "read": "a.txt", "edit": "a.txt", "webfetch": "https://example.com/"}
_KINDS = {"bash": Kind.SHELL, "read": Kind.READ, "edit": Kind.WRITE, "webfetch": Kind.FETCH}
# `git push:*` can only be meant as a prefix, while `npm run test:*` may well name scripts.
_SURELY_A_PREFIX = (
    r"[\w.-]+|.* --?[a-zA-Z][\w-]*|(?:git|go|cargo|uv|pip3?|kubectl|terraform|npx) [a-z-]+"
    r"|gh [a-z]+(?: [a-z-]+)?|docker (?:compose )?[a-z]+|(?:npm|pnpm|yarn|bun) (?:run|add|exec)"
    r"|npm [a-z]+"
)
_MAY_END_IN_COLON = (
    r"(?:(?:npm|pnpm|yarn|bun|mise) run|pnpm|yarn|(?:.* )?(?:rake|rails|task|just|artisan))"
    r" [\w:-]+|.*(?:localhost|//\S*|\d| )"
)

_TYPICAL = {
    "kubectl": "delete namespace production",
    "kubectl delete": "namespace production",
    "terraform": "destroy",
    "git push": "origin main",
    "git commit": "-m wip",
    "rm": "-rf src",
    "rm -rf": "src",
}


class Diagnosis(NamedTuple):
    """`meant` is an action that the rule names. `rename` is the key or pattern to write instead.

    `matches` is set if the rule still matches something, though nothing that was meant.
    """

    cause: str
    help: str
    meant: Action | None = None
    rename: str | None = None
    matches: bool = False


def diagnose_key(entry: Permission, servers: Collection[str]) -> Diagnosis | None:
    """Any other name may be that of a plugin's tool, or of an MCP server in the user's own file."""
    key = entry.key
    if key in TOOLS or key in _RETIRED:
        return None
    if call := re.fullmatch(r"(\w+)\((.*)\)", key):
        tool = _builtin_tool(call[1]) or "bash"
        pattern = re.sub(r":\*$", " *", call[2])
        help = f'write "{tool}": {{"{pattern}": "{entry.decision}"}}'
        return Diagnosis("OpenCode has no `Tool(pattern)` syntax", help, _sample(tool, pattern))
    if " " in key:
        help = 'move it into "bash": { … }'
        return Diagnosis("keys of `permission` name tools", help, _sample("bash", key))
    if any(key.startswith(f"{tool_name(server)}_") for server in servers):
        return _diagnose_mcp(entry, key)
    if key == "mcp":
        help = 'write "SERVER_*" for each server, or "*_*" for all'
        return Diagnosis("there is no `mcp` key", help, Action(Kind.MCP, "server/tool"))
    if key.startswith("mcp__") or tool_name(key) != key or key in map(tool_name, servers):
        server, _, tool = re.sub(r"__|[:/]", "/", key.removeprefix("mcp__"), count=1).partition("/")
        return _diagnose_mcp(
            entry, "*_*" if server == "*" else tool_name(f"{server}_{tool or '*'}")
        )
    if not has_wildcard(key) and (known := _builtin_tool(key)):
        help = f'write "{known}"' + ", which covers every change to a file" * (known == "edit")
        meant = _sample(known, entry.pattern)
        return Diagnosis(f"OpenCode has no permission `{key}`", help, meant, known)
    return None


def _diagnose_mcp(entry: Permission, name: str) -> Diagnosis | None:
    meant = Action(Kind.MCP, _filled(name).replace("_", "/", 1))
    if name != entry.key:
        return Diagnosis("MCP tools are named `server_tool`", f'write "{name}"', meant, name)
    if not language(entry.pattern).matches("*"):
        help = "put the tool's name in the key, and give that key a decision"
        return Diagnosis("an MCP tool is matched by its name alone", help)
    return None


def _builtin_tool(name: str) -> str | None:
    return _OTHER_NAMES.get(name.lower().replace("_", "")) or closest(name, TOOLS, cutoff=0.85)


def diagnose_pattern(
    entry: Permission, siblings: Sequence[Permission], workspace: Workspace
) -> Diagnosis | None:
    if entry.variable or entry.pattern == "*" or is_on_a_drive(entry):
        return None
    if entry.key == "bash":
        return _diagnose_command(entry, siblings)
    if entry.key in ("read", "edit"):
        return _diagnose_path(entry, workspace)
    return _diagnose_folder(entry, workspace) if entry.key == EXTERNAL else None


def is_on_a_drive(entry: Permission) -> bool:
    """Or on a network share. OpenCode expands no `%VARIABLE%`, and reads `\\` as `/` everywhere."""
    return is_windows_rooted(entry.origin.text) and not entry.origin.text.startswith("%")


def is_surely_a_prefix(entry: Permission) -> bool:
    is_suffixed = entry.key == "bash" and entry.pattern.endswith(":*")
    return is_suffixed and bool(re.fullmatch(_SURELY_A_PREFIX, entry.pattern[:-2]))


def _lacks_arguments(text: str, siblings: Sequence[Permission]) -> bool:
    is_bare = text in NEED_ARGUMENTS.split() or text in _TYPICAL
    return is_bare and not any(own.pattern in (f"{text} *", f"{text}*") for own in siblings)


def _diagnose_command(entry: Permission, siblings: Sequence[Permission]) -> Diagnosis | None:
    text = entry.origin.text

    def instead(cause: str, pattern: str) -> Diagnosis:
        return Diagnosis(cause, f'write "{pattern}"', _sample("bash", pattern), pattern, True)

    if call := re.fullmatch(r"(?:Bash|Shell)\((.+?)(:\*)?\)", text):
        return instead("OpenCode has no `Tool(pattern)` syntax", call[1] + " *" * bool(call[2]))
    if text.endswith(":*") and (
        is_surely_a_prefix(entry)
        or (
            any(map(is_surely_a_prefix, siblings))
            and not re.fullmatch(_MAY_END_IN_COLON, text[:-2])
        )
    ):
        return instead(
            "`:*` is Claude Code's syntax, and here needs a real colon", f"{text[:-2]} *"
        )
    if text.startswith("^"):
        return instead("a pattern is no regular expression", text.strip("^$").replace(".*", "*"))
    if entry.decision is not Decision.ALLOW and (habit := command_habit(text)):
        return Diagnosis(*habit, matches=True)
    if entry.decision is not Decision.ALLOW and _lacks_arguments(text, siblings):
        cause = "with no wildcard, it matches only the command without arguments"
        meant = Action(Kind.SHELL, f"{text} {_TYPICAL.get(text, 'example')}")
        return Diagnosis(cause, f'write "{text} *"', meant, f"{text} *", True)
    if text.startswith(("~/", "$HOME/")):
        cause = "home is expanded in the pattern, but not in the command"
        help = f'write "*/{text.partition("/")[2]}"'
        return Diagnosis(cause, help, _sample("bash", text), matches=True)
    if re.search(r"\||&&|;", text) and not re.search(r"""["'`\\]|\$\(|<<""", text):
        cause = "each command of a line is matched on its own, without `|`, `&&` or `;`"
        help = "write a rule for each command"
        return Diagnosis(cause, help, _sample("bash", text), matches=True)
    if (program := text.partition(" ")[0]) in (*MOVES, *DECLARING_WORDS):
        help = f"use `{EXTERNAL}` for folders" if program in MOVES else "remove the rule"
        return Diagnosis(f"`{program}` is never matched against rules", help, _sample("bash", text))
    return None


def _diagnose_path(entry: Permission, workspace: Workspace) -> Diagnosis | None:
    text, places = entry.pattern, workspace.places

    def instead(cause: str, pattern: str, *, matches: bool = False) -> Diagnosis:
        return Diagnosis(cause, f'write "{pattern}"', _sample(entry.key, pattern), pattern, matches)

    cause = "paths are matched relative to the project"
    if text.startswith("./"):
        # `**/x` would still miss the `x` in the project's root.
        anywhere = text.startswith("./**/") and entry.decision is not Decision.ALLOW
        return instead(
            f"{cause}, with no `./`", "*" + text[5:].lstrip("*") if anywhere else text[2:]
        )
    if text.startswith("/"):
        spelt = places.spell(text)
        if not spelt.startswith(("/", "~")):
            return instead(cause, spelt)
        if workspace.exists(top := text.split("/")[1] or "/") and top not in ("/", "tmp", "etc"):
            return instead(cause, text[1:])
        help = f'write "../*{spelt.lstrip("~/*")}", or use `{EXTERNAL}` for a whole folder'
        return Diagnosis(cause, help, _sample(entry.key, spelt))
    if text.endswith("/") or (text and not has_wildcard(text) and workspace.entries(text)):
        cause = "a folder's name does not match the files in it"
        return instead(cause, text.rstrip("/") + "/*", matches=not text.endswith("/"))
    if braces := re.search(r"\{([^{},]*),[^{}]*\}", text):
        meant = _sample(entry.key, text.replace(braces[0], braces[1]))
        return Diagnosis("braces are taken literally", "write a rule for each alternative", meant)
    if text.startswith("!"):
        return Diagnosis("`!` is taken literally", "write the exception as a later rule")
    return None


def _diagnose_folder(entry: Permission, workspace: Workspace) -> Diagnosis | None:
    text, places = entry.pattern, workspace.places
    if not text.startswith(("/", "*", "?")):
        path = places.spell(places.absolute(text))
        is_outside = path.startswith(("/", "~"))
        help = "start it with `~/` or `/`" if is_outside else "use `read` and `edit` in the project"
        meant = _sample("read", path if path.endswith("*") else f"{path}/*") if is_outside else None
        return Diagnosis(f"`{EXTERNAL}` is matched against absolute paths", help, meant)
    if text.endswith(("*", "?")):
        return None
    cause = f"`{EXTERNAL}` is matched against a file's folder, followed by `/*`"
    written = entry.origin.text.rstrip("/")
    if re.search(r"[^/]\.\w+$", written):
        help = "name the folder, and use `read` and `edit` for files"
        return Diagnosis(cause, help, _sample("read", places.spell(re.sub(r"^\*+", "/tmp", text))))
    meant = _sample("read", places.spell(re.sub(r"^\*+", "/tmp", text).rstrip("/") + "/*"))
    return Diagnosis(cause, f'write "{written}/*"', meant, f"{written}/*")


def _sample(tool: str, pattern: str) -> Action | None:
    if tool not in _KINDS:
        return Action(Kind.TOOL, tool) if pattern == "*" else None
    if tool == "bash":
        pattern = pattern.removesuffix(" *")
    return Action(_KINDS[tool], _filled(pattern) if pattern.strip("*") else _SAMPLES[tool])


def _filled(pattern: str) -> str:
    """Something that the pattern names. A wildcard that only extends a word is left empty."""
    text = pattern.replace("**/", "src/").replace("?", "x").replace(".env.*", ".env.local")
    return re.sub(r"\*+", "example", re.sub(r"(?<=[A-Za-z])\*+|\*+(?=[A-Za-z])", "", text))
