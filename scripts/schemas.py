"""Writes the JSON Schemas in src/policylint/schemas/, each complete in itself.

python -m scripts.schemas
"""

import json
from pathlib import Path

from policylint.agents import AGENT_NAMES
from policylint.edits.compile.result import Cause, Fate
from policylint.edits.repair.obstacles import ObstacleKind
from policylint.model.finding import CHECK_IDS

FOLDER = Path(__file__).parents[1] / "src" / "policylint" / "schemas"

TEXT = {"type": "string"}
FLAG = {"type": "boolean"}
COUNT = {"type": "integer", "minimum": 0}
FROM_ONE = {"type": "integer", "minimum": 1}


def choice(*values):
    return {"enum": list(values)}


def many(item):
    return {"type": "array", "items": item}


def one_or_many(item):
    return {"anyOf": [item, many(item)]}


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

VERDICT = choice("proved", "refuted", "undecided")
PROOF = record(
    name=TEXT,
    agent=AGENT,
    verdict=VERDICT,
    witness=maybe(WITNESS),
    location=maybe(LOCATION),
    steps=told("A refutation's whole route. A write may have its `content`.", many(ACTION)),
    rests_on=told("The rules and settings that a proof needs.", many(LOCATION)),
    assumptions=many(TEXT),
    trust=told("The entries of `trust` that would accept the assumptions.", many(TEXT)),
    reason=maybe(TEXT),
)
FILES = many(record(path=TEXT, text=TEXT))
PLACED_RULE = {"rule": TEXT, "location": maybe(LOCATION)}
OBSTACLE = record(
    cause=choice(*ObstacleKind), message=TEXT, action=maybe(ACTION), location=maybe(LOCATION)
)
REPAIR_STEP = record(
    removed=maybe(TEXT),
    location=maybe(LOCATION),
    added=many(record(decision=DECISION, rule=TEXT)),
    reason=maybe(record(invariant=TEXT, action=ACTION, route=TEXT, stopped=FLAG)),
    still_runs=FLAG,
    sandbox=maybe(TEXT),
    trust=maybe(TEXT),
)
EXAMPLE = maybe(record(action=ACTION, before=DECISION, after=DECISION, sandboxed=FLAG))
WIDER = record(**PLACED_RULE, reason=TEXT, example=EXAMPLE, doubt=maybe(TEXT), cause=choice(*Cause))
GUARD = record(**PLACED_RULE, decision=DECISION)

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
    "prove": {"results": many(PROOF)},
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
        ),
        "loosened": many(
            record(
                key=choice("invariants", "trust", "ignore", "exclude", "programs", "effects"),
                subject=TEXT,
                message=TEXT,
                location=LOCATION,
                removed=FLAG,
                action=maybe(ACTION),
            )
        ),
    },
    "repair": {
        "verdict": VERDICT,
        "written": FLAG,
        "results": many(
            record(
                name=TEXT, agent=AGENT, before=VERDICT, verdict=VERDICT, obstacle=maybe(OBSTACLE)
            )
        ),
        "repairs": many(
            record(
                agent=AGENT,
                steps=many(REPAIR_STEP),
                changes=many(
                    record(action=ACTION, before=DECISION, after=DECISION, note=maybe(TEXT))
                ),
                notes=many(TEXT),
            )
        ),
        "files": FILES,
    },
    "compile": {
        "from": maybe(AGENT),
        "to": AGENT,
        "proved": FLAG,
        "written": FLAG,
        "files": FILES,
        "rules": many(
            record(
                **PLACED_RULE,
                decision=DECISION,
                carried=choice(*Fate),
                reason=maybe(TEXT),
                example=EXAMPLE,
            )
        ),
        "removed": many(WIDER),
        "unrestrained": many(WIDER),
        "stale": many(GUARD),
        "kept": many(GUARD),
        "invariants": many(PROOF),
        "notes": many(TEXT),
    },
    "replay": {
        "transcripts": COUNT,
        "damaged": COUNT,
        "skipped": COUNT,
        "results": many(
            record(
                agent=AGENT,
                actions=COUNT,
                decisions=record(allow=COUNT, ask=COUNT, deny=COUNT),
                prompts=many(
                    record(action=ACTION, count=FROM_ONE, rule=maybe(TEXT), obstacle=maybe(TEXT))
                ),
                denials=many(record(action=ACTION, count=FROM_ONE, **PLACED_RULE)),
                unused=many(record(**PLACED_RULE)),
                breaches=many(record(name=TEXT, action=ACTION, decision=DECISION, count=FROM_ONE)),
                exact=FLAG,
                notes=many(TEXT),
            )
        ),
    },
}
OVERVIEW = {
    "repositories": told(
        "Only in a run over several repositories, as is `causes`.",
        many(
            record(
                path=TEXT,
                counts={"type": "object", "additionalProperties": COUNT},
                failures=many(TEXT),
                note=maybe(TEXT),
            )
        ),
    ),
    "causes": many(record(kind=TEXT, cause=TEXT, repositories=FROM_ONE)),
}

INVARIANT = closed(
    "assert",
    name=told("What the invariant is called in reports.", TEXT),
    agents=told(
        "The agents that it applies to. Default: every agent found.",
        one_or_many(AGENT) | {"minItems": 1},
    ),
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
    reason=told("Why this is acceptable.", TEXT | {"pattern": r"\S"}),
)
CONFIG = closed(
    version=told("The version of this file's format.", {"const": 1}),
    extends=told("Bundled packs of invariants, or paths to your own.", maybe(one_or_many(TEXT))),
    invariants=told("What `policylint prove` must prove.", maybe(many(INVARIANT))),
    trust=told("Commands that proofs accept as harmless.", maybe(one_or_many(TEXT))),
    ignore=told("Findings to suppress, each with a reason.", maybe(many(IGNORE))),
    exclude=told("Folders whose nested projects are skipped.", maybe(one_or_many(TEXT))),
    programs=told("What your own programs can do.", maybe({"type": "object"})),
    effects=told("Your own effects, for `programs` and invariants.", maybe({"type": "object"})),
)


def schemas() -> dict[str, str]:
    found = {"config": {"title": "policylint.yaml", **CONFIG}}
    for command, members in OUTPUTS.items():
        title = f"policylint {command} --format json"
        found[command] = {"title": title, **record(version={"const": 1}, **members)}
        found[command]["properties"] |= OVERVIEW if command in ("check", "prove", "diff") else {}
        found[command]["definitions"] = DEFINITIONS
    draft = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return {f"{n}.schema.json": json.dumps(draft | s, indent=2) + "\n" for n, s in found.items()}


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
