"""Boolean formulas, as SMT-LIB text."""

from collections.abc import Iterable

TRUE, FALSE = "true", "false"


def all_of(formulas: Iterable[str]) -> str:
    return _joined("and", formulas, TRUE, FALSE)


def any_of(formulas: Iterable[str]) -> str:
    return _joined("or", formulas, FALSE, TRUE)


def negated(formula: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(formula) or f"(not {formula})"


def implies(condition: str, consequence: str) -> str:
    return consequence if condition == TRUE else f"(=> {condition} {consequence})"


def _joined(operator: str, formulas: Iterable[str], neutral: str, decisive: str) -> str:
    operands = dict.fromkeys(formulas)
    operands.pop(neutral, None)
    if decisive in operands:
        return decisive
    if len(operands) > 1:
        return f"({operator} {' '.join(operands)})"
    return next(iter(operands), neutral)


def comment(text: str) -> str:
    """Whatever the text holds, it stays a comment."""
    return "; " + text.encode("unicode_escape").decode().replace("\\\\", "\\")


def declared(name: str, about: str = "", sort: str = "Bool") -> str:
    return f"(declare-const {name} {sort})" + (f"  {comment(about)}" if about else "")


def script(logic: str, lines: Iterable[str]) -> str:
    return "\n".join([f"(set-logic {logic})", *lines, "(check-sat)\n"])
