"""Asks z3. Importing this module imports z3."""

import ctypes
import time
from threading import Thread

import z3

from policylint.solver.answers import Absent, Answer, Found, Query, Undecided
from policylint.solver.cancellation import checkpoint
from policylint.solver.smtlib import VARIABLE, Unencodable, smtlib

# A count of z3's own steps, not seconds, so that every machine gives the same answer.
RESOURCE_LIMIT = 150_000
# The count leaves out much of z3's work on a large regex, where it would not bound the time.
_LONGEST_QUERY = 40_000
# Nor does it always on a small one. This is far more than the count takes when it does.
_MOST_CPU_SECONDS = 5


def ask_z3(query: Query, resource_limit: int = RESOURCE_LIMIT) -> Answer:
    try:
        text = smtlib(query)
    except Unencodable as error:
        return Undecided(str(error))
    if len(text) > _LONGEST_QUERY:
        return Undecided("the question is too large for the solver's limits")
    context = z3.Context()  # a fresh one, so that earlier queries cannot sway the count
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=resource_limit, ctrl_c=False)
    solver.from_string(text)
    result = _check_interruptibly(solver)
    if result == z3.unsat:
        return Absent((query,))
    if result != z3.sat:
        return Undecided("z3 reached its resource limit")
    value = z3.simplify(solver.model().eval(z3.String(VARIABLE, context), model_completion=True))
    return Found(_text(value)) if z3.is_string_value(value) else Undecided("z3 gave no example")


def _check_interruptibly(solver: z3.Solver) -> z3.CheckSatResult | None:
    """z3 runs on a thread of its own, so that this one still sees Ctrl-C and cancellation."""
    results = []
    worker = Thread(target=lambda: results.append(solver.check()), daemon=True)
    worker.start()
    until = time.process_time() + _MOST_CPU_SECONDS
    try:
        while worker.is_alive() and time.process_time() < until:
            worker.join(0.02)
            checkpoint()
        return results[0] if results else None
    finally:
        if worker.is_alive():
            solver.interrupt()
            worker.join(0.5)


def _text(value: z3.SeqRef) -> str:
    length = z3.Z3_get_string_length(value.ctx_ref(), value.as_ast())
    points = (ctypes.c_uint * length)()
    z3.Z3_get_string_contents(value.ctx_ref(), value.as_ast(), length, points)
    return "".join(map(chr, points))
