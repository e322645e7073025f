"""Each command on awkward inputs, at sizes ten times apart, beside the cost of just reading them.

A cell gives wall seconds on all cores, and peak resident megabytes. The floor is `inspect` of the
same files, which parses them and does no more.
"""

import os
import shutil
import subprocess
from pathlib import Path

import awkward
from common import ROOT, Stopwatch, binary, data, is_full, print_table, scratch_folder, shapeseek


def cell(*arguments: str | Path) -> str:
    """The best of a few runs, unless the first leaves the others nothing to do."""
    # GNU time forks from a small process. One forked from here would count this one's memory.
    command: list[str | Path] = ["/usr/bin/time", "--format=%M", binary(), *arguments]
    times = []
    for _ in range(1 if arguments[0] in ("index", "duplicates") else 3):
        with Stopwatch() as watch:
            done = subprocess.run(command, check=True, capture_output=True, text=True)
        times.append(watch.wall)
        if sum(times) > 10:
            break
    return f"{min(times):.3g} s, {int(done.stderr.split()[-1]) / 1024:,.0f} MB"


def checked_comparison(a: Path, b: Path, relation: str) -> str:
    [found] = shapeseek("compare", a, b)
    if found["relation"] != relation:
        raise RuntimeError(f"{b.name} is {found['relation']}, not {relation}")
    return cell("compare", a, b)


def mesh_row(kind: str, triangles: int, scratch: Path) -> list[object]:
    make, samples = awkward.KINDS[kind], ROOT / "samples"
    (library := scratch / "library").mkdir()
    soup = make(triangles)
    model = awkward.save_stl(soup, library / "model.stl")
    others = {"same-shape": soup, "variant": awkward.with_boss(soup)}
    paths = {
        name: awkward.save_stl(awkward.turned(it), scratch / f"{name}.stl")
        for name, it in others.items()
    }
    del soup, others
    shapeseek("index", samples)
    row: list[object] = [
        kind,
        f"{triangles:,}",
        cell("inspect", model),
        cell("search", model, samples),
    ]
    row += [
        cell("index", library),
        *(checked_comparison(model, it, name) for name, it in paths.items()),
    ]
    if kind not in ("scan", "slivers"):
        return [*row, ""]
    remeshed = awkward.turned(make(triangles * 7 // 10))
    path = awkward.save_stl(remeshed, scratch / "remeshed.stl")
    del remeshed
    return [*row, checked_comparison(model, path, "same-shape")]


def meshes(full: bool) -> None:
    sizes = {
        "box": [12],
        "scan": [200_000, 2_000_000, 20_000_000][: 3 if full else 2],
        "slivers": [20_000, 200_000, 2_000_000][: 3 if full else 2],
        "parts": [200_000, 2_000_000],
    }
    rows = []
    for kind, counts in sizes.items():
        for triangles in counts:
            with scratch_folder() as scratch:
                rows.append(mesh_row(kind, triangles, scratch))
    columns = ["mesh", "triangles", "inspect", "search by it", "index"]
    print_table("One mesh", [*columns, "compare: turned", "revised", "remeshed"], rows)


def library_row(name: str, library: Path, query: Path) -> list[object]:
    with Stopwatch() as reading:
        subprocess.run(
            ["tar", "--create", "--file=/dev/zero", "--directory", library, "."], check=True
        )
    steps: list[list[str | Path]] = [
        ["index"],
        ["search", query],
        ["search", "--no-refresh", query],
        ["duplicates"],
    ]
    return [name, f"{reading.wall:.3g} s", *(cell(*step, library) for step in steps)]


def libraries(full: bool) -> None:
    rows, query = [], ROOT / "samples" / "chair" / "chair-01.off"
    for count in [10, 1_000, 10_000, 100_000] if full else [10, 1_000]:
        with scratch_folder() as scratch:
            library = scratch / "library"
            shapeseek(
                "generate", library, "--count", str(count), "--extension", "ply", "--seed", "5"
            )
            rows.append(library_row(f"{count:,} files", library, query))
            if count == 10_000 or not full and count == 1_000:
                shutil.rmtree(os.environ["SHAPESEEK_HOME"])
                shutil.make_archive(str(scratch / "packed" / "all"), "zip", library)
                rows.append(library_row("the same in one zip", scratch / "packed", query))
    columns = ["library", "tar reads it", "index", "search", "with --no-refresh", "duplicates"]
    print_table("A library", columns, rows)


def instruction_sets() -> None:
    prints, rows = data("prints"), []
    for name in ["avx512", "avx2", "portable"]:
        os.environ["SHAPESEEK_SIMD"] = name
        queries = sorted(prints.rglob("*.stl"))[::3]
        steps: list[list[str | Path]] = [
            ["index", prints],
            ["duplicates", prints],
            ["search", *queries, prints],
        ]
        steps += [["index", ROOT / "samples" / "chair", "--descriptor", "deep"]]
        row: list[object] = [name]
        with scratch_folder():
            for step in steps:
                with Stopwatch() as watch:
                    shapeseek(*step)
                row.append(watch.cpu)
        rows.append(row)
    del os.environ["SHAPESEEK_SIMD"]
    columns = [
        "SHAPESEEK_SIMD",
        "index prints/",
        "duplicates",
        f"{len(queries)} searches",
        "deep, 5 models",
    ]
    print_table("Processor seconds", columns, rows)


def main() -> None:
    full = is_full(__doc__)
    meshes(full)
    libraries(full)
    instruction_sets()


if __name__ == "__main__":
    main()
