"""Measures `compare` and `duplicates`: what they find, what they reject, and how fast.

python bench/duplicates.py [twins copies misses plates speed crowd] [--full]
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import cascadio
import duplicate_cases as cases
import duplicate_peers as peers
import numpy as np
from common import Stopwatch, best_seconds, data, print_table, scratch_folder, shapeseek

Row = dict[str, Any]
COPY = ("identical", "same-shape")


def prints() -> list[Path]:
    return sorted(path for path in data("prints").rglob("*") if path.suffix.lower() == ".stl")


def compare(a: Path, b: Path) -> Row:
    return shapeseek("compare", a, b)[0]


def gathered(paths: Iterable[Path], folder: Path) -> dict[Path, Path]:
    """Copies files into `folder`, and gives each one's new path."""
    places = {path: folder / f"original-{at}{path.suffix}" for at, path in enumerate(paths)}
    for path, place in places.items():
        place.write_bytes(path.read_bytes())
    return places


def twins(folder: Path, _full: bool) -> None:
    """Each STEP file and its STL, in one library with all the others."""
    with data("formats", "twins.tsv").open() as file:
        listed = list(csv.DictReader(file, delimiter="\t"))
    places = gathered(
        (data("formats", row[side]) for row in listed for side in ("step", "stl")), folder
    )
    found = {(row["a"], row["b"]): row for row in shapeseek("duplicates", folder)}
    rows = []
    for twin in listed:
        step, stl = (places[data("formats", twin[side])] for side in ("step", "stl"))
        pair = found.get((str(step), str(stl))) or found.get((str(stl), str(step)), {})
        meshes = []
        for deflections in ((0.01, 0.2), (0.1, 0.5)):
            cascadio.step_to_glb(str(step), str(folder.parent / "twin.glb"), *deflections)
            mesh = cases.load(folder.parent / "twin.glb").apply_scale(1000)
            mesh.merge_vertices(merge_tex=True, merge_norm=True, digits_vertex=4)
            meshes.append(mesh)
        is_hash_equal = meshes[0].identifier_hash == cases.load(stl).identifier_hash
        columns = [pair.get(name, "missed") for name in ("relation", "scale", "max_deviation")]
        peer = [twin["max_deviation_mm"], "equal" if is_hash_equal else "differs"]
        closed = "/".join("closed" if mesh.is_watertight else "OPEN" for mesh in meshes)
        rows.append([Path(twin["stl"]).stem, *columns, *peer, closed])
    headings = ["part", "relation", "scale", "deviation", "listed", "trimesh's hash"]
    print_table("STEP and STL twins", [*headings, "OpenCASCADE's fine/coarse mesh"], rows)


def paths_from(start: str, rows: list[Row]) -> dict[str, tuple[bool, float, bool]]:
    """Each model that exact pairs lead to: whether all are copies, its scale, and its mirroring."""
    links = defaultdict(list)
    for row in rows:
        if row["relation"] in (*COPY, "scaled", "mirrored"):
            links[row["a"]].append((row["b"], row, row["scale"]))
            links[row["b"]].append((row["a"], row, 1 / row["scale"]))
    reached, queue = {start: (True, 1.0, False)}, [start]
    for here in queue:
        is_copy, scale, mirrored = reached[here]
        for there, row, factor in links[here]:
            if there not in reached:
                is_still_copy = is_copy and row["relation"] in COPY
                reached[there] = (is_still_copy, scale * factor, mirrored != row["mirrored"])
                queue.append(there)
    return reached


def is_right(case: cases.Case, is_copy: bool, scale: float, mirrored: bool) -> bool:
    if case.kind == "scaled":
        return not is_copy and abs(scale / case.scale - 1) < 1e-3
    if case.kind != "mirrored":
        return is_copy
    # A mirror image of a symmetric part is the same shape. Open3D checks either claim.
    if is_copy:
        turn = np.array(compare(case.source, case.made)["transform"])
        placed = cases.original(case.source).apply_transform(turn)
        return bool(np.linalg.det(turn) > 0) and peers.distance(placed, cases.load(case.made)) < 0.1
    return (
        mirrored and abs(scale - 1) < 1e-3 and not peers.is_symmetric(cases.original(case.source))
    )


def copies(folder: Path, full: bool) -> None:
    """Copies in one library with all of the parts that they were made from."""
    made = list(cases.copies(prints(), 1200 if full else 80, folder))
    places = gathered(prints(), folder)
    rows = shapeseek("duplicates", folder)
    right: Counter[str] = Counter()
    for case in made:
        found = paths_from(str(places[case.source]), rows).get(str(case.made))
        if found and is_right(case, *found):
            right[case.kind] += 1
        else:
            print(f"wrong: {case.made.name} from {case.source}: {found}")
    table = [[kind, len(made) // len(cases.COPIES), right[kind]] for kind in cases.COPIES]
    table.append(["all", len(made), right.total()])
    print_table("Copies", ["kind", "made", "found with the right relation"], table)


def misses(folder: Path, full: bool) -> None:
    """Each near miss is compared directly, so that no candidate search can hide a false match."""
    relations = [
        "identical",
        "same-shape",
        "scaled",
        "mirrored",
        "variant",
        "contains",
        "different",
    ]
    found: Counter[tuple[str, str]] = Counter()
    for case in cases.near_misses(prints(), 1000 if full else 50, folder):
        relation = compare(case.source, case.made)["relation"]
        found[case.kind, relation] += 1
        if relation != "variant":
            print(f"{relation}: {case.made.name} from {case.source}")
    table = [[kind, *(found[kind, name] for name in relations)] for kind in cases.NEAR_MISSES]
    print_table("Near misses", ["change", *relations], table)


def plates(folder: Path, full: bool) -> None:
    made = list(cases.plates(prints(), 40 if full else 4, folder))
    places = gathered(prints(), folder)
    rows = shapeseek("duplicates", folder)
    held = {(row["a"], row["b"]) for row in rows if row["relation"] == "contains"}
    in_library = directly = 0
    for case in made:
        alike = paths_from(str(places[case.source]), rows)
        in_library += any((path, str(case.made)) in held for path in alike if alike[path][0])
        directly += compare(case.source, case.made)["relation"] == "contains"
    table = [[len(made), in_library, directly]]
    print_table("Parts on plates", ["placed", "by `duplicates`", "by `compare`"], table)


def speed(folder: Path, full: bool) -> None:
    """From two paths to an answer. shapeseek also pays for starting a process."""
    count = 40 if full else 8
    sets = {
        "copies": list(cases.copies(prints(), count, folder)),
        "near misses": list(cases.near_misses(prints(), count, folder)),
    }
    tools: dict[str, Callable[[Path, Path], object]] = {
        "shapeseek": compare,
        "Open3D": peers.by_open3d,
        "trimesh": peers.by_trimesh,
    }
    table = []
    for name, made in sets.items():
        # The peers look for rigid moves only, in formats that both read.
        pairs = [case for case in made if case.kind not in ("scaled", "mirrored", "converted")]
        seconds = dict.fromkeys(tools, 0.0)
        for case in pairs:
            for tool, job in tools.items():
                repeats = 1 if tool == "trimesh" else 3
                seconds[tool] += best_seconds(partial(job, case.source, case.made), repeats)
        each = [1000 * seconds[tool] / len(pairs) for tool in tools]
        table.append([name, len(pairs), *each, min(each[1:]) / each[0]])
    print_table("`compare`, ms a pair", ["pairs", "count", *tools, "times as fast"], table)


def crowd(folder: Path, full: bool) -> None:
    """Thousands of copies of one part must not cost a comparison for each pair of them."""
    count = 5_000 if full else 200
    part = cases.load(data("prints", "prusa-i3", "MK3", "LCD-knob.stl"))
    for number in range(count):
        cases.posed(part, np.random.default_rng(number)).export(folder / f"{number}.stl")
    with Stopwatch() as indexing:
        shapeseek("index", folder)
    with Stopwatch() as finding:
        rows = shapeseek("duplicates", folder)
    table = [[count, len({row["group"] for row in rows}), len(rows), indexing.cpu, finding.cpu]]
    columns = ["copies", "groups", "pairs", "index, processor s", "duplicates"]
    print_table("Turned copies of one part", columns, table)


def main() -> None:
    jobs = {job.__name__: job for job in (twins, copies, misses, plates, speed, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(jobs)}")
    parser.add_argument("--full", action="store_true", help="use the sizes that the docs report")
    options = parser.parse_args()
    for name in options.only or jobs:
        with scratch_folder() as scratch:
            (scratch / "models").mkdir()
            jobs[name](scratch / "models", options.full)


if __name__ == "__main__":
    main()
