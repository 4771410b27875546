"""Runs the benchmarks: all of them, or those that are named. Needs Linux, git, pip and npm."""

import argparse
import os
import platform
import subprocess
import sys

from benchmarks.processes import python_environment

BENCHMARKS = {
    "check": "one `check` of about 100 rules, beside agnix and an earlier release",
    "other_linters": "the same beside three other linters",
    "diff": "`diff` of two unrelated real policies, against `check`",
    "policies": "`check` on each real policy: the slowest against the median",
    "scaling": "time and memory at 50, 500 and 5,000 rules",
    "invariants": "one invariant, over all packs and real policies",
    "monorepo": "finding and checking 50 policies among 100,000 files",
    "repositories": "`check` and `prove` over 100 and 1,000 checkouts",
    "mistakes": "planted mistakes that each tool finds, and its warnings on the repaired twins",
    "solver": "the derivative walk against z3, on the queries of real policies",
    "editor": "from an edit to its diagnostics",
    "editor_memory": "the language server's memory over 2,000 edits",
    "replay": "time and memory as a transcript grows",
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name:15}{summary}" for name, summary in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    failed = []
    for name in names:
        print(f"\n## {name}: {BENCHMARKS[name]} (load {os.getloadavg()[0]:.1f})\n", flush=True)
        # A process each, so that none inherits another's caches or peak memory.
        command = [sys.executable, "-u", "-m", f"benchmarks.{name}"]
        if subprocess.run(command, env=python_environment()).returncode:
            failed.append(name)
    if failed:
        print(f"\ndid not finish: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
