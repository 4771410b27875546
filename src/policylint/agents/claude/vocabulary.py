"""What an editor may complete in a settings file."""

from policylint.agents.base import Vocabulary
from policylint.agents.claude.tools import TOOLS

VOCABULARY = Vocabulary(
    tools=TOOLS,
    keys={
        "permissions": "What runs without a prompt, what prompts, and what is refused",
        "permissions.allow": "Rules for what runs without a prompt",
        "permissions.ask": "Rules for what always prompts; they beat every allow",
        "permissions.deny": "Rules for what is refused; they beat every ask and allow",
        "permissions.defaultMode": "default, acceptEdits, plan, auto, dontAsk or bypassPermissions",
        "permissions.additionalDirectories": "More folders to treat like the project's",
        "permissions.disableBypassPermissionsMode": '"disable" rules out bypassPermissions mode',
        "permissions.disableAutoMode": '"disable" rules out auto mode',
        "allowManagedPermissionRulesOnly": "In managed settings: ignore all other files' rules",
        "hooks": "Commands that run at events, and may overrule a decision",
        "disableAllHooks": "Turns off hooks and the status line",
        "sandbox": "Confines shell commands at the level of the operating system",
        "sandbox.enabled": "Runs shell commands inside the sandbox",
        "sandbox.autoAllowBashIfSandboxed": "Sandboxed commands need no rule",
        "sandbox.allowUnsandboxedCommands": "Allows a retry outside the sandbox; on by default",
        "sandbox.excludedCommands": "Commands that always run outside the sandbox",
        "sandbox.failIfUnavailable": "Refuses to start where there is no sandbox",
        "sandbox.filesystem": "Which paths sandboxed commands may read and write",
        "sandbox.filesystem.allowWrite": "Paths that are writable beside the working folders",
        "sandbox.filesystem.denyWrite": "Paths that are never writable",
        "sandbox.filesystem.denyRead": "Paths that are not readable",
        "sandbox.filesystem.allowRead": "Readable paths inside those of denyRead",
        "sandbox.network": "Which hosts sandboxed commands may reach",
        "sandbox.network.allowedDomains": "Hosts that are reachable without a prompt",
        "sandbox.network.deniedDomains": "Hosts that are never reachable",
    },
)
