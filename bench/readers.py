"""Reading each mesh format, beside assimp and trimesh.

    python bench/readers.py [--triangles N] [--threads N] [--formats stl obj ...]

The job is the same for all three: from a path to faces with scene transforms applied, with no
triangulating or welding asked of the peers. Each is timed inside its own process, so no start-up
is counted. Small files are the public test files, and large ones are written here.
"""

import argparse
import ctypes
import ctypes.util
import logging
import math
import multiprocessing
import os
import statistics
import struct
import subprocess
import tempfile
import warnings
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from common import best_seconds, data, example, print_table, psb_files

FORMATS = {
    "stl": ["stl"],
    "obj": ["obj"],
    "off": ["off"],
    "ply": ["ply"],
    "3mf": ["3mf"],
    "gltf": ["gltf", "glb"],
    "fbx": ["fbx"],
    "dae": ["dae"],
    "3ds": ["3ds"],
}
PRE_TRANSFORM_VERTICES = 0x100
MESH_COUNT_OFFSET = 16  # of mNumMeshes in aiScene
ROUNDS = 5

Value = int | str | np.ndarray

assimp = ctypes.CDLL(ctypes.util.find_library("assimp"))
assimp.aiImportFile.restype = ctypes.c_void_p
assimp.aiReleaseImport.argtypes = [ctypes.c_void_p]


def read_with_assimp(path: Path) -> None:
    scene = assimp.aiImportFile(bytes(path), PRE_TRANSFORM_VERTICES)
    if not scene or not ctypes.c_uint.from_address(scene + MESH_COUNT_OFFSET).value:
        raise ValueError("assimp cannot read it")
    assimp.aiReleaseImport(scene)


def read_with_trimesh(path: Path) -> None:
    if not len(trimesh.load_mesh(path, process=False, skip_materials=True).faces):
        raise ValueError("trimesh finds no faces")


def peer_seconds(read: Callable[[Path], None], path: Path) -> float:
    """Infinite for a file that the peer cannot read. Slow reads are not repeated."""
    try:
        first = best_seconds(lambda: read(path), 1)
    except Exception:  # noqa: BLE001 (each of trimesh's loaders fails in its own way)
        return math.inf
    return first if first > 0.5 else min(first, best_seconds(lambda: read(path), ROUNDS - 1))


def peer_times(path: Path) -> tuple[float, float]:
    """Assimp runs in a process of its own, since some files crash it and glibc then complains."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        timing = child.submit(peer_seconds, read_with_assimp, path)
        seconds = math.inf if timing.exception() else timing.result()
    return seconds, peer_seconds(read_with_trimesh, path)


def our_seconds(paths: list[Path], threads: int | None) -> dict[Path, float]:
    done = subprocess.run(
        [example("time_reading"), str(ROUNDS)],
        input="\n".join(map(str, paths)),
        env=os.environ | {"RAYON_NUM_THREADS": str(threads or 0)},
        capture_output=True,
        text=True,
        check=True,
    )
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    return {Path(row[-1]): float(row[0]) for row in rows}


def timed(paths: list[Path], threads: int | None) -> dict[Path, tuple[float, float]]:
    """Our time and the faster peer's, for each file that we and at least one of them read."""
    times = {
        path: (ours, min(peer_times(path))) for path, ours in our_seconds(paths, threads).items()
    }
    return {path: pair for path, pair in times.items() if pair[1] < math.inf}


def small_row(name: str, threads: int | None) -> list[object]:
    files = sorted(data("formats").rglob("*"))
    times = timed([f for f in files if f.suffix[1:].lower() in FORMATS[name]], threads)
    ratios = {path: peer / ours for path, (ours, peer) in times.items()}
    ours, peer = (1e3 * sum(column) for column in zip(*times.values(), strict=True))
    worst = min(ratios, key=lambda path: ratios[path])
    summary = [ours, peer, peer / ours, statistics.median(ratios.values()), ratios[worst]]
    return [name, len(times), *summary, worst.name]


def rough_ring(triangles: int) -> trimesh.Trimesh:
    """A torus with noise on it, so that its numbers are as hard to pack as a scan's."""
    sections = round(math.sqrt(triangles / 2))
    ring = trimesh.creation.torus(60, 20, major_sections=sections, minor_sections=sections)
    noise = np.random.default_rng(1).normal(scale=0.02, size=ring.vertices.shape)
    return trimesh.Trimesh(ring.vertices + noise, ring.faces, process=False)


def binary_fbx(mesh: trimesh.Trimesh) -> bytes:
    """FBX 7.4 with deflated arrays. Assimp 5.2 cannot read the binary FBX that it writes."""
    file = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))

    def encoded(value: Value) -> bytes:
        if isinstance(value, int):
            return (
                struct.pack("<cq", b"L", value) if value < 7000 else struct.pack("<ci", b"I", value)
            )
        if isinstance(value, str):
            return struct.pack("<cI", b"S", len(value)) + value.encode()
        packed = zlib.compress(value.tobytes())
        return struct.pack("<c3I", value.dtype.char.encode(), value.size, 1, len(packed)) + packed

    def write(name: str, values: list[Value], *children: tuple[Any, ...]) -> None:
        start, body = len(file), b"".join(map(encoded, values))
        file.extend(
            struct.pack("<3IB", 0, len(values), len(body), len(name)) + name.encode() + body
        )
        for child in children:
            write(*child)
        file.extend(bytes(13 if children else 0))
        struct.pack_into("<I", file, start, len(file))

    corners = (mesh.faces ^ [0, 0, -1]).astype(np.int32)
    arrays = ("Vertices", [np.asarray(mesh.vertices)]), ("PolygonVertexIndex", [corners])
    geometry = ("Geometry", [1, "\0\1Geometry", "Mesh"], *arrays)
    write("FBXHeaderExtension", [], ("FBXVersion", [7400]))
    write("Objects", [], geometry, ("Model", [2, "ring\0\1Model", "Mesh"], ("Version", [7000])))
    write("Connections", [], ("C", ["OO", 2, 0]), ("C", ["OO", 1, 2]))
    return bytes(file + bytes(13))


def write_large(name: str, folder: Path, triangles: int) -> list[Path]:
    """The same mesh in each encoding of a format. What trimesh cannot write, assimp converts."""
    mesh = rough_ring(triangles)
    match name:
        case "stl":
            mesh.export(folder / "binary.stl")
            encodings = {"text.stl": "stl"}
        case "ply":
            mesh.export(folder / "binary.ply")
            mesh.export(folder / "text.ply", encoding="ascii")
            encodings = {}
        case "fbx":
            (folder / "binary.fbx").write_bytes(binary_fbx(mesh))
            encodings = {"text.fbx": "fbxa"}
        case "dae" | "3ds":
            encodings = {f"mesh.{name}": "collada" if name == "dae" else name}
        case _:
            mesh.export(folder / f"mesh.{FORMATS[name][-1]}")
            encodings = {}
    with tempfile.NamedTemporaryFile(suffix=".ply") as source:
        mesh.export(source.name)
        for file, encoding in encodings.items():
            command = ["assimp", "export", source.name, str(folder / file), f"-f{encoding}"]
            subprocess.run(command, check=True, capture_output=True)
    return sorted(folder.iterdir())


def large_rows(name: str, triangles: int, threads: int | None) -> list[list[object]]:
    rows: list[list[object]] = []
    with tempfile.TemporaryDirectory() as folder:
        for path in write_large(name, Path(folder), triangles):
            ours, peers = our_seconds([path], threads)[path], peer_times(path)
            shown = [1e3 * seconds if seconds < math.inf else "-" for seconds in (ours, *peers)]
            ratio = min(peers) / ours if min(peers) < math.inf else "-"
            rows.append([path.name, path.stat().st_size / 1e6, *shown, ratio])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--triangles", type=int, default=200_000, help="in each large file")
    parser.add_argument("--threads", type=int, help="for shapeseek (default: all cores)")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    options = parser.parse_args()
    logging.disable()
    warnings.simplefilter("ignore")

    large = [r for f in options.formats for r in large_rows(f, options.triangles, options.threads)]
    columns = ["file", "MB", "shapeseek ms", "assimp ms", "trimesh ms", "faster peer / ours"]
    print_table(f"Files of {options.triangles:,} triangles", columns, large)
    small = [small_row(name, options.threads) for name in options.formats]
    columns = ["format", "files", "shapeseek ms", "faster peer ms", "ratio", "median", "least"]
    print_table("Public test files, each against its faster peer", [*columns, "for"], small)
    psb = our_seconds(psb_files("test"), 1)
    means = [
        statistics.mean(p.stat().st_size for p in psb) / 1e3,
        statistics.mean(psb.values()) * 1e3,
    ]
    print_table("PSB test files, one thread", ["files", "mean KB", "mean ms"], [[len(psb), *means]])


if __name__ == "__main__":
    main()
