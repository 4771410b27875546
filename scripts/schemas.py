"""Writes the JSON Schemas in src/policylint/schemas/, each complete in itself.

python -m scripts.schemas
"""

import json
from pathlib import Path

from policylint.agents import AGENT_NAMES
from policylint.model.finding import CHECK_IDS

FOLDER = Path(__file__).parents[1] / "src" / "policylint" / "schemas"

TEXT = {"type": "string"}
FLAG = {"type": "boolean"}
FROM_ONE = {"type": "integer", "minimum": 1}


def choice(*values):
    return {"enum": list(values)}


def many(item):
    return {"type": "array", "items": item}


def maybe(schema):
    return {"anyOf": [schema, {"type": "null"}]}


def record(**members):
    """Later releases may add members to an output, so others are not ruled out."""
    return {"type": "object", "required": list(members), "properties": members}


def closed(*required, **members):
    return record(**members) | {"required": list(required), "additionalProperties": False}


def told(description, schema):
    return {"description": description} | schema


def ref(name):
    return {"$ref": f"#/definitions/{name}"}


AGENT, DECISION = choice(*AGENT_NAMES), choice("allow", "ask", "deny")
ACTION, LOCATION, WITNESS = ref("action"), ref("location"), ref("witness")
DEFINITIONS = {
    "action": {
        "oneOf": [
            record(kind=choice("shell"), command=TEXT),
            record(kind=choice("read", "write"), path=TEXT),
            record(kind=choice("fetch"), url=TEXT),
            record(kind=choice("mcp"), server=TEXT, tool=TEXT),
            record(kind=choice("tool"), name=TEXT),
        ]
    },
    "location": told(
        "Counted from 1, in characters. The end is the first character after the place.",
        record(path=TEXT, line=FROM_ONE, column=FROM_ONE, end_line=FROM_ONE, end_column=FROM_ONE),
    ),
    "witness": record(action=ACTION, decision=DECISION),
}

FIX = record(
    title=TEXT, safe=FLAG, edits=many(record(location=LOCATION, text=TEXT)), changes=many(TEXT)
)
FINDING = record(
    check=TEXT,
    severity=choice("error", "warning", "info"),
    agent=AGENT,
    message=TEXT,
    location=LOCATION,
    rule=maybe(TEXT),
    related=many(record(location=LOCATION, message=TEXT)),
    witness=maybe(WITNESS),
    notes=many(TEXT),
    help=maybe(TEXT),
    fix=maybe(FIX),
    fingerprint=TEXT,
)
SOURCE = choice("rule", "builtin", "default")
STEP = record(action=ACTION, decision=DECISION, source=SOURCE, rule=TEXT, location=maybe(LOCATION))
CHANGE = {
    "action": ACTION,
    "before": DECISION,
    "after": DECISION,
    "direction": choice("wider", "narrower"),
    "location": maybe(LOCATION),
    "rule": TEXT,
    "removed": FLAG,
    "variant": maybe(TEXT),
    "note": maybe(TEXT),
}
FILE_STATUS = choice("added", "removed", "modified", "invalid")

OUTPUTS = {
    "check": {
        "files": many(record(path=TEXT, agent=AGENT)),
        "findings": many(FINDING),
        "undecided": many(record(check=TEXT, location=LOCATION, reason=TEXT)),
        "unused_ignores": many(record(check=TEXT, rule=maybe(TEXT), location=LOCATION)),
        "failures": many(TEXT),
    },
    "explain": {
        "results": many(
            record(
                agent=AGENT,
                decision=DECISION,
                source=SOURCE,
                loads=FLAG,
                sandboxed=FLAG,
                trace=many(STEP),
                notes=many(TEXT),
            )
        )
    },
    "prove": {
        "results": many(
            record(
                name=TEXT,
                agent=AGENT,
                verdict=choice("proved", "refuted", "undecided"),
                witness=maybe(WITNESS),
                location=maybe(LOCATION),
                assumptions=many(TEXT),
                reason=maybe(TEXT),
            )
        )
    },
    "diff": {
        "results": many(
            record(
                agent=AGENT,
                verdict=choice("equal", "wider", "narrower", "mixed", "undecided"),
                changes=many(record(**CHANGE)),
                effects=many(record(effect=TEXT, reason=TEXT, **CHANGE)),
                files=many(record(path=TEXT, status=FILE_STATUS, reason=maybe(TEXT))),
                reason=maybe(TEXT),
                notes=many(TEXT),
            )
        )
    },
}

INVARIANT = closed(
    "assert",
    name=told("What the invariant is called in reports.", TEXT),
    agents=told("The agents that it applies to. Default: every agent found.", many(AGENT)),
    routes=told(
        "`all` also counts commands that reach the same files or effects; `direct` does not.",
        choice("all", "direct"),
    ),
    **{"assert": told("`never`, `block`, `always` or `only`, then a set of actions.", TEXT)},
)
IGNORE = closed(
    "check",
    "reason",
    check=told("The check to suppress.", choice(*CHECK_IDS)),
    rule=told("Only at this rule, as it is written.", TEXT),
    path=told("Only in this file.", TEXT),
    reason=told("Why this is acceptable.", TEXT | {"minLength": 1}),
)
CONFIG = closed(
    version=told("The version of this file's format.", {"const": 1}),
    extends=told("Bundled packs of invariants, or paths to your own.", maybe(many(TEXT))),
    invariants=told("What `policylint prove` must prove.", maybe(many(INVARIANT))),
    trust=told("Commands that proofs accept as harmless.", maybe(many(TEXT))),
    ignore=told("Findings to suppress, each with a reason.", maybe(many(IGNORE))),
    exclude=told("Folders whose nested projects `check` skips.", maybe(many(TEXT))),
    programs=told("What your own programs can do.", maybe({"type": "object"})),
    effects=told("Your own effects, for `programs` and invariants.", maybe({"type": "object"})),
)


def schemas() -> dict[str, str]:
    found = {"config": {"title": "policylint.yaml", **CONFIG}}
    for command, members in OUTPUTS.items():
        title = f"policylint {command} --format json"
        found[command] = {"title": title, **record(version={"const": 1}, **members)}
        found[command]["definitions"] = DEFINITIONS
    draft = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return {f"{n}.schema.json": json.dumps(draft | s, indent=2) + "\n" for n, s in found.items()}


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
