"""Search in large indexes of generated and real models, beside FAISS on the same codes.

Usage: python bench/scale.py [--keep FOLDER] [MODELS...]

A million models take about 20 minutes of one core to describe, so --keep stores them for next time.
Everything runs on one thread, except the whole command.
"""

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from common import (
    Stopwatch,
    best_seconds,
    binary,
    data,
    example,
    json_lines,
    print_table,
    psb_files,
    scratch_folder,
)
from numpy.typing import NDArray

Floats = NDArray[np.float32]

POSES, VARIANTS, LENGTH, NORM = 2, 48, 512, 250
KINDS = ["real", "generated"]
FLAT_QUERIES = 3
#: The dimensions that FAISS's quantisers see. Codes begin with their strongest.
PREFIX = 256


class Queries:
    """What the scale example wrote: each query's variants, and its true tenth distance."""

    def __init__(self, path: Path) -> None:
        rows = np.fromfile(path, np.float32).reshape(-1, 1 + POSES * VARIANTS * LENGTH)
        self.tenth: Floats = rows[:, 0] * NORM
        self.variants: Floats = rows[:, 1:].reshape(-1, POSES, VARIANTS, LENGTH)


def blocks(codes: NDArray[np.int8], length: int) -> Iterator[Floats]:
    for start in range(0, len(codes), 50_000):
        yield codes[start : start + 50_000, :length].astype(np.float32)


def flat_ms(codes: NDArray[np.int8], queries: Queries) -> float:
    watch = Stopwatch()
    for pose in range(POSES):
        index = faiss.IndexFlatL2(LENGTH)
        for block in blocks(codes[:, pose], LENGTH):
            index.add(block)
        with watch:
            for variants in queries.variants[:FLAT_QUERIES, pose]:
                index.search(np.ascontiguousarray(variants), 10)
    return watch.cpu * 1e3 / FLAT_QUERIES


def approximate_index(codes: NDArray[np.int8], recipe: str) -> Any:
    index = faiss.index_factory(PREFIX, recipe)
    step = max(1, len(codes) // (40 * faiss.extract_index_ivf(index).nlist))
    faiss.extract_index_ivf(index).cp.niter = 8
    index.train(codes[::step, :PREFIX].astype(np.float32))
    for block in blocks(codes, PREFIX):
        index.add(block)
    return index


def try_setting(
    indexes: list[Any], codes: NDArray[np.int8], queries: Queries, keep: int
) -> tuple[float, float]:
    """Milliseconds and recall. As with ours, measuring the candidates exactly is part of it."""
    watch, found = Stopwatch(), 0
    for tenth, poses in zip(queries.tenth, queries.variants, strict=True):
        near: set[int] = set()
        for pose, (index, variants) in enumerate(zip(indexes, poses, strict=True)):
            prefixes = np.ascontiguousarray(variants[:, :PREFIX])
            with watch:
                _, rows = index.search(prefixes, keep)
            rows = np.unique(rows[rows >= 0])
            theirs = codes[rows, pose].astype(np.float32)
            with watch:
                squares, places = faiss.knn(np.ascontiguousarray(variants), theirs, 10)
            near.update(rows[places[squares <= tenth**2 + 0.5]])
        found += min(len(near), 10)
    return watch.cpu * 1e3 / len(queries.tenth), 10 * found / len(queries.tenth)


def best_approximate(
    codes: NDArray[np.int8], queries: dict[str, Queries]
) -> dict[str, tuple[float, str]]:
    """For each kind of query, the quickest setting tried that finds 99%, or else the most."""
    tried: dict[str, list[tuple[float, float, str]]] = {kind: [] for kind in KINDS}
    cells = int(np.sqrt(len(codes)))
    for recipe in [f"IVF{cells},PQ{PREFIX // 2}x4fs", f"IVF{cells},SQ8"]:
        indexes = [approximate_index(codes[:, pose], recipe) for pose in range(POSES)]
        for kind in KINDS:
            for probes, keep in [(2, 20), (4, 40), (8, 80), (16, 160), (32, 320), (64, 640)]:
                for index in indexes:
                    index.nprobe = probes
                ms, recall = try_setting(indexes, codes, queries[kind], keep)
                setting = f"{recipe}, {probes} probes, {recall:.1f}%"
                tried[kind].append((max(0.0, 99 - recall), ms, setting))
                shortfall, quickest, _ = min(tried[kind])
                if shortfall == 0 and ms >= quickest:
                    break
    return {kind: min(settings)[1:] for kind, settings in tried.items()}


def peak_private_mb(command: list[str | Path]) -> float:
    """The most anonymous memory seen while the command runs. Mapped files are not private."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(it.split()[1]) for it in lines if it.startswith("RssAnon"))])
    return peak / 1024


def measure(folder: Path, models: int) -> None:
    run: list[str | Path] = [
        example("scale"),
        folder,
        str(models),
        data("psb", "db"),
        data("prints"),
    ]
    ours = {line["queries"]: line for line in json_lines("env", "RAYON_NUM_THREADS=1", *run)}
    codes = np.fromfile(folder / f"{models}.codes", np.int8).reshape(-1, POSES, LENGTH)
    queries = {kind: Queries(folder / f"{models}.{kind}") for kind in KINDS}
    flat = flat_ms(codes, queries["real"])
    peers = best_approximate(codes, queries)
    rows = []
    for kind in KINDS:
        line, (peer, setting) = ours[kind], peers[kind]
        search, shortlist = line["search_ms"], line["shortlist_ms"]
        rows.append([kind, f"{line['recall']:.1f}", f"{line['same_as_exact']:.1f}", search])
        rows[-1] += [
            line["exact_ms"],
            flat,
            flat / search,
            shortlist,
            peer,
            peer / shortlist,
            setting,
        ]
    columns = ["queries", "recall %", "top ten as --exact %", "search ms", "exact scan ms"]
    columns += [
        "FAISS flat ms",
        "ratio",
        "shortlist ms",
        "FAISS approximate ms",
        "ratio",
        "setting",
    ]
    print_table(f"{models:,} models", columns, rows)

    index = folder / f"{models}.index"
    command: list[str | Path] = [
        binary(),
        "search",
        psb_files("test")[0],
        folder / "library",
        "--index",
        index,
    ]
    command += ["--no-refresh", "--format", "json"]
    whole = best_seconds(lambda: json_lines(*command), 10)
    size = sum(path.stat().st_size for path in index.rglob("*") if path.is_file())
    row = [whole * 1e3, size / models, peak_private_mb(command)]
    print_table("The whole command", ["ms", "bytes a model on disk", "private MB"], [row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    faiss.omp_set_num_threads(1)
    with scratch_folder() as scratch:
        for models in arguments.models:
            measure(arguments.keep or scratch, models)


if __name__ == "__main__":
    main()
