"""Asks z3. Importing this module imports z3."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import z3

from policylint.solver.answers import Undecided
from policylint.solver.cancellation import checkpoint

# A count of z3's own steps, not seconds, so that every machine gives the same answer.
RESOURCE_LIMIT = 50_000_000
# On a regular expression each step is far dearer.
REGEX_RESOURCE_LIMIT = 300_000
# On a few of those the count stands still. This is far more than it takes when it does not.
_MOST_CPU_SECONDS = 20
_LARGE = 20_000  # characters; from here on, z3's SAT solver is worth the time to set it up

_thread = threading.local()  # a z3 context must not be shared between threads


class Model(NamedTuple):
    """The Booleans that are true, and the value of the one string, if there is one."""

    true: frozenset[str]
    text: str | None = None


class Unsat(NamedTuple):
    """`core` names the labelled assertions that cannot hold together."""

    core: frozenset[str]


def solve(script: str, resource_limit: int = RESOURCE_LIMIT) -> Model | Unsat | Undecided:
    if len(script) > _LARGE and script.startswith("(set-logic QF_UF)") and ":named" not in script:
        # What a context has seen steers the search, and so whether a hard one ends in time.
        solver = z3.SolverFor("QF_FD", ctx=z3.Context())
    else:
        solver = z3.SimpleSolver(ctx=_context())
        solver.set(unsat_core=":named" in script)
        solver.set("core.minimize", True)
    solver.set(rlimit=resource_limit, ctrl_c=False)
    solver.from_string(script)
    result = _interruptibly(solver.check, solver.ctx)
    if result == z3.unsat:
        return Unsat(frozenset(label.decl().name() for label in solver.unsat_core()))
    return _model(solver.model()) if result == z3.sat else Undecided("z3 gave no answer")


def optimise(script: str) -> Model | Unsat | Undecided:
    """A model in which the unmet `assert-soft`s weigh least."""
    optimiser = z3.Optimize(ctx=_context())
    optimiser.set(rlimit=RESOURCE_LIMIT, ctrl_c=False)
    optimiser.from_string(script)
    result = _interruptibly(optimiser.check, optimiser.ctx)
    if result == z3.unsat:
        return Unsat(frozenset())
    return _model(optimiser.model()) if result == z3.sat else Undecided("z3 gave no answer")


def _context() -> z3.Context:
    if getattr(_thread, "context", None) is None:
        _thread.context = z3.Context()
    return _thread.context


def _interruptibly(
    check: Callable[[], z3.CheckSatResult], context: z3.Context
) -> z3.CheckSatResult:
    """z3 runs on a thread of its own, so that this one still sees Ctrl-C and cancellation."""
    results = []
    worker = threading.Thread(target=lambda: results.append(check()), daemon=True)
    worker.start()
    until = time.process_time() + _MOST_CPU_SECONDS
    try:
        while worker.is_alive() and time.process_time() < until:
            worker.join(0.02)
            checkpoint()
        return results[0] if results else z3.unknown
    finally:
        if worker.is_alive():
            _thread.context = None
            context.interrupt()
            worker.join(0.5)


def _model(model: z3.ModelRef) -> Model:
    values = {variable.name(): model[variable] for variable in model.decls()}
    strings = (v for v in values.values() if z3.is_expr(v) and z3.is_string_value(v))
    true = frozenset(name for name, value in values.items() if z3.is_true(value))
    return Model(true, next(map(_text, strings), None))


def _text(value: z3.SeqRef) -> str:
    length = z3.Z3_get_string_length(value.ctx_ref(), value.as_ast())
    points = (ctypes.c_uint * length)()
    z3.Z3_get_string_contents(value.ctx_ref(), value.as_ast(), length, points)
    return "".join(map(chr, points))
