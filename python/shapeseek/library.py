"""A folder of models with its index."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from shapeseek import _native
from shapeseek.codes import CODE_LENGTHS
from shapeseek.comparing import Duplicates, native_wanted
from shapeseek.errors import InputError
from shapeseek.inputs import ModelLike, batches, native_input
from shapeseek.models import Hit, Hits, Model, Models, Refreshed, Skipped
from shapeseek.settings import (
    Descriptor,
    Filters,
    OnError,
    Progress,
    SearchOptions,
    StrPath,
    check_at_least,
    native_filter,
    native_options,
    pass_on,
)
from shapeseek.splitting import Split, split
from shapeseek.urls import is_url

if TYPE_CHECKING:
    from shapeseek._native import Library as _Opened
    from shapeseek._native import _Input


class Library:
    """A folder of models, which is never written to, with an index kept elsewhere.

    The `shapeseek` command uses the same index. Any thread may search while another refreshes.
    """

    def __init__(
        self,
        folder: StrPath,
        *,
        descriptor: Descriptor = "dbs-plus",
        index: StrPath | None = None,
        parts: bool = True,
        follow_links: bool = False,
        weights: StrPath | None = None,
        refresh: bool = True,
        progress: Progress | None = None,
    ) -> None:
        """Opens `folder` and brings its index up to date, warning if files had to be skipped.

        Args:
            descriptor: What to index and search by.
            index: The folder to keep the index in. By default, one in the per-user data folder.
            parts: Whether the parts of models are indexed and found too.
            follow_links: Whether to follow links and references that lead out of the library.
            weights: A folder with the network for `deep`. By default it is downloaded once.
            refresh: If false, the index is used as it stands.
        """
        self.folder = Path(folder)
        self.descriptor = descriptor
        self._options = native_options(descriptor, weights, index, parts, follow_links)
        self._opened = {os.getpid(): _native.Library(folder, self._options)}
        if refresh and (skipped := self.refresh(progress=progress).skipped):
            listed = f"Library.skipped() lists all {len(skipped)}"
            warnings.warn(f"skipped {skipped[0]} ({listed})", stacklevel=2)

    @property
    def index(self) -> Path:
        """The folder that holds the index."""
        return self._native.index

    def refresh(
        self, *, prune: bool = False, rebuild: bool = False, progress: Progress | None = None
    ) -> Refreshed:
        """Brings the index up to date, reading only the files that are new or have changed.

        An interrupted refresh keeps what it has finished. `prune` removes models even where their
        folder seems to be unmounted. `rebuild` throws the index away first.
        """
        return Refreshed._from_row(self._native.refresh(prune, rebuild, progress))

    def models(self, *, parts: bool = False, **filters: Unpack[Filters]) -> Models[Model]:
        """The models that pass `filters`, in order of path, and with `parts` their parts too."""
        return Models(
            Model(self, *row) for row in self._native.models(native_filter(filters), parts)
        )

    def model(self, path: StrPath) -> Model:
        """The model or part with this path or location."""
        name, native = os.fsdecode(path), self._native
        row = native.find(name) or native.find(os.path.join(native.root, name))
        if row is None and is_url(name):
            # Only the disk can tell where a file's name ends and a member's or a part's begins.
            row = next((it for it in native.models(native_filter({}), True) if it[1] == name), None)
        if row is None:
            raise InputError(f"{path} is not a model of {self.folder}")
        return Model(self, *row)

    def skipped(self) -> list[Skipped]:
        """Every file and archive member that cannot be searched, in order of path."""
        return [Skipped(*row) for row in self._native.skipped()]

    def codes(self, models: Iterable[Model | StrPath] | None = None) -> NDArray[np.uint8]:
        """The stored code of each of `models`, one a row. By default, of all of `models()`."""
        codes = self._native.codes(None if models is None else self._ids(models))
        return np.frombuffer(codes, np.uint8).reshape(-1, CODE_LENGTHS[self.descriptor])

    def search(self, query: ModelLike, k: int = 10, **options: Unpack[SearchOptions]) -> Hits:
        """The `k` models most like `query`, best first. Under `deep`, it may be a picture."""
        search = self._native_search(k, options)
        return self._search([native_input(query, "the query")], None, search, None, None)[0]

    def search_many(
        self,
        queries: Iterable[ModelLike],
        k: int = 10,
        *,
        on_error: OnError | None = None,
        progress: Progress | None = None,
        **options: Unpack[SearchOptions],
    ) -> list[Hits]:
        """The results of each of `queries`, found on all cores.

        A query that fails raises. Given `on_error`, it is passed there instead, and has no hits.
        """
        search, found = self._native_search(k, options), []
        for first, inputs, told in batches(queries, progress):
            found += self._search(inputs, first, search, on_error, told)
        return found

    def duplicates(
        self,
        *,
        against: Library | None = None,
        tolerance: float | None = None,
        relatives: bool = True,
        progress: Progress | None = None,
    ) -> Duplicates:
        """Finds copies, and verifies each on its geometry. Dismissed pairs are found too.

        Args:
            against: Another library to find each model's reference in, as a test set's in a
                training set. Copies within either are then left out.
            tolerance: How far surfaces may be apart. By default, what faceting explains.
            relatives: Whether to find scaled, mirrored, variant and containing models too.
        """
        wanted = native_wanted(against, tolerance, relatives)
        return Duplicates._from_row(
            _native.duplicates(self._native, wanted, progress), self, against
        )

    def split(
        self,
        test: float = 0.2,
        *,
        seed: int = 0,
        stratify: Callable[[Model], Hashable] | None = None,
        duplicates: Duplicates | None = None,
        progress: Progress | None = None,
    ) -> Split:
        """Divides the whole models at random, keeping each group of duplicates on one side.

        Args:
            test: The share of the models to put in the test set, as nearly as the groups allow.
            stratify: Gives a model's class. Each class is then divided in that share.
            duplicates: The groups to keep together. By default, all that `duplicates()` finds.
        """
        if not 0 <= test <= 1:
            raise InputError(f"test must be a share from 0 to 1, not {test}")
        found = self.duplicates(progress=progress) if duplicates is None else duplicates
        if found.unread:
            risk = f"{len(found.unread)} unread models may have copies across the split"
            warnings.warn(f"{risk}, such as {found.unread[0]}", stacklevel=2)
        return split(self.models(), found, test, seed, stratify)

    def export_parquet(self, path: StrPath, **filters: Unpack[Filters]) -> int:
        """Writes the codes and metadata of the models and their parts. Gives the number of rows."""
        from shapeseek.parquet import export

        return export(self._native, Path(path), native_filter(filters))

    def import_parquet(
        self, path: StrPath, *, base: StrPath | None = None, progress: Progress | None = None
    ) -> Refreshed:
        """Adds what `export_parquet` wrote to the index, so that no model is described again.

        Models whose files are not in this library are listed under `base`, a URL or a folder, where
        no refresh removes them. By default it is `parquet://` and the name of the file.
        """
        from shapeseek.parquet import merge

        base = os.fspath(base or f"parquet://{Path(path).name}")
        return Refreshed._from_row(merge(self._native, Path(path), base, progress))

    def __len__(self) -> int:
        """The number of whole models."""
        return self._native.count()

    def __repr__(self) -> str:
        return f"Library({str(self.folder)!r}, descriptor={self.descriptor!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        options: dict[str, Any] = self._options | {"index": self.index}
        return partial(Library, self._native.place, refresh=False, **options), ()

    @property
    def _native(self) -> _Opened:
        """A forked child opens its own, as it may neither use nor close its parent's database."""
        if (process := os.getpid()) not in self._opened:
            first = next(iter(self._opened.values()))
            folder = self.folder if self.folder.resolve() == first.place else first.place
            self._opened[process] = _native.Library(folder, self._options | {"index": first.index})
        return self._opened[process]

    def _ids(self, models: Iterable[Model | StrPath] | Model | StrPath) -> list[int]:
        def own(model: Model | StrPath) -> Model:
            if not isinstance(model, Model):
                return self.model(model)
            is_own = model.library is self or model.library.index == self.index
            return model if is_own else self.model(model.path)

        if isinstance(models, str | Model | os.PathLike):
            return [own(models).id]
        return [own(model).id for model in models]

    def _native_search(self, k: int, options: SearchOptions) -> dict[str, Any]:
        check_at_least(1, k=k)
        return {
            "k": min(k, sys.maxsize),
            "filter": native_filter(options, SearchOptions),
            "size_within": options.get("size_within"),
            "max_distance": options.get("max_distance"),
            "rerank": options.get("rerank", True),
            "exact": options.get("exact", False),
            "good": self._ids(options.get("good", [])),
            "bad": self._ids(options.get("bad", [])),
        }

    def _search(
        self,
        queries: list[_Input],
        first: int | None,
        search: dict[str, Any],
        on_error: OnError | None,
        progress: Progress | None,
    ) -> list[Hits]:
        go_on = on_error is not None
        found, failures = self._native.search(queries, first, search, go_on, progress)
        pass_on(failures, first or 0, on_error)
        for at, _ in failures:
            found.insert(at, [])
        return [
            Hits(Hit(self, *row, rank, *far) for rank, (row, *far) in enumerate(hits, 1))
            for hits in found
        ]
