"""A query as a Boolean formula, for those that hold by their `and`, `or` and `not` alone."""

from policylint.model.pattern import Complement, Intersection, Pattern, Union
from policylint.solver import logic
from policylint.solver.answers import Query
from policylint.solver.order import in_order


def boolean_script(query: Query) -> str:
    """Any other Pattern is a Boolean: whether it matches. Only `unsat` says anything."""
    atoms: dict[Pattern, str] = {}

    def formula(pattern: Pattern) -> str:
        match pattern:
            case Intersection(parts=parts):
                return logic.all_of(map(formula, in_order(parts)))
            case Union(options=options):
                return logic.any_of(map(formula, in_order(options)))
            case Complement(inner=inner):
                return logic.negated(formula(inner))
        return atoms.setdefault(pattern, f"matches{len(atoms)}")

    facts = [*map(formula, query.inside), *(logic.negated(formula(own)) for own in query.outside)]
    lines = [*map(logic.declared, atoms.values()), *(f"(assert {own})" for own in facts)]
    return logic.script("QF_UF", lines)
