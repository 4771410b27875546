"""The names in Cursor's files."""

TOOLS = {
    "Shell": "Commands, by their first word, or as command:arguments with wildcards",
    "Read": "Reading files, by a glob relative to the project, or an absolute one",
    "Write": "Writing files, by a glob relative to the project, or an absolute one",
    "WebFetch": "Fetching from a domain: example.com, *.example.com or *",
    "Mcp": "MCP tools, as server:tool with wildcards",
}

KEYS = {
    "permissions": "The CLI's rules; the only setting read from a project's cli.json",
    "permissions.allow": "What the CLI does with no prompt",
    "permissions.deny": "What the CLI refuses; beats every allow",
    "terminalAllowlist": "Command prefixes that the editor runs with no prompt",
    "mcpAllowlist": "MCP tools, as server:tool, that the editor calls with no prompt",
    "autoRun": "Prose that steers the editor's Auto-review classifier; not enforced",
}
