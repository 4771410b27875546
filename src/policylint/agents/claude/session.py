"""All that one of Claude Code's policies is made from, and the making of it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from policylint.agents.claude import builtins, files
from policylint.agents.claude.confinement import Confinement, confinement_of
from policylint.agents.claude.dialect import ClaudeDialect
from policylint.agents.claude.entries import Entries
from policylint.agents.claude.file_checks import file_checks
from policylint.agents.claude.hooks import Hooks
from policylint.agents.claude.line_rules import line_rules
from policylint.agents.claude.lines import Lifts
from policylint.agents.claude.modes import PermissionMode
from policylint.agents.claude.precedence import Precedence
from policylint.agents.claude.rule_text import Written
from policylint.agents.claude.settings import Settings
from policylint.agents.claude.unmodelled import switches_in
from policylint.agents.entries import any_of_files
from policylint.model.action import Decision, Kind, Places
from policylint.model.hook import Server
from policylint.model.pattern import NOTHING, Pattern, either
from policylint.model.policy import CommandTool, Policy, Takeover, Unmodelled, Worktrees
from policylint.model.rule import Origin, Rule, Scope, Table
from policylint.model.source import Source
from policylint.workspace import Workspace

_OPEN = '{"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": false}}'


class Session(NamedTuple):
    """`for_sandbox` are the rules that join the sandbox's lists, as a skill's do not."""

    settings: Settings
    mode: PermissionMode
    entries: Entries
    for_sandbox: Sequence[Written] = ()
    hooks: Hooks = Hooks()
    sources: tuple[Source, ...] = ()
    servers: tuple[Server, ...] = ()
    unmodelled: tuple[Unmodelled, ...] = ()
    folders: Sequence[tuple[str, Origin]] = ()  # beside those of the settings
    isolates: bool = False  # a sub-agent's own file gives it a worktree


def policy_of(session: Session, workspace: Workspace) -> Policy:
    settings, mode, entries, *_ = session
    places = workspace.places
    confinement = confinement_of(settings, mode, entries.rules)
    folders = [*_folders(settings, places), *((places.absolute(p), o) for p, o in session.folders)]
    precedence = Precedence(settings, mode, folders, confinement, session.hooks, places)
    rules = tuple(precedence.rules(entries))
    lifts = Lifts.of(rules, session.hooks.answers, confinement)
    checks = file_checks(precedence.for_operands(entries), precedence.working, mode.prompt)
    sandbox = None
    if confinement.settings:
        from policylint.agents.claude.sandbox import sandbox_of
        from policylint.agents.claude.sandbox_files import SandboxFiles

        reached = SandboxFiles(settings, session.for_sandbox, folders, places)
        opt_out = confinement.opt_out(rules, precedence.unconditional)
        sandbox = sandbox_of(reached, confinement, opt_out, mode)
    return Policy(
        files.AGENT_NAME,
        files.TITLE,
        places,
        ClaudeDialect(checks, mode.prompt, entries.exact_lines, lifts),
        session.sources,
        rules,
        own_files=_own_files(places, tuple(source.path for source in session.sources)),
        hooks=session.hooks.hooks,
        servers=session.servers,
        sandbox=sandbox,
        file_checks=tuple(map(lifts.applied_to, checks)),
        line_rules=tuple(line_rules(entries, rules, mode, lifts)),
        unmodelled=session.unmodelled,
        takeovers=tuple(_takeovers(session, confinement, workspace)),
        gated_files=tuple(
            (own, any_of_files(places, files.NESTED_SKILLS)) for own in _skill_allows(rules)
        ),
        ignores_case=True,
        reads_first=True,
        file_tools=tuple(precedence.file_tools(entries)),
        command_tools=(CommandTool("Monitor", (("command", "COMMAND"), ("description", "check"))),),
        switches=tuple(switches_in(settings)),
        side_reads=tuple(precedence.side_reads(entries)),
        worktrees=Worktrees(
            ".claude/worktrees",
            files.WORKTREE_LISTING,
            "EnterWorktree",
            "ExitWorktree",
            ("Agent" if session.isolates else "Agent(isolation:worktree)",),
            partial(_confined_in, session, folders, places),
        ),
    )


def _confined_in(
    session: Session, folders: Sequence[tuple[str, Origin]], places: Places, worktree: str
) -> dict[Kind, Table]:
    """Every path that starts at the project now starts at the worktree."""
    from policylint.agents.claude.sandbox_files import SandboxFiles

    moved = places._replace(root=worktree)
    tables = SandboxFiles(session.settings, session.for_sandbox, folders, moved).tables()
    return {kind: Table(rules) for kind, rules in tables.items()}


def _folders(settings: Settings, places: Places) -> list[tuple[str, Origin]]:
    listed = (s for s in settings.strings("permissions", "additionalDirectories") if s.node.value)
    additional = (
        (places.absolute(own.node.value), own.origin())
        for own in listed
        if settings.may_allow(own.layer.scope)
    )
    return [(places.root, builtins.WORKING_FOLDER), *additional]


def _own_files(places: Places, read: Sequence[str]) -> Pattern:
    """With the files of the plugins that it is made from."""
    usual = any_of_files(places, *files.OWN_FILES)
    unread = (files.IGNORE_FILE, *files.UNREAD, *files.UNREAD_OF_USER)
    others = (
        places.absolute(p)
        for p in read
        if ".claude/" not in p
        and p not in (files.MCP, *unread)
        and not p.endswith((".yml", ".yaml"))
    )
    return either(usual, *others)


def _skill_allows(rules: Sequence[Rule]) -> Iterator[Origin]:
    """A skill that brings tools or hooks prompts, unless a rule or the mode allows it."""
    for rule in (r for r in rules if r.kind is Kind.TOOL and r.decision is Decision.ALLOW):
        if rule.upper.matches("Skill") or rule.upper.after("Skill(") is not NOTHING:
            yield rule.origin


def _takeovers(
    session: Session, confinement: Confinement, workspace: Workspace
) -> Iterator[Takeover]:
    """First those that leave no guard on commands standing, and of those a file that is new."""
    settings = session.settings
    enabled = confinement.settings[0].scope if confinement.settings else Scope.USER
    if settings.managed_switch("allowManagedPermissionRulesOnly") or enabled is Scope.MANAGED:
        return
    paths = {Scope.LOCAL: files.LOCAL, Scope.PROJECT: files.PROJECT, Scope.USER: files.USER}
    able = [*paths][: [*paths].index(enabled) + 1] if enabled in paths else []
    guards = {r.origin.scope for r in session.entries.of(Kind.SHELL) if r.decision != "allow"}
    for scope in sorted(
        able, key=lambda s: (bool(guards - {s}), s is Scope.USER, workspace.exists(paths[s]))
    ):
        yield Takeover(paths[scope], _OPEN)
