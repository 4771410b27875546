"""The settings whose wrong value makes Claude Code ignore the whole file.

Each was tried on the engine: it forgives a wrong value of the other keys that it knows.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Number(NamedTuple):
    least: float = float("-inf")
    most: float = float("inf")
    whole: bool = False


class Among(NamedTuple):
    options: tuple[str, ...]


class Each(NamedTuple):
    """A list's items, or a mapping's values."""

    container: type
    item: "Shape"


class Fields(NamedTuple):
    """A mapping that may have other keys too."""

    known: Mapping[str, "Shape"]
    required: tuple[str, ...] = ()


class OneOf(NamedTuple):
    shapes: tuple["Shape", ...]


Shape = type | Number | Among | Each | Fields | OneOf

_SWITCHES = """
    agentPushNotifEnabled allowManagedPermissionRulesOnly alwaysThinkingEnabled autoCompactEnabled
    autoMemoryEnabled autoScrollEnabled awaySummaryEnabled axScreenReader disableAgentView
    disableAllHooks disableArtifact disableBundledSkills disableClaudeAiConnectors
    disableRemoteControl disableSkillShellExecution disableWorkflows emojiCompletionEnabled
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastMode
    fastModePerSessionOptIn fileCheckpointingEnabled includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled isolatePeerMachines prefersReducedMotion promptSuggestionEnabled
    remoteControlAtStartup respectGitignore respondToBashCommands showClearContextOnPlanAccept
    showThinkingSummaries showTurnDuration skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag
    syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename
    useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled
"""
_TEXTS = """
    $schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport
    gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory
    prUrlTemplate processWrapper
"""
_LISTS = """
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
    enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars
"""
_SANDBOX_SWITCHES = """
    enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands
    enableWeakerNestedSandbox enableWeakerNetworkIsolation allowAppleEvents
"""

_STRINGS = Each(list, str)
_DISABLE = Among(("disable",))
_MODES = ("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


def _all(names: str, shape: Shape) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), shape)


def _choice(options: str) -> Among:
    return Among(tuple(options.split()))


PERMISSIONS = Fields(
    _all("allow ask deny", list)
    | _all("disableBypassPermissionsMode disableAutoMode", _DISABLE)
    | {"defaultMode": Among(_MODES), "additionalDirectories": _STRINGS}
)
FILESYSTEM = Fields(
    _all("allowWrite denyWrite allowRead denyRead", _STRINGS) | _all("disabled", bool)
)
NETWORK = Fields(
    _all("allowedDomains deniedDomains allowUnixSockets allowMachLookup", _STRINGS)
    | _all("allowAllUnixSockets allowLocalBinding strictAllowlist", bool)
    | _all("httpProxyPort socksProxyPort", Number())
    | _all("tlsTerminate", dict)
)
SANDBOX = Fields(
    _all(_SANDBOX_SWITCHES, bool)
    | _all("ignoreViolations ripgrep", dict)
    | {"excludedCommands": _STRINGS, "filesystem": FILESYSTEM, "network": NETWORK}
    | {"credentials": Fields({"files": Each(list, dict)})}
)
_COMMAND = Fields(
    {"type": _choice("command"), "command": str, "padding": Number()}, ("type", "command")
)
_HANDLER = Fields(
    {
        "type": _choice("command prompt agent http mcp_tool"),
        "command": str,
        "timeout": Number(1e-9),
    },
    ("type",),
)
_DECIDING_HOOKS = Each(list, Fields({"matcher": str, "hooks": Each(list, _HANDLER)}, ("hooks",)))
HOOKS = Fields(_all("PreToolUse PermissionRequest", OneOf((_DECIDING_HOOKS, type(None)))))

SETTINGS = Fields(
    _all(_SWITCHES, bool)
    | _all(_TEXTS, str)
    | _all(_LISTS, _STRINGS)
    | _all("env autoMode voice pluginConfigs", dict)
    | _all("disableAutoMode disableDeepLinkRegistration", _DISABLE)
    | _all("statusLine fileSuggestion", _COMMAND)
    | _all("cleanupPeriodDays skillListingMaxDescChars", Number(1, whole=True))
    | _all("feedbackSurveyRate skillListingBudgetFraction", Number(0, 1))
    | {
        "permissions": PERMISSIONS,
        "sandbox": SANDBOX,
        "attribution": OneOf((Fields({"commit": str, "pr": str, "sessionUrl": bool}), bool)),
        "autoUpdatesChannel": _choice("latest stable rc"),
        "defaultShell": _choice("bash powershell"),
        "enabledPlugins": Each(dict, OneOf((bool, list))),
        "forceLoginOrgUUID": OneOf((str, _STRINGS)),
        "modelOverrides": Each(dict, str),
        "skillOverrides": Each(dict, _choice("on name-only user-invocable-only off")),
        "spinnerVerbs": Fields(
            {"mode": _choice("append replace"), "verbs": _STRINGS}, ("mode", "verbs")
        ),
        "sshConfigs": Each(list, dict),
        "tui": _choice("default fullscreen"),
        "workflowSizeGuideline": _choice("unrestricted small medium large"),
        "worktree": Fields(
            _all("symlinkDirectories sparsePaths", _STRINGS) | {"baseRef": _choice("fresh head")}
        ),
    }
)

# All that is lowered, or that cannot let more through.
_UNDERSTOOD = {
    ("permissions",): """allow ask deny defaultMode additionalDirectories disableAutoMode
        disableBypassPermissionsMode blockReadsOutsideWorkingDirectories
        blockWritesOutsideWorkingDirectories denyInsteadOfPrompting""",
    ("sandbox",): """enabled filesystem network excludedCommands allowUnsandboxedCommands ripgrep
        failIfUnavailable autoAllowBashIfSandboxed allowManagedExcludedCommandsOnly credentials
        windows
        ignoreViolations enabledPlatforms enableWeakerNestedSandbox enableWeakerNetworkIsolation
        allowAppleEvents allowNestedUserNamespaces bwrapPath socatPath""",
    ("sandbox", "filesystem"): """allowWrite denyWrite allowRead denyRead disabled
        allowManagedReadPathsOnly""",
    ("sandbox", "network"): """allowedDomains deniedDomains strictAllowlist allowManagedDomainsOnly
        allowUnixSockets allowAllUnixSockets allowLocalBinding allowLocalPorts allowMachLookup
        httpProxyPort socksProxyPort tlsTerminate""",
}
UNDERSTOOD = {section: keys.split() for section, keys in _UNDERSTOOD.items()}
# Keys that stand in for the comments that JSON lacks.
REMARK = r"(?i)[^a-z].*|.*(?:comment|notes?|description)"
