"""A rule as the engine holds it: one tool, one test of the arguments, one priority."""

from collections.abc import Iterable
from typing import NamedTuple

from policylint.agents.gemini import tools
from policylint.model.action import Decision
from policylint.model.rule import Origin, Role

# A rule's rank is its tier plus a thousandth of its priority.
BUILTIN_TIER, USER_TIER, ADMIN_TIER = 1, 4, 5
HIGHEST_PRIORITY = 999
SAVED_PRIORITY = 950  # of the rules that "always allow" saves
MODES = ("default", "autoEdit", "plan", "yolo")
DECISIONS = {"allow": Decision.ALLOW, "ask_user": Decision.ASK, "deny": Decision.DENY}


class EngineRule(NamedTuple):
    """`regex` is searched in the arguments' JSON; a `prefix` stands for the regex made from it.

    `annotated` rules hold only for MCP tools that describe themselves in a given way.
    """

    tool: str
    origin: Origin
    rank: float
    prefix: str | None = None
    regex: str | None = None
    server: str | None = None
    modes: tuple[str, ...] = ()
    subagent: str | None = None
    interactive: bool | None = None
    annotated: bool = False
    redirects: bool = False

    @property
    def decision(self) -> Decision:
        return self.origin.decision

    @property
    def priority(self) -> int:
        return round(self.rank % 1 * 1000)

    @property
    def tests_arguments(self) -> bool:
        return self.prefix is not None or self.regex is not None

    def names(self, tool: str) -> bool:
        """Whether it is about this built-in tool."""
        named = tools.ALIASES.get(self.tool, self.tool) in (tool, "*")
        return named and self.server is None and not self.annotated


def in_order(
    rules: Iterable[EngineRule], mode: str, subagent: str | None, *, headless: bool = False
) -> list[EngineRule]:
    """Those that hold in such a session. In a tie the one loaded first wins."""
    holding = (
        rule
        for rule in rules
        if mode in (rule.modes or MODES)
        and rule.subagent in (None, subagent)
        and rule.interactive is not headless
    )
    return sorted(holding, key=lambda rule: -rule.rank)


def builtin_rules() -> list[EngineRule]:
    """Those that only repeat the default, a prompt, are left out."""

    def group(
        text: str, decision: Decision, priority: int, names: Iterable[str], *modes: str
    ) -> list[EngineRule]:
        origin, rank = Origin(text, decision), BUILTIN_TIER + priority / 1000
        return [EngineRule(name, origin, rank, modes=modes) for name in names]

    read_only = [tools.READ, tools.SEARCH, "glob", "list_directory", "google_web_search"]
    read_only += ["get_internal_docs", "update_topic", "complete_task", *tools.TRACKER_TOOLS]
    read_only += ["read_mcp_resource", "list_mcp_resources", *tools.SUB_AGENTS[:2]]
    planning = ["exit_plan_mode", "ask_user", tools.FETCH, "activate_skill"]
    (hinted,) = group("plan mode asks before read-only MCP tools", Decision.ASK, 50, "*", "plan")
    return [
        *group("plan mode asks before these tools", Decision.ASK, 50, planning, "plan"),
        hinted._replace(server="*", annotated=True),
        *group("only plan mode can be left", Decision.DENY, 50, ["exit_plan_mode"]),
        *group("read-only tools", Decision.ALLOW, 50, read_only),
        *group("sub-agents", Decision.ALLOW, 50, [tools.DELEGATE], "default", "autoEdit"),
        *group("plan mode", Decision.DENY, 40, "*", "plan"),
    ]


def headless_rules(yolo: Origin | None) -> list[EngineRule]:
    """With nobody to ask, not even the known-safe commands run unless something allows them."""
    if yolo:
        return [EngineRule("*", yolo, BUILTIN_TIER + 0.998, redirects=True)]
    origin = Origin("in CI nobody answers a prompt", Decision.DENY)
    return [EngineRule(tools.SHELL, origin, BUILTIN_TIER + 0.01)]


DEFAULT = Origin("no rule matches", Decision.ASK, Role.DEFAULT)
