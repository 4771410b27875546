"""Explains why a tool's name, or a command prefix, does not match what it looks as if it does."""

import re
from collections.abc import Collection
from typing import NamedTuple

from policylint.agents.gemini import tools
from policylint.agents.habits import command_habit
from policylint.model.suggest import closest

# What other agents, and Gemini CLI's own screen, call its tools.
_ALSO_KNOWN_AS = {
    tools.SHELL: "bash shell runcommand runshell terminal runinterminal executecommand",
    tools.READ: "read viewfile",
    tools.WRITE: "write writetofile createfile",
    tools.EDIT: "edit editfile replacefilecontent",
    tools.SEARCH: "grep greptool searchtext",
    tools.FETCH: "fetch readurlcontent",
    "google_web_search": "websearch googlesearch searchweb",
    "list_directory": "ls listdir readfolder",
    "glob": "findfiles",
}
_RETIRED = ("save_memory",)


class Misreading(NamedTuple):
    """`meant` is the text to write instead. Unless it is `certain`, the text may be as intended.

    A `partial` misreading still matches some of what was meant.
    """

    cause: str
    meant: str | None = None
    help: str | None = None
    certain: bool = True
    partial: bool = False

    @property
    def advice(self) -> str | None:
        return self.help or (self.meant and f"write `{self.meant}`")


def misread_tool(name: str, agents: Collection[str] = ()) -> Misreading | None:
    known = (*tools.TOOLS, *tools.ALIASES, *tools.SUB_AGENTS, *_RETIRED, *agents, "*")
    if name in known or re.fullmatch(r"discovered_tool_[^*]+|mcp_\*", name):
        return None
    if parts := re.fullmatch(r"(?:mcp__)?([^_].*?)__(.+)", name):
        return Misreading(
            "`__` does not separate a server and a tool", f"mcp_{parts[1]}_{parts[2]}"
        )
    if re.fullmatch(r"mcp_[^_*][^*(]*_(?:[^*(]+|\*)", name):
        return None
    if parts := re.fullmatch(r"mcp_+([^_*(]+)\*?", name):
        return Misreading("it names a server, but none of its tools", f"mcp_{parts[1]}_*")
    if "(" in name:
        advice = "name the tool alone, and give a command in a policy file's `commandPrefix`"
        return Misreading("parentheses are taken as part of the tool's name", help=advice)
    if "," in name or "|" in name:
        return Misreading("it is taken as one name", help="give the tools as a list")
    if "*" in name:
        advice = "list the tools by name"
        return Misreading("the only wildcards are `*`, `mcp_*` and `mcp_SERVER_*`", help=advice)
    key = re.sub(r"[_ -]", "", name.lower())
    others = {other: tool for tool, own in _ALSO_KNOWN_AS.items() for other in own.split()}
    others |= {tool.class_name.lower(): own for own, tool in tools.TOOLS.items() if tool.class_name}
    if meant := others.get(key) or closest(name, tools.TOOLS, 0.82):
        return Misreading(f"Gemini CLI has no tool `{name}`", meant)
    advice = "an MCP server's tool needs `mcpName`, or its full name `mcp_SERVER_TOOL`"
    cause = f"`{name}` is neither a built-in tool nor a known sub-agent"
    return Misreading(cause, help=advice, certain=False)


def misread_prefix(prefix: str, is_guard: bool) -> Misreading | None:
    if not prefix.strip():
        return Misreading("the prefix is empty", help="name the command's first words")
    if prefix != prefix.strip():
        return Misreading("the space at the prefix's edge is part of it", prefix.strip())
    if foreign := re.fullmatch(r"(?:Bash|Shell|run_shell_command)\((.+?)(?:[ :]?\*)?\)", prefix):
        return Misreading("a prefix is the command's first words alone", foreign[1])
    if is_guard and (habit := command_habit(prefix)):
        return Misreading(habit.cause, help=habit.help)
    if is_guard and re.fullmatch(r"[\w -]*\w(?:\|\w[\w -]*)+", prefix):
        help = "give the alternatives as a list, or use `commandRegex`"
        return Misreading("`|` in a prefix stands for itself", help=help, certain=False)
    bare = re.sub(r"^\^|(?:[ :]?\.?\*|\$|\\b)$", "", prefix)
    if "*" in prefix.removesuffix("/*") or prefix.startswith("^"):
        meant = bare if bare and "*" not in bare else None
        advice = None if meant else "use `commandRegex` for a wildcard"
        literal = "*" if "*" in prefix else "^"
        # `rm -rf *` may be aimed at that very command.
        certain = not re.fullmatch(r"(?:sudo )?(?:rm|chmod|chown) -.* \*", prefix)
        return Misreading(f"`{literal}` in a prefix stands for itself", meant, advice, certain)
    return None
