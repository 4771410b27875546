"""Bounds on input, far above real use. Past one, a `LimitError` is raised."""

from policylint.model.errors import LimitError
from policylint.model.source import Span

MAX_FILE_BYTES = 2_000_000
MAX_NESTING = 64
MAX_RULES = 20_000
MAX_VARIANTS = 1_000
MAX_PATTERN_LENGTH = 20_000
MAX_WILDCARDS = 100
MAX_REPETITION = 1_000


def check_pattern(text: str, span: Span | None, wildcards: str) -> None:
    """`wildcards` are the characters that stand for others in this kind of pattern."""
    if len(text) > MAX_PATTERN_LENGTH:
        message = f"a pattern is longer than the limit of {MAX_PATTERN_LENGTH:,} characters"
        raise LimitError(message, span)
    if len(text) > MAX_WILDCARDS and sum(map(text.count, wildcards)) > MAX_WILDCARDS:
        raise LimitError(f"a pattern has more wildcards than the limit of {MAX_WILDCARDS}", span)


def check_rule_count(count: int, span: Span | None) -> None:
    if count > MAX_RULES:
        raise LimitError(f"more rules than the limit of {MAX_RULES:,}", span)


def check_variant_count(count: int, span: Span | None) -> None:
    """Each is a whole policy, which every check then goes through."""
    if count > MAX_VARIANTS:
        what = "sub-agents, skills or workspaces with rules"
        raise LimitError(f"more {what} than the limit of {MAX_VARIANTS:,}", span)
