"""Runs a command and writes what it alone used to a file, so that no wrapper's time is counted."""

import os
import sys
import time

if __name__ == "__main__":
    path, *command = sys.argv[1:]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.perf_counter() - start
    with open(path, "w") as file:
        print(
            (usage.ru_utime + usage.ru_stime) * 1000, wall * 1000, usage.ru_maxrss / 1000, file=file
        )
    sys.exit(os.waitstatus_to_exitcode(status))
