"""Runs the benchmarks beside their peers, and prints their tables.

By default each takes a quick size. --full takes those of docs/benchmarks.md, and redraws the
README's plot. bench/requirements.txt lists the peers.
"""

import argparse
import subprocess
import sys
from pathlib import Path

#: Each benchmark, with the arguments of its full size.
BENCHMARKS = {
    "retrieval": ["--full"],
    "descriptors": [],
    "deep": ["--models", "905"],
    "readers": ["--threads", "1"],
    "step": [],
    "duplicates": ["--full"],
    "scale": ["10000", "100000", "1000000"],
    "extremes": ["--full"],
    "refresh": ["--count", "100000"],
    "parts": [],
    "web": ["--models", "100000", "--seconds", "60"],
    "python": [],
    "hostile": [],
    "robustness": ["--kills", "200"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(BENCHMARKS)}")
    parser.add_argument("--full", action="store_true")
    options, failed = parser.parse_args(), []
    if unknown := set(options.only) - set(BENCHMARKS):
        parser.error(f"there is no benchmark called {', '.join(unknown)}")
    for name in options.only or BENCHMARKS:
        script = Path(__file__).with_name(f"{name}.py")
        # One that lacks its peers should not stop the rest.
        if subprocess.call([sys.executable, script, *BENCHMARKS[name] * options.full]) != 0:
            failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
