"""Times `diff` of each two real Claude Code policies of about 100 rules, beside their `check`."""

import statistics
from itertools import permutations

from benchmarks.check import hundred_rules
from benchmarks.processes import POLICYLINT, header, project_with, row, run, verdict

ROUNDS = 1


def main() -> None:
    header("CPU ms", "diff", "check", "diff / check")
    ratios = []
    for (before, old), (after, new) in permutations(hundred_rules(), 2):
        diffs, checks = [], []
        with project_with(old.files) as old_root, project_with(new.files) as root:
            diff = [POLICYLINT, "diff", "--old", str(old_root), "--new", str(root)]
            if not ratios:
                run(diff, root, (0,))  # warms up
            for _ in range(ROUNDS):
                diffs.append(run(diff, root, (0,)).cpu)
                checks += (run([POLICYLINT, "check"], own).cpu for own in (old_root, root))
        ours, unit = statistics.mean(diffs), statistics.mean(checks)
        ratios.append(ours / unit)
        row(f"{before} to {after} rules", f"{ours:.0f}", f"{unit:.0f}", f"{ratios[-1]:.1f}")
    print(f"\n- diff / check, median: {statistics.median(ratios):.1f}")
    verdict("diff / check, at worst", max(ratios), 10)


if __name__ == "__main__":
    main()
