"""How long the `council` command takes, from its start to its exit.

Run: python benchmarks/start_up.py
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COUNCIL = Path(sys.executable).with_name("council")
RUNS = 9
HELP_TARGET = 300
COMMANDS = [["--help"], ["add", "--help"], ["list"], ["deliberate", "Should we ship on Friday?"]]


def cpu_of_children():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(arguments, folder):
    """Milliseconds on the clock, and of CPU time, which a busy machine moves less."""
    env = {"PATH": os.defpath, "COUNCIL_DATA_DIR": folder, "COUNCIL_EMBEDDING_MODEL": "none"}
    began, used = time.perf_counter(), cpu_of_children()
    subprocess.run(
        [COUNCIL, *arguments], cwd=folder, env=env, input=b"", capture_output=True, check=True
    )
    return 1000 * (time.perf_counter() - began), 1000 * (cpu_of_children() - used)


def main():
    print(f"Median of {RUNS} runs after a first, with SQLite and no model")
    cpu = {}
    with tempfile.TemporaryDirectory() as folder:
        for arguments in COMMANDS:
            _, *runs = [measure(arguments, folder) for _ in range(RUNS + 1)]
            clock, cpu[arguments[0]] = map(statistics.median, zip(*runs, strict=True))
            print(f"{clock:6.0f} ms  {cpu[arguments[0]]:6.0f} ms CPU  council", *arguments)
    if cpu["--help"] > HELP_TARGET:
        sys.exit(f"council --help is over its {HELP_TARGET} ms.")


if __name__ == "__main__":
    main()
