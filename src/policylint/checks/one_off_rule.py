"""A saved approval that will hardly match again."""

import re
from collections.abc import Iterator
from functools import lru_cache

from policylint.checks.context import Context
from policylint.checks.dead_rules import find_dead_rules
from policylint.model.action import Decision, Kind
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.glob import Glob, pieces

_LONGEST_REUSABLE = 160
_LONGEST_SEARCHED = 400  # some of the signs take quadratic time or more
_SIGNS = (
    (r"\n", "spans several lines"),
    (r"\b(?:commit|tag)\b.* (?:-[a-z]*m|--message)[ =]*[\"'][^\"']*\w \w", "holds one message"),
    (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "holds a generated id"),
    (r"(?<![\w#-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}(?![\w-])", "names one revision or hash"),
    (r"^(?:sudo )?kill(?: -\w+)? \d{3,}|\bps -p \d{3,}", "names one process"),
    (r"\b20\d\d-?[01]\d-?[0-3]\d(?:\b|[T_])", "holds a date"),
    (r"\b(?:pr|issue|run) (?:view|checks|diff|comment|edit|merge|watch) \d+", "names one item"),
    (r"/tmp/(?:tmp[._]?\w{6,}|\S*\d{5,})|/var/folders/", "names a temporary file"),
)


def run(context: Context) -> Iterator[Finding]:
    dead = context.once(find_dead_rules)
    reported = {rule.origin for rule in (*dead.contradicted, *dead.shadowed, *dead.redundant)}
    for origin, entries in context.policy.written.items():
        if origin.decision is not Decision.ALLOW or origin in reported or not origin.span:
            continue
        signs = [_sign(glob) for rule in entries for glob in rule.globs]
        if signs and all(signs):
            yield Finding(
                "one-off-rule",
                Severity.INFO,
                f"this saved approval will hardly match again: it {signs[0]}",
                origin.span,
                origin.text,
                label="matches one past command",
                help="remove it",
                remedies=(Remedy("Remove the one-off rule", (origin,)),),
            )


@lru_cache(maxsize=4096)
def _sign(glob: Glob) -> str | None:
    if glob.kind is not Kind.SHELL:
        return None
    text = " ".join(pieces(glob.text))
    start = text[:_LONGEST_SEARCHED]
    sign = next((sign for regex, sign in _SIGNS if re.search(regex, start)), None)
    return sign or ("is one very long command" if len(text) > _LONGEST_REUSABLE else None)
