"""Gemini CLI's built-in tools, and how it names those of MCP servers."""

import re
from typing import NamedTuple

SHELL = "run_shell_command"
READ = "read_file"
WRITE = "write_file"
EDIT = "replace"
SEARCH = "grep_search"
FETCH = "web_fetch"
DELEGATE = "invoke_agent"


class Tool(NamedTuple):
    """`class_name` is an older name that only `tools.exclude` still honours in full.

    The first of the `parameters` is the one that an action gives. None: they are not listed here.
    """

    summary: str
    class_name: str = ""
    parameters: str = ""


_TRACKER = ("create_task", "update_task", "get_task", "list_tasks", "add_dependency", "visualize")
TRACKER_TOOLS = tuple(f"tracker_{name}" for name in _TRACKER)

TOOLS = {
    SHELL: Tool(
        "Runs a shell command",
        "ShellTool",
        "command description dir_path is_background delay_ms additional_permissions",
    ),
    READ: Tool("Reads a file", "ReadFileTool", "file_path start_line end_line"),
    WRITE: Tool("Creates or overwrites a file", "WriteFileTool", "file_path content"),
    EDIT: Tool(
        "Edits part of a file",
        "EditTool",
        "file_path instruction old_string new_string allow_multiple",
    ),
    SEARCH: Tool("Searches the contents of files", "RipGrepTool"),
    FETCH: Tool("Fetches the URLs in a prompt", "WebFetchTool", "prompt url"),
    DELEGATE: Tool("Hands a task to a sub-agent", "AgentTool"),
    "glob": Tool("Finds files by name", "GlobTool"),
    "list_directory": Tool("Lists a folder", "LSTool"),
    "read_many_files": Tool("Reads the files that a prompt names with @", "ReadManyFilesTool"),
    "google_web_search": Tool("Searches the web", "WebSearchTool"),
    "activate_skill": Tool("Loads a skill", "ActivateSkillTool"),
    "ask_user": Tool("Asks the user a question", "AskUserTool"),
    "write_todos": Tool("Keeps a to-do list", "WriteTodosTool"),
    "enter_plan_mode": Tool("Switches to plan mode", "EnterPlanModeTool"),
    "exit_plan_mode": Tool("Leaves plan mode", "ExitPlanModeTool"),
    "get_internal_docs": Tool("Reads Gemini CLI's own manual"),
    "update_topic": Tool("Names the current topic"),
    "complete_task": Tool("Ends a sub-agent's task"),
    "list_mcp_resources": Tool("Lists the resources of MCP servers"),
    "read_mcp_resource": Tool("Reads a resource of an MCP server"),
    "list_background_processes": Tool("Lists the commands that run in the background"),
    "read_background_output": Tool("Reads the output of a background command"),
    **dict.fromkeys(TRACKER_TOOLS, Tool("Works on the task tracker")),
}
ALIASES = {"search_file_content": SEARCH}
SUB_AGENTS = ("codebase_investigator", "cli_help", "generalist", "browser_agent")

_LONGEST_NAME = 63


def mcp_call_name(server: str, tool: str) -> str:
    """The name under which the model sees a server's tool."""
    name = re.sub(r"[^\w.:-]", "_", "mcp_" + f"{server}_{tool}".removeprefix("mcp_"), flags=re.A)
    return name if len(name) <= _LONGEST_NAME else f"{name[:30]}...{name[-30:]}"
