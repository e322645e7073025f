"""What every benchmark needs: the binary, the data, a clock and a way to report."""

import argparse
import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parent.parent
MEASURES = ["nn", "ft", "st", "e", "dcg", "map"]


def is_full(description: str | None) -> bool:
    """Parses the arguments of a benchmark that has just two sizes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--full", action="store_true", help="use the sizes that the docs report")
    return bool(parser.parse_args().full)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. Indexes that are made meanwhile go with it."""
    with tempfile.TemporaryDirectory() as name:
        os.environ["SHAPESEEK_HOME"] = str(Path(name, "home"))
        yield Path(name)


def build(*target: str) -> Path:
    """Builds one executable in the release profile and returns its path."""
    command = ["cargo", "build", "--release", "--quiet", "--message-format=json"]
    # The whole workspace, so that dependencies keep one set of features and are built once.
    command += ["--workspace", *target]
    messages = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    built = [json.loads(line).get("executable") for line in messages.stdout.splitlines()]
    return Path([path for path in built if path][-1])


@cache
def binary() -> Path:
    """The shapeseek command: `SHAPESEEK_BINARY`, or one built from this checkout."""
    given = os.environ.get("SHAPESEEK_BINARY")
    return Path(given) if given else build("--bin", "shapeseek")


@cache
def example(name: str) -> Path:
    """A cargo example, built from this checkout."""
    return build("--example", name)


def data(*inside: str) -> Path:
    """A path in the public data sets. Without them the benchmark is skipped."""
    folder = os.environ.get("SHAPESEEK_DATA")
    if not folder:
        print("skipped: set SHAPESEEK_DATA to the folder that holds psb/, prints/ and formats/")
        sys.exit(0)
    return Path(folder, *inside)


def psb_files(split: str) -> list[Path]:
    """The models of PSB's `train` or `test` split that are present."""
    lines = data("psb", "cla", "base", f"{split}.cla").read_text().splitlines()
    paths = [data("psb", "db", f"m{line.strip()}.off") for line in lines if line.strip().isdigit()]
    return [path for path in paths if path.exists()]


def json_lines(*command: str | Path) -> list[dict[str, Any]]:
    """Runs a command that prints one JSON object a line. Status 1 only means skipped files."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{command[0]} ended with status {done.returncode}: {done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def shapeseek(*arguments: str | Path) -> list[dict[str, Any]]:
    """Runs shapeseek and returns its results."""
    return json_lines(binary(), *arguments, "--format", "json")


def psb_scores(*options: str | Path) -> dict[str, float]:
    """What `eval` gives on PSB's test split."""
    classes = data("psb", "cla", "base", "test.cla")
    [scores] = shapeseek("eval", data("psb", "db"), "--classes", classes, *options)
    return {measure: scores[measure] for measure in MEASURES}


class Stopwatch:
    """Adds up the seconds in its `with` blocks. Processor time includes that of ended children."""

    wall = cpu = 0.0

    def __enter__(self) -> Self:
        self._add(-1)
        return self

    def __exit__(self, *_: object) -> None:
        self._add(1)

    def _add(self, sign: int) -> None:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.wall += sign * time.perf_counter()
        self.cpu += sign * (time.process_time() + children.ru_utime + children.ru_stime)


def best_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of a few runs: the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def print_table(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints a Markdown table, with the machine that it was measured on."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        return str(value)

    print(f"\n## {title} ({platform.machine()}, {os.cpu_count()} cores)\n")
    for row in [columns, ["---"] * len(columns), *rows]:
        print("| " + " | ".join(cell(value) for value in row) + " |", flush=True)
