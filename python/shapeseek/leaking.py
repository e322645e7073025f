"""Finding the models of one set that have a copy in another."""

from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from shapeseek import _native
from shapeseek.comparing import Relation
from shapeseek.errors import InputError
from shapeseek.inputs import ModelLike, batches
from shapeseek.library import Library
from shapeseek.settings import Progress, StrPath

DataSet: TypeAlias = Library | StrPath | Iterable[ModelLike]
"""A library, a folder, or models in any form. An iterator is read once, a little at a time."""

Key: TypeAlias = Any
"""Names a model: by its path if it is in a folder or library, or else by its place, from 0."""


class Leak(NamedTuple):
    """A model and its like in the other set."""

    model: Key
    original: Key
    relation: Relation
    scale: float
    """The size of the model over that of the original."""
    max_deviation: float


@dataclass(frozen=True, repr=False)
class Leaks:
    """The models of one set, sorted by whether another has their like. Each list is in order."""

    clean: list[Key]
    """Those that were read, and have none."""
    leaked: list[Leak]
    """One row for each of those that have, as a data frame takes them."""
    unread: list[str]
    """Why some models, of either set, could not be checked."""

    def __repr__(self) -> str:
        counts = (f"{len(items):,} {name}" for name, items in vars(self).items())
        return f"<Leaks: {', '.join(counts)}>"


def leaks(
    models: DataSet,
    *,
    against: DataSet,
    tolerance: float | None = None,
    relatives: bool = True,
    progress: Progress | None = None,
) -> Leaks:
    """Finds those of `models` that have a copy in `against`, whatever their pose, format or meshing.

    To keep a test set whole, check the training set against it. Models that cannot be read are
    left out with a warning. `tolerance` and `relatives` are as for `Library.duplicates`.
    """
    with ExitStack() as scratch:
        ours, theirs = (_indexed(it, scratch, progress) for it in (models, against))
        if not theirs.hashes:
            cause = theirs.unread[0] if theirs.unread else "it is empty"
            raise InputError(f"there is no model to check against: {cause}")
        found = ours.library.duplicates(
            against=theirs.library, tolerance=tolerance, relatives=relatives, progress=progress
        )
    originals = {content: key for key, hashes in theirs.hashes.items() for content in hashes}
    # By content, since a group lists only one of several links to a file.
    likes: dict[bytes, tuple[Key, Relation, float, float]] = {}
    for group in found:
        for member in group.members:
            it, original = member.comparison, originals[group.reference.hash]
            likes.setdefault(member.model.hash, (original, it.relation, it.scale, it.max_deviation))

    clean, leaked, inner = [], [], ours.within(theirs)
    for key, hashes in ours.hashes.items():
        if like := next((likes[content] for content in hashes if content in likes), None):
            leaked.append(Leak(key, *like))
        elif key not in inner:
            clean.append(key)
    if unread := ours.unread + theirs.unread + found.unread:
        warnings.warn(
            f"not checked: {unread[0]} (Leaks.unread has all {len(unread)})", stacklevel=2
        )
    return Leaks(clean, leaked, unread)


class _Indexed(NamedTuple):
    library: Library
    hashes: dict[Key, list[bytes]]
    """Of the models that each key stands for. An archive in a list has several."""
    unread: list[str]

    def within(self, other: _Indexed) -> set[Key]:
        """The keys of the models in `other`, if that is a folder inside this one."""
        root, inner = self.library._native.place, other.library._native.place
        if root not in inner.parents:
            return set()
        return set(self.library.models(folder=inner.relative_to(root)).paths)


def _indexed(given: DataSet, scratch: ExitStack, progress: Progress | None) -> _Indexed:
    hashes: dict[Key, list[bytes]] = {}
    unread = []
    if isinstance(given, str | os.PathLike):
        given = Library(given, refresh=False)
        given.refresh(progress=progress)
    if isinstance(given, Library):
        library, hashes = given, {model.path: [model.hash] for model in given.models()}
    else:
        temporary = tempfile.TemporaryDirectory(prefix="shapeseek-", ignore_cleanup_errors=True)
        (folder := Path(scratch.enter_context(temporary), "models")).mkdir()
        library = Library(folder, index=folder.with_name("index"))
        for first, inputs, told in batches(given, progress):
            found, failures = _native.gather(library._native, inputs, first, told)
            for at, error in failures:
                found.insert(at, [])
                unread.append(str(error))
            hashes.update((place, it) for place, it in enumerate(found, first) if it)
    return _Indexed(library, hashes, unread + list(map(str, library.skipped())))
