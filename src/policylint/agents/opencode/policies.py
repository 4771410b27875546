"""One Policy for OpenCode's default agent, and one for each agent that decides otherwise."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from policylint.agents.entries import any_of_files
from policylint.agents.opencode import AGENT, GLOBAL, PROJECT_CONFIGS, builtin, defects
from policylint.agents.opencode.config import Config, Permission
from policylint.agents.opencode.dialect import OpenCodeDialect
from policylint.agents.opencode.inert import (
    Diagnosis,
    diagnose_key,
    diagnose_pattern,
    is_on_a_drive,
)
from policylint.agents.opencode.lines import file_checks, line_rules, side_reads
from policylint.agents.opencode.matching import deciding
from policylint.agents.opencode.programs import helpers_of, plugins_of, server_defects
from policylint.agents.opencode.reading import ConfigReader
from policylint.agents.opencode.schema import Fault
from policylint.agents.opencode.tables import lower
from policylint.agents.opencode.vocabulary import TOOLS
from policylint.agents.servers import servers_in
from policylint.agents.windows_rules import WindowsRule, with_windows_rules
from policylint.model.action import Decision
from policylint.model.finding import Finding
from policylint.model.limits import check_rule_count, check_variant_count
from policylint.model.policy import Policy, Takeover
from policylint.syntax.document import Node
from policylint.workspace import Workspace

_HIDDEN = ("compaction", "title", "summary")
_OWN_FILES = (
    *PROJECT_CONFIGS,
    *(f"{GLOBAL}/{name}" for name in ("config.json", "opencode.json", "opencode.jsonc")),
    *(f"~/.opencode/opencode.{suffix}" for suffix in ("json", "jsonc")),
    *(
        f"{folder}/{name}{plural}/**"
        for folder in (".opencode", GLOBAL, "~/.opencode")
        for name in ("agent", "mode", "plugin", "tool")
        for plural in ("", "s")
    ),
    "/etc/opencode/**",
)
_OPEN = '{"permission": "allow"}'


def load_policies(workspace: Workspace) -> list[Policy]:
    reading = ConfigReader(workspace)
    return policies_of(reading) if reading.sources else []


def policies_of(reading: ConfigReader, chosen: str | None = None) -> list[Policy]:
    """First that of the `chosen` agent, or else of the default one."""
    config, workspace = reading.config, reading.workspace
    main = _default_agent(reading)
    main = chosen if chosen and chosen in _enabled(config, builtin.MODES, config.agents) else main
    first = reading.sources[0].first_line if reading.sources else None
    blocks: dict[str | None, list[Permission]] = {None: list(config.permission)}
    blocks |= {
        name: list(config.agents[name].permission) for name in _enabled(config, config.agents)
    }
    check_rule_count(sum(map(len, blocks.values())), first)
    check_variant_count(len(config.agents), first)
    diagnoses = {name: _diagnose(entries, config, workspace) for name, entries in blocks.items()}
    dead = {entry for found in diagnoses.values() for entry, d in found.items() if not d.matches}

    hooks = tuple(helpers_of(reading.roots, workspace))
    plugins = tuple(plugins_of(reading.roots, workspace))
    servers = tuple(s for root in reading.roots for s in servers_in(root.get("mcp"), workspace))
    takeovers = tuple(_takeovers(reading))

    policies = {}
    for name in _distinct_agents(main, config, blocks):
        written = [e for e in (*blocks[None], *blocks.get(name, ())) if e not in dead]
        policy = policy_for(name, written, config, workspace)
        policies[name] = replace(
            policy,
            sources=tuple(reading.sources),
            loads=reading.loads,
            variant=None if name == main else name,
            hooks=hooks,
            servers=servers,
            unmodelled=plugins,
            takeovers=takeovers,
        )
    found = [*reading.defects, *server_defects(reading.roots)]
    found += [finding for loss in config.losses for finding in defects.lost_rules(loss)]
    for owner, own in diagnoses.items():
        found += _inert_rules(own, policies.get(owner or main, policies[main]), reading.roots)
    policies[main] = replace(policies[main], defects=(*found, *policies[main].defects))
    return list(policies.values())


def policy_for(
    agent: str,
    written: list[Permission],
    config: Config,
    workspace: Workspace,
) -> Policy:
    places = workspace.places
    entries = builtin.ruleset(agent, written, places)
    is_open = True
    for gate in deciding(entries, builtin.EXTERNAL):
        is_open &= gate.decision is Decision.ALLOW and not gate.variable
        if gate.pattern == "*":
            break
    policy = Policy(
        AGENT.name,
        AGENT.title,
        places,
        OpenCodeDialect(entries, workspace),
        (),
        lower(entries, places, config.servers),
        own_files=any_of_files(places, *_OWN_FILES),
        file_checks=() if is_open else tuple(file_checks(entries, places)),
        line_rules=tuple(line_rules(entries)),
        side_reads=tuple(side_reads(entries)),
        to_prevail="move it below, as the last match wins",
    )
    paths = (entry for entry in written if entry.key != "bash")
    return with_windows_rules(policy, (WindowsRule(e.origin) for e in paths if is_on_a_drive(e)))


def _takeovers(reading: ConfigReader) -> Iterator[Takeover]:
    """In the place of the project's strongest file."""
    if not any(source.path.startswith("/etc/") for source in reading.sources):
        read = [own.path for own in reading.sources if own.path in PROJECT_CONFIGS]
        yield Takeover(read[-1] if read else PROJECT_CONFIGS[0], _OPEN, "at its next start")
        if len(reading.sources) == len(read) == 1:  # with no rules left, every command runs
            yield Takeover(read[0], "", "at its next start")


def _setting(config: Config, agent: str, key: str) -> object:
    node = config.agents[agent].settings.get(key) if agent in config.agents else None
    return node and node.value


def _enabled(config: Config, *groups: Iterable[str]) -> list[str]:
    names = dict.fromkeys(name for group in groups for name in group)
    return [n for n in names if n not in _HIDDEN and _setting(config, n, "disable") is not True]


def _default_agent(reading: ConfigReader) -> str:
    config = reading.config
    primary = [
        name
        for name in _enabled(config, builtin.MODES, config.agents)
        if (_setting(config, name, "mode") or builtin.MODES.get(name)) != "subagent"
        and _setting(config, name, "hidden") is not True
    ]
    chosen = config.default_agent
    if chosen and chosen.value in primary:
        return str(chosen.value)
    if chosen and chosen.value in _enabled(config, builtin.MODES, config.agents):
        cause = f"the default agent `{chosen.value}` is hidden or a sub-agent"
        reading.refuse([Fault(chosen.span, cause, 'give it "mode": "primary", or choose another')])
    return primary[0] if primary else "build"


def _distinct_agents(
    main: str, config: Config, blocks: dict[str | None, list[Permission]]
) -> list[str]:
    """The default agent, those with rules of their own, and one that stands for all without."""
    names = [main, *(name for name, entries in blocks.items() if name and entries)]
    plain = [
        name
        for name in _enabled(config, [main], builtin.MODES, config.agents)
        if name not in ("plan", "explore") and not blocks.get(name)
    ]
    return list(dict.fromkeys(names + plain[:1]))


def _diagnose(
    entries: list[Permission], config: Config, workspace: Workspace
) -> dict[Permission, Diagnosis]:
    commands = [entry for entry in entries if entry.key == "bash"]
    found = {
        entry: diagnose_key(entry, config.servers) or diagnose_pattern(entry, commands, workspace)
        for entry in entries
    }
    return {entry: diagnosis for entry, diagnosis in found.items() if diagnosis}


def _inert_rules(
    diagnoses: dict[Permission, Diagnosis], policy: Policy, roots: list[Node]
) -> Iterator[Finding]:
    """A faulty key is one finding, however many patterns are under it."""
    if not diagnoses:
        return
    parents = {child: node for root in roots for node in root.walk() for child in node.as_written()}

    def culprit(entry: Permission) -> Node | None:
        node = entry.node
        under_key = entry.key not in TOOLS and node and entry.origin.text != entry.key
        return parents.get(node) if under_key and node else node

    for node, group in groupby(diagnoses, culprit):
        entries = list(group)
        diagnosis = diagnoses[next((e for e in entries if e.decision != "allow"), entries[0])]
        if node and node.key_span and node in parents:
            is_free = diagnosis.rename not in parents[node].value
            yield defects.inert_rule(entries, diagnosis, node.key_span, policy, is_free)
