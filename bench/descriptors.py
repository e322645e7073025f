"""What each step of the descriptors adds, what they cost, and how well they find disguised copies.

Usage: python bench/descriptors.py [accuracy] [steps] [speed] [copies]
"""

import sys
import tempfile
from pathlib import Path

from common import (
    MEASURES,
    data,
    example,
    json_lines,
    print_table,
    psb_files,
    psb_scores,
    shapeseek,
)

KINDS = ["turned", "mirrored", "rescaled", "subdivided", "simplified"]


def accuracy() -> None:
    runs = [
        "--descriptor dbs --fixed-targets",
        "--descriptor dbs-plus --no-rerank",
        "--descriptor dbs-plus",
        "--descriptor dbs-plus --turn 1",
    ]
    rows = [[run, *psb_scores(*run.split()).values()] for run in runs]
    print_table("PSB test, base classes", ["eval", *MEASURES], rows)


def steps() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        json_lines(example("descriptor_steps"), scratch, *psb_files("test"))
        matrices = sorted(Path(scratch).iterdir())
        rows = [[path.stem, *psb_scores("--distances", path).values()] for path in matrices]
    print_table("What each step of dbs-plus adds before the code", ["step", *MEASURES], rows)


def speed() -> None:
    files = psb_files("test")
    [ours] = json_lines(example("time_descriptors"), *files)
    each = 1e3 / len(files)
    rows: list[list[object]] = []
    for name in ["dbs", "dbs-plus"]:
        one, two = ours[f"{name}, 1"], ours[f"{name}, 2"]
        rows.append([name, one * each, one / two])
    columns = ["descriptor", "ms a model", "two threads over one"]
    print_table("Reading and describing PSB test on one thread", columns, rows)

    matchers = {name: seconds for name, seconds in ours.items() if name.endswith("matcher")}
    rows = [[name, s * each * 1e6, ours["plain matcher"] / s] for name, s in matchers.items()]
    print_table("Matching", ["matcher", "ns a pair", "times the plain dbs loop"], rows)

    sizes = {int(name.split()[0]): s for name, s in ours.items() if name.endswith("triangles")}
    rows = [[f"{size:,}", s * 1e3, s * 1e9 / size] for size, s in sizes.items()]
    print_table("dbs-plus on one thread", ["triangles", "ms", "ns a triangle"], rows)


def is_true_copy(original: Path, found: str) -> bool:
    """Whether `found` is the original, or verified to be the same shape or its mirror image."""
    if str(original) == found:
        return True
    [verdict] = shapeseek("compare", original, found)
    return verdict["relation"] in ("identical", "same-shape", "scaled", "mirrored")


def copies() -> None:
    library = data("prints", "voron2")
    files = sorted(path for path in library.rglob("*") if path.suffix.lower() == ".stl")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        json_lines(example("make_copies"), scratch, *files)
        for kind in KINDS:
            queries = [Path(scratch, kind, f"{at}.ply") for at in range(len(files))]
            hits = shapeseek("search", *queries, library, "-k", "1", "--index", f"{scratch}/index")
            missed = [
                f for f, hit in zip(files, hits, strict=True) if not is_true_copy(f, hit["path"])
            ]
            share = 100 * (1 - len(missed) / len(files))
            rows.append([kind, len(files), f"{share:.1f}", ", ".join(file.name for file in missed)])
    columns = ["copy, turned at random", "queries", "original first, %", "missed"]
    print_table("Finding the originals in prints/voron2", columns, rows)


def main() -> None:
    parts = {"accuracy": accuracy, "steps": steps, "speed": speed, "copies": copies}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
