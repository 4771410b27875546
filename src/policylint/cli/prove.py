"""`policylint prove`."""

import os
import re
from argparse import ArgumentParser, Namespace

from policylint.cli import options
from policylint.cli.output import print_result
from policylint.proofs.prove import Proofs
from policylint.proofs.verdicts import Verdict
from policylint.report.proof_text import render_proofs
from policylint.solver.smtlib import script

_EXIT_CODES = {
    Verdict.PROVED: options.CLEAN,
    Verdict.REFUTED: options.FAILED,
    Verdict.UNDECIDED: options.UNDECIDED,
}
_QUERY_FILE = re.compile(r"\d{3,}-[a-z0-9-]*-\d+\.(?:un)?sat\.smt2")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="a project folder or a policy file")
    help = "prove this in place of policylint.yaml's invariants (repeatable)"
    add("--assert", dest="assertions", action="append", metavar="TEXT", help=help)
    add("--strict", action="store_true", help="an assumption not under `trust` leaves it undecided")
    add("--emit-smt", metavar="DIR", help="write each query there, for another solver to check")
    options.add_agent(parser)
    options.add_user(parser, default=False)
    options.add_format(parser, *options.CI_FORMATS)


def run(arguments: Namespace) -> int:
    project = options.open_project(arguments.path, arguments)
    proofs = project.prove(arguments.assertions, strict=arguments.strict)
    if arguments.emit_smt:
        _write_queries(proofs, arguments.emit_smt)
    print_result(proofs, render_proofs, arguments.format, project)
    return _EXIT_CODES[proofs.verdict]


def _write_queries(proofs: Proofs, folder: str) -> None:
    """A file's name ends with the answer that a solver should give. An earlier run's files go."""
    os.makedirs(folder, exist_ok=True)
    for name in filter(_QUERY_FILE.fullmatch, os.listdir(folder)):
        os.remove(os.path.join(folder, name))
    for number, proof in enumerate(proofs.results, 1):
        words = re.findall(r"[a-z0-9]+", proofs.secrets.mask(proof.name).lower())
        stem = f"{number:03}-{'-'.join(words)[:60]}-{proof.agent}"
        answer = "sat" if proof.verdict is Verdict.REFUTED else "unsat"
        for index, query in enumerate(proof.queries, 1):
            with open(os.path.join(folder, f"{stem}-{index}.{answer}.smt2"), "w") as file:
                file.write(script(query))
