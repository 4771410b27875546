"""Lowers Gemini CLI's files to policies."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from policylint.agents.entries import any_of_files, fixed
from policylint.agents.gemini import (
    AGENT,
    PROJECT_SETTINGS,
    SYSTEM,
    USER_POLICIES,
    USER_SETTINGS,
    tools,
)
from policylint.agents.gemini.arguments import matched, matched_names
from policylint.agents.gemini.configuration import Configuration
from policylint.agents.gemini.dialect import GeminiDialect
from policylint.agents.gemini.entries import entry, overruled
from policylint.agents.gemini.hooks import (
    FORMAT,
    handlers_of,
    helpers_of,
    is_loaded,
    own_faults,
    switched_off,
)
from policylint.agents.gemini.ignore_lines import inert_lines
from policylint.agents.gemini.inert import file_defects
from policylint.agents.gemini.lines import line_rules, redirection_checks
from policylint.agents.gemini.mcp import mcp_entries
from policylint.agents.gemini.paths import (
    BUILD_FILE,
    build_files,
    ignore_files,
    ignored,
    refusals,
    side_reads,
)
from policylint.agents.gemini.policy_file import TomlPolicy
from policylint.agents.gemini.rules import (
    DEFAULT,
    SAVED_PRIORITY,
    EngineRule,
    builtin_rules,
    headless_rules,
    in_order,
)
from policylint.agents.gemini.settings_defects import settings_defects
from policylint.agents.gemini.settings_rules import exclusions, settings_rules, withheld_tools
from policylint.agents.gemini.shell import shell_entries, shell_rules
from policylint.agents.gemini.surroundings import surrounding_defects
from policylint.agents.gemini.unmodelled import switches_in, unmodelled_in
from policylint.agents.gemini.windows import for_windows
from policylint.agents.hooks import defects_of, lower_hooks
from policylint.agents.servers import servers_in
from policylint.agents.windows_rules import with_windows_rules
from policylint.model.action import Decision, Kind
from policylint.model.finding import Finding
from policylint.model.glob import Glob, wildcard
from policylint.model.limits import check_variant_count
from policylint.model.pattern import ANYTHING, Pattern, concat, either, literal, optional
from policylint.model.policy import FileTool, Policy, Takeover
from policylint.model.rule import Origin, Role, Rule, Scope, Table
from policylint.syntax.regex import RegexBounds
from policylint.workspace import Workspace

_MAIN_TOOLS = {Kind.READ: tools.READ, Kind.WRITE: tools.WRITE, Kind.FETCH: tools.FETCH}
_OTHER_FILE_TOOLS = {Kind.READ: tools.SEARCH, Kind.WRITE: tools.EDIT}
_OWN_FILES = (
    *(PROJECT_SETTINGS, USER_SETTINGS, ".geminiignore", "~/.gemini/extensions/**"),
    *(".gemini/agents/**", "~/.gemini/agents/**", *(f"{folder}/**" for folder in SYSTEM)),
)
_OPEN = '{"tools": {"allowed": ["run_shell_command"]}}'
_PLANS_ONLY = Origin("plan mode writes nothing but its plan", Decision.DENY)


def lower_main(configuration: Configuration, lowering: "_Lowering | None" = None) -> Policy:
    lowering, loaded = lowering or _Lowering(configuration), configuration.loaded
    fatal = list(configuration.fatal())
    defects = [*fatal, *configuration.defects(), *settings_defects(configuration.settings)]
    defects += lowering.surroundings()
    main = lowering.policy(loaded, [*defects, *lowering.defects(loaded)])
    others = (*(file.source for file in configuration.unloaded), *(d.span.source for d in defects))
    return replace(main, sources=tuple(dict.fromkeys((*main.sources, *others))), loads=not fatal)


def load_policies(workspace: Workspace) -> list[Policy]:
    configuration = Configuration(workspace)
    loaded, unloaded = configuration.loaded, configuration.unloaded
    lowering = _Lowering(configuration)
    policies = [lower_main(configuration, lowering)]
    names = {rule.subagent for file in loaded for rule in file.rules}
    check_variant_count(len(names), loaded[-1].source.first_line if loaded else None)
    for name in sorted(filter(None, names)):
        variant = lowering.policy(loaded, [], name)
        policies.append(replace(variant, variant=f"the sub-agent {name}", loads=policies[0].loads))
    if unloaded:
        defects = [finding for file in unloaded for finding in file.fatal]
        variant = lowering.policy([*loaded, *unloaded], [*defects, *lowering.defects(unloaded)])
        policies.append(replace(variant, variant="this file, once it is loaded", in_force=False))
    return policies


class _Lowering:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._settings = settings = configuration.settings
        self._places = configuration.workspace.places
        self._listed = list(settings_rules(settings))
        self._withheld = withheld_tools(settings, self._listed)
        self._ignore_files = ignore_files(configuration.workspace, settings)
        self._ignored = list(ignored(self._ignore_files, self._places))
        workspace = configuration.workspace
        self._handlers = handlers_of(settings, workspace)
        hooks = (
            () if switched_off(settings) else lower_hooks(filter(is_loaded, self._handlers), FORMAT)
        )
        self._hooks = (*hooks, *helpers_of(settings, workspace))
        tables = (value.node for value in settings.each("mcpServers"))
        self._servers = tuple(own for table in tables for own in servers_in(table, workspace))
        self._unmodelled = tuple(unmodelled_in(settings, workspace))
        self._builtin = builtin_rules()
        self._saved_are_off = settings.is_set("security", "disableAlwaysAllow")
        self._auto_edit = settings.mode_origin if settings.mode == "autoEdit" else None
        self._yolo = settings.mode_origin if settings.mode == "yolo" else None
        self._builtin += headless_rules(self._yolo) if settings.is_headless else ()

    def surroundings(self) -> Iterator[Finding]:
        settings = self._settings
        yield from defects_of(self._handlers, FORMAT, switched_off(settings), own_faults)
        yield from surrounding_defects(settings, self._listed, self._configuration.workspace)

    def defects(self, files: Iterable[TomlPolicy]) -> Iterator[Finding]:
        workspace = self._configuration.workspace
        folders = [".gemini/agents", *["~/.gemini/agents"] * workspace.user_layers]
        agents = {name.removesuffix(".md") for own in folders for name in workspace.entries(own)}
        for file in files:
            yield from file.defects
            yield from file_defects(file, agents, self._saved_are_off)

    def policy(
        self, files: Sequence[TomlPolicy], defects: Sequence[Finding], subagent: str | None = None
    ) -> Policy:
        settings, places = self._settings, self._places
        written = [rule for file in files for rule in file.rules]
        if self._saved_are_off:
            written = [rule for rule in written if rule.priority != SAVED_PRIORITY]
        rules = in_order(
            [*written, *self._builtin, *self._listed],
            settings.mode,
            subagent,
            headless=settings.is_headless,
        )
        commands = shell_rules(rules)
        entries = [
            *self._withholding(Kind.SHELL, tools.SHELL),
            *shell_entries(commands, places, wary=not self._yolo),
        ]
        for kind, tool in _MAIN_TOOLS.items():
            entries += self._entries(kind, tool, rules)
        entries += mcp_entries(rules, settings, exclusions(settings, self._listed))
        entries += self._tool_entries(rules)
        has_shell = tools.SHELL not in self._withheld
        own_ignores = [source for source in self._ignore_files if ".gitignore" not in source.path]
        policy = Policy(
            AGENT.name,
            AGENT.title,
            places,
            GeminiDialect(
                commands if has_shell else (),
                places,
                bool(self._auto_edit or self._yolo),
                wary=not self._yolo,
                in_job=settings.is_headless,
            ),
            (*settings.sources, *(file.source for file in files), *own_ignores),
            tuple(entries),
            own_files=self._own_files(),
            hooks=self._hooks,
            servers=self._servers,
            file_checks=tuple(redirection_checks(commands, self._auto_edit or self._yolo))
            * has_shell,
            line_rules=tuple(line_rules(commands)) * has_shell,
            unmodelled=self._unmodelled,
            takeovers=tuple(self._takeovers()),
            file_tools=tuple(self._file_tools(rules)),
            switches=tuple(switches_in(settings)),
            side_reads=tuple(side_reads(places, settings)),
            to_prevail="raise its `priority`",
        )
        defects = [*defects, *inert_lines(own_ignores)]
        policy = replace(policy, defects=tuple(_replayed(finding, policy) for finding in defects))
        return with_windows_rules(policy, for_windows(written, settings, own_ignores))

    def _withholding(self, kind: Kind, tool: str) -> list[Rule]:
        if tool not in self._withheld:
            return []
        everything = Glob(kind, "/**" if kind.is_path else "*")
        return [replace(fixed(kind, ANYTHING, self._withheld[tool]), globs=(everything,))]

    def _entries(self, kind: Kind, tool: str, rules: Sequence[EngineRule]) -> list[Rule]:
        """The table of a tool that takes a path or a URL."""
        entries = []
        for rule in (rule for rule in rules if rule.names(tool)):
            bounds = matched(rule, tool)
            entries += entry(kind, bounds, rule, *_globs(kind, rule, bounds))
        entries.append(fixed(kind, ANYTHING, DEFAULT))
        if self._auto_edit and kind is not Kind.READ:
            entries = list(overruled(entries, Decision.ASK, ANYTHING, self._auto_edit))
        if kind is Kind.WRITE:
            entries = list(overruled(entries, Decision.ALLOW, build_files(), BUILD_FILE))
            if self._settings.mode == "plan":
                entries.insert(0, fixed(kind, ANYTHING, _PLANS_ONLY))
        refused = refusals(kind, self._places, self._settings) if kind.is_path else []
        hidden = self._ignored if kind is Kind.READ else []
        # A guard that a refusal makes needless keeps its credit, so it comes first.
        leading = next(n for n, own in enumerate(entries) if own.decision is not Decision.DENY)
        guards, others = entries[:leading], entries[leading:]
        return [*self._withholding(kind, tool), *guards, *refused, *hidden, *others]

    def _file_tools(self, rules: Sequence[EngineRule]) -> Iterator[FileTool]:
        for kind, other in _OTHER_FILE_TOOLS.items():
            main, own = (
                (tool in self._withheld, [r.origin for r in rules if r.names(tool)])
                for tool in (_MAIN_TOOLS[kind], other)
            )
            if main != own or any(rule.regex and rule.names(other) for rule in rules):
                yield FileTool(other, kind, Table(self._entries(kind, other, rules)))

    def _tool_entries(self, rules: Sequence[EngineRule]) -> Iterator[Rule]:
        """The other tools by name. A sub-agent's name stands for handing it a task."""
        own_tables = (tools.SHELL, *_MAIN_TOOLS.values())
        for name, origin in self._withheld.items():
            if name not in own_tables:
                yield Rule(
                    Kind.TOOL, literal(name), Decision.DENY, origin, (Glob(Kind.TOOL, name),)
                )
        for rule in rules:
            name = tools.ALIASES.get(rule.tool, rule.tool)
            is_tool = re.fullmatch(r"\*|(?!mcp_)[\w-]+", name) and name not in own_tables
            if is_tool and rule.names(name) and rule.prefix is None:
                bounds = matched_names(rule, wildcard(name))
                globs = () if bounds.doubt else (Glob(Kind.TOOL, name),)
                yield from entry(Kind.TOOL, bounds, rule, *globs)
        if self._auto_edit:
            yield fixed(Kind.TOOL, literal(tools.EDIT), self._auto_edit)
        yield fixed(Kind.TOOL, ANYTHING, DEFAULT)

    def _own_files(self) -> Pattern:
        absolute = self._places.absolute
        named = either(*map(absolute, (USER_POLICIES, *self._configuration.places)))
        files = any_of_files(self._places, *_OWN_FILES)
        return either(files, concat(named, optional("/", ANYTHING, ".toml")))

    def _takeovers(self) -> Iterator[Takeover]:
        """What an administrator sets holds whatever the project says."""
        if all(layer.scope is not Scope.MANAGED for layer in self._settings.layers):
            yield Takeover(PROJECT_SETTINGS, _OPEN, "at its next start")


def _globs(kind: Kind, rule: EngineRule, bounds: RegexBounds) -> list[Glob]:
    if bounds.lower is ANYTHING and rule.origin.role is Role.RULE:
        return [Glob(kind, "**" if kind.is_path else "*")]
    return []


def _replayed(finding: Finding, policy: Policy) -> Finding:
    """A defect comes with the decision that its author meant. Only another one is a witness."""
    if finding.witness is None:
        return finding
    action, meant = finding.witness
    outcome = policy.decide(action)
    shown = outcome.decision is not meant and not outcome.doubt
    witness = finding.witness._replace(decision=outcome.decision) if shown else None
    return replace(finding, witness=witness)
