"""What an editor may complete in Codex's files."""

from policylint.agents.base import Vocabulary

VOCABULARY = Vocabulary(
    tools={
        "prefix_rule": "Decides the commands that begin with the given words",
        "network_rule": "Lets the network proxy pass or block one host",
        "host_executable": "Lists the only paths at which a program counts as that program",
    },
    keys={
        "prefix_rule.pattern": "The command's first words; a nested list gives alternatives",
        "prefix_rule.decision": "allow (outside the sandbox; the default), prompt or forbidden",
        "prefix_rule.justification": "Shown with the prompt or the refusal",
        "prefix_rule.match": "Commands that the rule must match, or no rule loads",
        "prefix_rule.not_match": "Commands that the rule must not match, or no rule loads",
        "network_rule.host": "One host, with no wildcard, scheme or path",
        "network_rule.protocol": "http, https, socks5_tcp or socks5_udp",
        "network_rule.decision": "allow, prompt or forbidden",
        "network_rule.justification": "Why the rule exists",
        "host_executable.name": "A program's name, without a folder",
        "host_executable.paths": "The absolute paths at which it may be",
        "approval_policy": "on-request, never (each prompt is a refusal) or a granular table",
        "approvals_reviewer": "Who answers prompts: user or auto_review",
        "sandbox_mode": "read-only, workspace-write or danger-full-access",
        "sandbox_workspace_write": "What the workspace-write sandbox grants beyond the project",
        "sandbox_workspace_write.writable_roots": "More folders to write in, from this file's",
        "sandbox_workspace_write.network_access": "Lets sandboxed commands use the network",
        "sandbox_workspace_write.exclude_slash_tmp": "Keeps /tmp read-only",
        "default_permissions": "The permission profile in force; it replaces sandbox_mode",
        "permissions": "Named profiles of filesystem and network access",
        "permissions.*.extends": ":read-only, :workspace or another profile's name",
        "permissions.*.filesystem": "Paths, each with read, write or deny",
        "permissions.*.network.enabled": "Lets sandboxed commands use the network",
        "permissions.*.network.domains": "Hosts, each with allow or deny; needs the proxy",
        "features.network_proxy": "Enforces the rules for hosts",
        "web_search": "disabled, cached, indexed or live",
        "mcp_servers.*.enabled_tools": "The only tools of this server that are offered",
        "mcp_servers.*.disabled_tools": "Tools of this server that are withheld",
        "mcp_servers.*.default_tools_approval_mode": "auto, writes, prompt or approve",
        "mcp_servers.*.tools.*.approval_mode": "auto, writes, prompt or approve, for one tool",
    },
)
