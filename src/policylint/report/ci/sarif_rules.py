"""Describes each kind of SARIF result, with the properties that GitHub's code scanning reads."""

import os
from typing import NamedTuple

from policylint.checks.pages import load_page
from policylint.model.finding import CHECK_IDS
from policylint.model.source import Json
from policylint.report.markup import plain

_LONGEST_DESCRIPTION = 1024  # GitHub's limit
# GitHub shows 7.0 to 8.9 as high, and 4.0 to 6.9 as medium. A note is no security alert.
_SECURITY_SEVERITIES = {"error": "8.0", "warning": "5.5"}
_ACCESS_CONTROL = 284
_WEAKNESSES = {
    "guard-bypass": 424,
    "guard-gap": 184,
    "one-off-rule": 1164,
    "overbroad-allow": 732,
    "prompts-off": 862,
    "redundant-rule": 1164,
    "secret-in-rule": 798,
    "self-escalation": 269,
    "unused-ignore": 1164,
}
_NO_RISK = ("overbroad-deny",)


class _Kind(NamedTuple):
    level: str
    page: str
    summary: str
    why: str


_KINDS = {
    "refuted": _Kind(
        "error",
        "invariants.md",
        "An action breaks an invariant",
        "The agent can take these steps, and the invariant says that it cannot. Narrow the rule"
        " that lets them through, or run `policylint repair`.",
    ),
    "undecided": _Kind(
        "warning",
        "limits.md",
        "The analysis could not settle a question",
        "Nothing was shown either way. The message names what the answer depends on.",
    ),
    "unused-ignore": _Kind(
        "note",
        "check.md",
        "An ignore in policylint.yaml matches no finding",
        "It would hide the finding if that came back. Remove the entry.",
    ),
    "new-effect": _Kind(
        "warning",
        "diff.md",
        "A newly permitted action has an effect",
        "After this change the agent can have this effect with no prompt. If that was not meant,"
        " narrow the rule.",
    ),
    "wider": _Kind(
        "warning",
        "diff.md",
        "An action is newly permitted",
        "The policy decides this action more freely than before. Check that this was meant.",
    ),
    "narrower": _Kind(
        "note",
        "diff.md",
        "An action is newly stopped",
        "The policy decides this action more strictly than before, which may stop everyday work.",
    ),
    "loosened": _Kind(
        "error",
        "diff.md",
        "policylint.yaml asks for less",
        "An invariant was removed or weakened, or an entry now excuses something. Later runs may"
        " pass where they failed, so have the file's owners review it.",
    ),
}


def sarif_rule(id: str) -> Json:
    kind = _of_check(id) if id in CHECK_IDS else _KINDS[id]
    weakness = _WEAKNESSES.get(id, _ACCESS_CONTROL)
    manual = os.environ.get("POLICYLINT_DOCS_URL", "").rstrip("/")
    link = f"https://cwe.mitre.org/data/definitions/{weakness}.html"
    link = f"{manual}/{kind.page}" if manual else link
    properties: Json = {
        "tags": ["maintainability"],
        "precision": "low" if id == "undecided" else "high",
        "problem.severity": "recommendation" if kind.level == "note" else kind.level,
    }
    if id not in _NO_RISK and (severity := _SECURITY_SEVERITIES.get(kind.level)):
        tags = ["security", f"external/cwe/cwe-{weakness}"]
        properties |= {"tags": tags, "security-severity": severity}
    description = " ".join(kind.why.partition("\n\n")[0].split())
    more = f"\n\n`policylint rules {id}` shows examples." * (id in CHECK_IDS)
    return {
        "id": id,
        "name": id.title().replace("-", ""),
        "shortDescription": {"text": kind.summary},
        "fullDescription": {"text": description[:_LONGEST_DESCRIPTION]},
        "help": {
            "text": f"{kind.why}{more}",
            "markdown": f"**{plain(kind.summary)}**\n\n{kind.why}{more}\n\n[More]({link})",
        },
        "helpUri": link,
        "defaultConfiguration": {"level": kind.level},
        "properties": properties,
    }


def _of_check(id: str) -> _Kind:
    """A page names its usual severity first."""
    page = load_page(id)
    level = next((own for own in _SECURITY_SEVERITIES if page.severity.startswith(own)), "note")
    return _Kind(level, f"checks/{id}.md", page.summary, page.why)
