"""The forms that a model can be given in."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from operator import length_hint
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shapeseek import _native
from shapeseek.errors import InputError
from shapeseek.models import Model
from shapeseek.settings import Progress, StrPath

# A batch ends at this many models, or this many bytes of arrays.
BATCH_MODELS = 16_384
BATCH_BYTES = 64_000_000


class MeshLike(Protocol):
    """Anything with vertices and faces, such as a `trimesh.Trimesh`."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class SceneLike(Protocol):
    """Anything that can be joined into one mesh, such as a `trimesh.Scene`."""

    def to_mesh(self) -> MeshLike: ...


ModelLike: TypeAlias = StrPath | tuple[ArrayLike, ArrayLike] | MeshLike | SceneLike | Model | bytes
"""A path, which may name an archive member or a part; `(vertices, faces)`; a trimesh object; a
model of a library; or the bytes of a file. Numbers with no stated unit are taken as millimetres."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles over shared vertices."""

    vertices: NDArray[np.float64]
    """Of shape (n, 3)."""
    faces: NDArray[np.uint32]
    """Of shape (m, 3)."""
    unit: str | None
    """The unit that the file states, if any."""
    millimetres: float
    """The length of one unit."""


def read(model: ModelLike) -> Mesh:
    """Reads a model of any format, with its scene's transforms applied."""
    vertices, faces, unit, millimetres = _native.read(native_input(model))
    points = np.frombuffer(vertices, np.float64).reshape(-1, 3)
    return Mesh(points, np.frombuffer(faces, np.uint32).reshape(-1, 3), unit, millimetres)


def batches(
    models: Iterable[ModelLike], progress: Progress | None
) -> Iterator[tuple[int, list[_native._Input], Progress]]:
    """`models` as the Rust half takes them, so few at a time that they need not all fit in memory.

    With each batch come the number of models before it, and `progress` counted from there.
    """
    if isinstance(models, str | bytes | os.PathLike):
        raise TypeError("this call takes many models: put a single one in a list")
    first, size, total = 0, 0, length_hint(models)
    batch: list[_native._Input] = []

    def told(stage: str, done: int, _: int) -> object:
        return progress and progress(stage, first + done, total)

    for at, model in enumerate(models):
        try:
            batch.append(given := native_input(model, f"model {at}"))
        except InputError as error:
            batch.append(error)
            continue
        if isinstance(given, tuple):
            size += sum(getattr(piece, "nbytes", 0) for piece in given)
        elif isinstance(given, bytes):
            size += len(given)
        if len(batch) >= BATCH_MODELS or size >= BATCH_BYTES:
            yield first, batch, told
            first, size, batch = at + 1, 0, []
    if batch:
        yield first, batch, told


def native_input(model: Any, name: str = "the model") -> _native._Input:
    """A model as the Rust half takes it. The arrays that mesh libraries make are not copied."""
    if isinstance(model, str | os.PathLike):
        return os.fsdecode(model)
    if isinstance(model, bytes):
        return model
    if isinstance(model, Model):
        return model.library._native, model.id
    millimetres = _stated_unit(model)
    if hasattr(model, "to_mesh"):
        model = model.to_mesh()
    if hasattr(model, "vertices"):
        # Open3D calls them triangles.
        faces = model.faces if hasattr(model, "faces") else getattr(model, "triangles", [])
        model = model.vertices, faces
    if not isinstance(model, tuple | list) or len(model) != 2:
        raise TypeError(
            f"{name} must be a path, a pair (vertices, faces) or a mesh, not {type(model).__name__}"
        )
    vertices = checked_array(model[0], f"{name}: vertices", "fiu", columns=3)
    faces = checked_array(model[1], f"{name}: faces", "iu", columns=3)
    index_type = f"{faces.dtype.kind}{max(faces.itemsize, 4)}"
    point_type = "f4" if vertices.dtype == np.float32 else "f8"
    vertices = np.require(vertices, point_type, ("C", "A"))
    return vertices, np.require(faces, index_type, ("C", "A")), millimetres


def _stated_unit(model: Any) -> float | None:
    """In millimetres, if a mesh of ours or of trimesh's has one."""
    if isinstance(model, Mesh):
        return model.millimetres if model.unit else None
    if (trimesh := sys.modules.get("trimesh")) and isinstance(getattr(model, "units", None), str):
        with suppress(KeyError, ValueError):
            return float(trimesh.units.unit_conversion(model.units, "mm"))
    return None


def checked_array(given: ArrayLike, name: str, kinds: str, columns: int | None) -> NDArray[Any]:
    """`given` as a table that is not empty, whose dtype is of one of NumPy's `kinds`."""
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} must have rows of one length") from error
    if array.size == 0:
        raise InputError(f"{name} must not be empty")
    if array.ndim != 2 or columns not in (None, array.shape[1]):
        raise InputError(f"{name} must have shape (n, {columns or 'm'}), not {array.shape}")
    if array.dtype.kind not in kinds:
        wanted = "a real" if "f" in kinds else "an integer"
        raise InputError(f"{name} must have {wanted} dtype, not {array.dtype}")
    return array
