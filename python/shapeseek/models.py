"""What a library tells of its models."""

from __future__ import annotations

import builtins
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from shapeseek import _native, notebook

if TYPE_CHECKING:
    from shapeseek.library import Library


@dataclass(frozen=True, slots=True, repr=False)
class Model:
    """A model in a library, or a part of one. Any call that takes a model takes it."""

    library: Library = field(compare=False)
    id: int = field(compare=False)
    """Its number, which lasts until the index is rebuilt."""
    path: str
    """The library's folder as it was given, joined with `location`."""
    location: str
    """Where it is in the library, such as `pack.zip!plate.3mf#bracket`."""
    format: str
    hash: builtins.bytes
    """Of all the bytes that it was read from. A part has its whole's."""
    bytes: int
    """The size of its file or archive member."""
    modified: int
    """In seconds since 1970."""
    triangles: int
    extents: tuple[float, float, float]
    """The size of its bounding box along the file's axes, in the file's numbers."""
    unit: str | None
    """The unit that the file states, if any."""
    millimetres: float
    """The length of one unit."""
    is_part: bool

    def thumbnail(self) -> builtins.bytes:
        """Its portrait, as a PNG file."""
        pictures, failures = self.library._native.thumbnails([self.id])
        if failures:
            raise failures[0][1]
        return pictures[0]

    def _caption(self) -> str:
        return f"{self.triangles:,} triangles"

    def _repr_html_(self) -> str:
        return Models([self])._repr_html_()

    def __repr__(self) -> str:
        return f"Model({self.path!r})"


@dataclass(frozen=True, slots=True, repr=False)
class Hit(Model):
    """A result of a search."""

    rank: int
    """Counted from 1."""
    distance: float
    """How unlike the query it is. It is near 0 for a copy, and never falls down the list."""
    plain_distance: float
    """The descriptor's own distance, which does not depend on what else is in the library."""

    def _caption(self) -> str:
        return f"{self.rank}. distance {self.distance:.3f}"

    def __repr__(self) -> str:
        return f"Hit({self.rank}, {self.path!r}, distance={self.distance:.3f})"


M = TypeVar("M", bound=Model)


class Models(list[M]):
    """A list of models, which a notebook shows as thumbnails."""

    @property
    def paths(self) -> list[str]:
        """The path of each."""
        return [model.path for model in self]

    @overload
    def __getitem__(self, at: SupportsIndex) -> M: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: SupportsIndex | slice) -> Any:
        if isinstance(at, slice):
            return type(self)(super().__getitem__(at))
        return super().__getitem__(at)

    def _repr_html_(self) -> str:
        shown = self[: notebook.MOST_CARDS]
        return notebook.cards([(model, model._caption()) for model in shown], len(self))


class Hits(Models[Hit]):
    """The results of one search, best first."""

    @property
    def distances(self) -> NDArray[np.float32]:
        """The distance of each."""
        return np.array([hit.distance for hit in self], np.float32)


@dataclass(frozen=True)
class Skipped:
    """A file or archive member that cannot be searched."""

    path: str
    cause: str
    """What went wrong or, if it is unsupported, the name of its format."""
    is_unsupported: bool

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}{' files cannot be read' if self.is_unsupported else ''}"


@dataclass(frozen=True)
class Refreshed:
    """What an update of an index did, and what the index holds after it."""

    models: int
    """The whole models in the index."""
    parts: int
    added: int
    changed: int
    removed: int
    described: int
    """How many models had to be described."""
    skipped: list[Skipped]
    """All the files that cannot be read, found now or before."""
    unsupported: dict[str, int]
    """How many files there are in each model format that has no reader."""

    @classmethod
    def _from_row(cls, row: _native._Refreshed) -> Self:
        (models, parts, added, changed, removed, described), skipped, unsupported = row
        files = [Skipped(*file) for file in skipped]
        return cls(models, parts, added, changed, removed, described, files, unsupported)
