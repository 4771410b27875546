"""The names in OpenCode's files."""

TOOLS = {
    "*": "Every tool. Write it first: the last match wins",
    "bash": "Shell commands, each matched as it is spelt",
    "read": "Reading a file, by its path relative to the project",
    "edit": "Writing, editing or patching a file, by its path relative to the project",
    "external_directory": "Touching a folder outside the project, by its absolute path and /*",
    "webfetch": "Fetching any URL; takes no patterns",
    "websearch": "Searching the web; takes no patterns",
    "grep": "Searching file contents, by the regular expression",
    "glob": "Finding files, by the glob",
    "list": "Listing a folder",
    "lsp": "Querying a language server",
    "task": "Starting a sub-agent, by its name",
    "skill": "Loading a skill, by its name",
    "todowrite": "Keeping the to-do list; takes no patterns",
    "question": "Asking the user a question; takes no patterns",
    "doom_loop": "Repeating one call a third time; takes no patterns",
    "plan_enter": "Switching to the plan agent",
    "plan_exit": "Leaving the plan agent",
}

KEYS = {
    "permission": "A decision, or a decision or patterns for each tool. The last match wins",
    "agent": "Settings for each agent; its `permission` comes after the top-level one",
    "default_agent": "The primary agent that a session starts with",
    "tools": "Older switches: true allows a tool and false denies it, below `permission`",
    "agent.*.permission": "This agent's rules, which beat the top-level ones",
    "agent.*.tools": "Older switches for this agent, below its `permission`",
    **{f"permission.{name}": text for name, text in TOOLS.items() if name != "*"},
    **{f"agent.*.permission.{name}": text for name, text in TOOLS.items() if name != "*"},
}
