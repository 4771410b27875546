"""Claude Code's tools."""

# Tools that prompt unless a rule allows them, each with what it does.
PROMPTING = {
    "Bash": "Runs a shell command: Bash(git log *)",
    "Edit": "Changes a file. With a path, it stands for every tool that writes: Edit(/src/**)",
    "Write": "Creates or replaces a file. Takes no path: use Edit(path)",
    "NotebookEdit": "Changes a notebook's cell. Takes no path: use Edit(path)",
    "WebFetch": "Fetches a URL: WebFetch(domain:example.com)",
    "WebSearch": "Searches the web",
    "PowerShell": "Runs a PowerShell command: PowerShell(Get-ChildItem *)",
    "Monitor": "Runs a command in the background and reports its output; Bash rules apply",
    "Skill": "Runs a skill or command: Skill(deploy *)",
    "Artifact": "Publishes a page",
    "EnterWorktree": "Moves the session into a git worktree",
    "ExitPlanMode": "Presents a plan for approval",
    "ShareOnboardingGuide": "Uploads an onboarding guide",
    "Workflow": "Runs a script that directs sub-agents",
    "Cd": "Where the /cd command may move the session: Cd(~/code/**)",
}
SILENT = {
    "Read": "Reads a file. With a path, it stands for every tool that reads: Read(.env)",
    "Agent": "Starts a sub-agent: Agent(Explore)",
    "Glob": "Finds files by name. Takes no path: use Read(path)",
    "Grep": "Searches files. Takes no path: use Read(path)",
    "LSP": "Asks a language server",
    "AskUserQuestion": "Asks the user to choose",
    "CronCreate": "Schedules a prompt",
    "CronDelete": "Cancels a scheduled prompt",
    "CronList": "Lists scheduled prompts",
    "EndConversation": "Ends the session",
    "EnterPlanMode": "Switches to plan mode",
    "ExitWorktree": "Leaves a git worktree",
    "ListAgents": "Lists the agents that can be messaged",
    "ListMcpResourcesTool": "Lists an MCP server's resources",
    "ReadMcpResourceTool": "Reads an MCP server's resource",
    "PushNotification": "Sends the user a notification",
    "RemoteTrigger": "Manages routines in the cloud",
    "ReportFindings": "Reports a review's findings",
    "ScheduleWakeup": "Sets when a loop runs next",
    "SendMessage": "Sends another agent a message",
    "SendUserFile": "Sends the user a file",
    "TaskCreate": "Adds to the task list",
    "TaskGet": "Reads a task",
    "TaskList": "Lists tasks",
    "TaskOutput": "Reads a background task's output",
    "TaskStop": "Stops a background task",
    "TaskUpdate": "Changes a task",
    "TodoWrite": "Keeps the session's checklist",
    "ToolSearch": "Loads deferred tools",
    "WaitForMcpServers": "Waits for MCP servers to connect",
}
TOOLS = PROMPTING | SILENT

# Earlier names that still work.
ALIASES = {
    "Task": "Agent",
    "KillShell": "TaskStop",
    "KillBash": "TaskStop",
    "BashOutput": "TaskOutput",
    "BashOutputTool": "TaskOutput",
    "AgentOutputTool": "TaskOutput",
}
