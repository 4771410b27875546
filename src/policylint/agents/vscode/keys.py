"""The settings that bear on approvals."""

TERMINAL = "chat.tools.terminal.autoApprove"
OLD_TERMINAL = "chat.agent.terminal.autoApprove"
EDITS = "chat.tools.edits.autoApprove"
URLS = "chat.tools.urls.autoApprove"
GLOBAL = "chat.tools.global.autoApprove"
LEVEL = "chat.permissions.default"
ENABLED = "chat.tools.terminal.enableAutoApprove"
NO_DEFAULTS = "chat.tools.terminal.ignoreDefaultAutoApproveRules"
SCRIPTS = "chat.tools.terminal.autoApproveWorkspaceNpmScripts"
FILE_WRITES = "chat.tools.terminal.blockDetectedFileWrites"
ELIGIBLE = "chat.tools.eligibleForAutoApproval"

DESCRIPTIONS = {
    TERMINAL: "Maps a command's start, or a /regex/, to true (run), false (ask) or null (unset)",
    f"{TERMINAL}.*.approve": "true runs the command, and false asks",
    f"{TERMINAL}.*.matchCommandLine": "Match the whole line, not each command in it",
    EDITS: "Maps a glob to true (edit) or false (ask); the last match wins",
    URLS: "Maps a URL pattern to true (fetch) or false (ask); the first match wins",
    f"{URLS}.*.approveRequest": "Fetch with no prompt",
    f"{URLS}.*.approveResponse": "Pass the response to the model with no review",
    GLOBAL: "Approves every tool call; read from the user's settings only",
    LEVEL: "How new chats start: default, or autoApprove or autopilot, which never ask",
    ENABLED: "false makes every command ask",
    NO_DEFAULTS: "Drops the default command rules, the guards among them",
    SCRIPTS: "Runs the scripts of package.json with no prompt",
    FILE_WRITES: "Which redirections ask: never, outsideWorkspace or all",
    ELIGIBLE: "Maps a tool, such as runInTerminal or fetch, to false to make it always ask",
}
READ = (OLD_TERMINAL, *(key for key in DESCRIPTIONS if "*" not in key))

# What older versions read, by the setting that does its job today.
RETIRED = {
    "chat.tools.autoApprove": GLOBAL,
    **{
        f"{owner}chat.agent.terminal.{name}": TERMINAL
        for owner in ("", "github.copilot.")
        for name in ("allowList", "denyList")
    },
}
