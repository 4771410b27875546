"""Chooses the cheapest set of options that meets some conditions, with z3's optimiser."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Mapping
from typing import NamedTuple

from policylint.solver.cancellation import checkpoint

# A count of z3's own steps, so that every machine makes the same choice.
RESOURCE_LIMIT = 20_000_000


class Formula(NamedTuple):
    """Build one with the functions below, which fold constants away."""

    operator: str
    operands: tuple[Formula, ...] = ()
    option: Hashable = None


TRUE, FALSE = Formula("true"), Formula("false")


def chosen(option: Hashable) -> Formula:
    return Formula("chosen", option=option)


def negated(formula: Formula) -> Formula:
    if formula in (TRUE, FALSE):
        return FALSE if formula == TRUE else TRUE
    return formula.operands[0] if formula.operator == "not" else Formula("not", (formula,))


def all_of(formulas: Iterable[Formula]) -> Formula:
    return _joined("and", formulas, TRUE)


def any_of(formulas: Iterable[Formula]) -> Formula:
    return _joined("or", formulas, FALSE)


def implies(condition: Formula, consequence: Formula) -> Formula:
    return any_of([negated(condition), consequence])


def _joined(operator: str, formulas: Iterable[Formula], neutral: Formula) -> Formula:
    operands = tuple(dict.fromkeys(formula for formula in formulas if formula != neutral))
    if negated(neutral) in operands:
        return negated(neutral)
    return Formula(operator, operands) if len(operands) > 1 else next(iter(operands), neutral)


def holds(formula: Formula, options: Container[Hashable]) -> bool:
    """Whether it is true once just these options are chosen."""
    if formula.operator == "chosen":
        return formula.option in options
    values = (holds(operand, options) for operand in formula.operands)
    if formula.operator == "not":
        return not next(values)
    return all(values) if formula.operator in ("and", "true") else any(values)


def cheapest(required: Iterable[Formula], wishes: Mapping[Formula, int]) -> set[Hashable] | None:
    """The options to choose so that all of `required` hold, and the unmet wishes weigh least.

    None if there is no such choice. At the resource limit, the best one that was found by then.
    """
    import z3

    names: dict[Hashable, str] = {}

    def text(formula: Formula) -> str:
        if formula.operator == "chosen":
            return names.setdefault(formula.option, f"x{len(names)}")
        operands = " ".join(map(text, formula.operands))
        return f"({formula.operator} {operands})" if operands else formula.operator

    hard = [f"(assert {text(formula)})" for formula in required]
    soft = [f"(assert-soft {text(wish)} :weight {weight})" for wish, weight in wishes.items()]
    declared = [f"(declare-const {name} Bool)" for name in names.values()]
    context = z3.Context()  # a fresh one, so that earlier questions cannot sway the choice
    optimiser = z3.Optimize(ctx=context)
    optimiser.set(rlimit=RESOURCE_LIMIT, ctrl_c=False)
    optimiser.from_string("\n".join([*declared, *hard, *soft]))
    checkpoint()
    result = optimiser.check()
    if result == z3.unsat:
        return None
    model = optimiser.model()
    if result != z3.sat and not all(z3.is_true(model.eval(a)) for a in optimiser.assertions()):
        return None
    true = {variable.name() for variable in model.decls() if z3.is_true(model[variable])}
    return {option for option, name in names.items() if name in true}
