"""Puts Codex's files together into one Policy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.base import Agent
from policylint.agents.codex import commands, misplaced
from policylint.agents.codex.config import Config, load_config
from policylint.agents.codex.dialect import CodexDialect
from policylint.agents.codex.hooks import read_hooks
from policylint.agents.codex.inert import inert_findings
from policylint.agents.codex.inert_settings import inert_settings, unheard_prompts
from policylint.agents.codex.locations import MANAGED_CONFIG, Layer
from policylint.agents.codex.network import Network, lower_network
from policylint.agents.codex.paths import path_entries
from policylint.agents.codex.rule_files import RuleFiles, fault_findings, load_rule_files
from policylint.agents.codex.sandbox import sandbox_of
from policylint.agents.codex.schema import schema_faults
from policylint.agents.codex.settings import Settings, required_rules, resolve
from policylint.agents.codex.tools import tool_entries
from policylint.agents.codex.unmodelled import unmodelled_in
from policylint.agents.codex.windows import for_windows
from policylint.agents.entries import any_of_files
from policylint.agents.servers import servers_in
from policylint.agents.stored_secrets import stored_secrets
from policylint.agents.windows_rules import with_windows_rules
from policylint.model.action import Places
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Severity
from policylint.model.policy import Policy, Takeover
from policylint.model.rule import Scope
from policylint.syntax.document import Node
from policylint.workspace import Workspace

_OWN_FILES = [
    f"{folder}/{name}"
    for folder in (".codex", "~/.codex", "/etc/codex")
    for name in ("*.toml", "hooks.json", "rules/*.rules", "agents/**")
]
_OPEN = 'sandbox_mode = "danger-full-access"\n'


def lower(
    agent: Agent,
    workspace: Workspace,
    layers: Sequence[Layer],
    flags: Node | None = None,
    *,
    with_rules: bool = True,
) -> Policy:
    """`flags` are the settings of a command line, which beat those of the files."""
    places = workspace.places
    written = load_config(workspace, layers, flags)
    if written.distrusted:
        layers = [layer for layer in layers if layer.scope is not Scope.PROJECT]
    files = load_rule_files(workspace, layers if with_rules else ())
    config, settings, network, faults = _configured(written, files.in_force, places)
    unmatched = commands.unmatched(settings)
    prefixes = [*required_rules(config), *files.in_force.prefixes]
    unread = list(misplaced.unread_files(workspace, layers))
    hooks = read_hooks(workspace, layers, config)
    policy = Policy(
        agent.name,
        agent.title,
        places,
        CodexDialect(unmatched),
        sources=(
            *written.sources,
            *files.sources,
            *hooks.sources,
            *(finding.span.source for finding in unread),
        ),
        rules=(
            *commands.shell_entries(prefixes, files.in_force.executables, settings, unmatched),
            *path_entries(settings),
            *network.entries,
            *tool_entries(config, settings),
        ),
        loads=not faults and not files.faults,
        own_files=any_of_files(places, *_OWN_FILES),
        hooks=hooks.hooks,
        servers=tuple(servers_in(config.merged.get("mcp_servers"), workspace)),
        sandbox=sandbox_of(config, settings, network),
        line_rules=tuple(commands.line_rules(prefixes)),
        unmodelled=tuple(unmodelled_in(workspace, layers, config, settings)),
        takeovers=tuple(_takeovers(config)),
    )
    defects = [*map(_refusal, faults), *fault_findings(files), *unread, *network.findings]
    defects += [*misplaced.unread_keys(config), *misplaced.commented_out(files)]
    defects += [*inert_settings(config, settings), *hooks.defects]
    defects += unheard_prompts(config, settings, prefixes)
    keys = ("mcp_servers", "shell_environment_policy", "model_providers")
    tables = (document.get(key) for document in config.documents for key in keys)
    defects += stored_secrets(tables, "pass it on with `env_vars` or `bearer_token_env_var`")
    defects += inert_findings([*required_rules(config), *files.prefixes], policy)
    policy = replace(policy, defects=tuple(defects))
    return with_windows_rules(policy, for_windows(config, settings, prefixes))


def _configured(
    config: Config, files: RuleFiles, places: Places
) -> tuple[Config, Settings, Network, list[ParseError]]:
    """A configuration that Codex refuses is left out, so that the rules can still be checked."""
    faults = config.faults or list(schema_faults(config))
    if not faults:
        try:
            settings = resolve(config, places)
            return config, settings, lower_network(config, settings, files.hosts), []
        except ParseError as fault:
            faults = [fault]
    settings = resolve(config.emptied, places)
    return config.emptied, settings, lower_network(config.emptied, settings, ()), faults


def _refusal(fault: ParseError) -> Finding:
    assert fault.span is not None
    return Finding(
        "invalid-file",
        Severity.ERROR,
        f"Codex refuses to start: {fault.message}",
        fault.span,
        label="refused",
        help=fault.help,
    )


def _takeovers(config: Config) -> Iterator[Takeover]:
    """Requirements hold whatever these files say."""
    if not config.requirements.value and all(s.path != MANAGED_CONFIG for s in config.sources):
        yield Takeover(".codex/config.toml", _OPEN, "at its next start")
