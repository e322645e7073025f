"""The arguments that several calls share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from shapeseek import _native
from shapeseek.errors import Error, InputError

if TYPE_CHECKING:
    from shapeseek.models import Model

StrPath: TypeAlias = str | os.PathLike[str]

Descriptor: TypeAlias = Literal["dbs", "dbs-plus", "deep"]

Progress: TypeAlias = Callable[[str, int, int], object]
"""Takes the stage, the steps done and their total, or 0 if that is not known. It is called on the
calling thread, up to 20 times a second. If it raises, the work stops."""

OnError: TypeAlias = Callable[[int, Error], object]
"""Takes the place in a batch of a model that failed, and what would have been raised."""


class Filters(TypedDict, total=False):
    """Tests that a model must all pass."""

    folder: StrPath | None
    """A folder or archive in the library that it must be in."""
    glob: str | Iterable[str] | None
    """Patterns such as `*bolt*` for the end of its location. A leading `!` excludes."""
    formats: str | Iterable[str] | None
    """The formats that it may have, such as `stl`."""
    min_triangles: int | None
    max_triangles: int | None
    min_size: float | None
    """The least that its longest extent may be, in millimetres."""
    max_size: float | None


class SearchOptions(Filters, total=False):
    """How to search."""

    size_within: float | None
    """The share by which a result's real size may differ from the query's, such as 0.1."""
    max_distance: float | None
    rerank: bool
    """Whether to re-rank, as is the default. If not, the distances are the plain ones."""
    exact: bool
    """Whether to measure every model, even where the index has a shortlist."""
    good: Iterable[Model | StrPath]
    """Models of the library that results should also be like."""
    bad: Iterable[Model | StrPath]
    """Models of the library that results should be unlike."""


def set_threads(count: int | None) -> None:
    """Sets how many threads later calls work on. With `None` there is one a core."""
    if count is not None:
        check_at_least(1, count=count)
    _native.set_threads(count or 0)


def check_at_least(least: int, **amounts: float | None) -> None:
    """Refuses any of `amounts` that is below `least`, or NaN."""
    for name, amount in amounts.items():
        if amount is not None and not amount >= least:
            raise InputError(f"{name} must be {least} or more, not {amount}")


def pass_on(failures: _native._Failures, first: int, on_error: OnError | None) -> None:
    """Gives `on_error` the failures of a batch that follows `first` models, or else raises one."""
    for at, error in failures:
        if on_error is None:
            raise error
        on_error(first + at, error)


def native_options(
    descriptor: Descriptor,
    weights: StrPath | None,
    index: StrPath | None = None,
    parts: bool = True,
    follow_links: bool = False,
) -> dict[str, Any]:
    """How to describe models, with paths that mean the same in any working folder."""
    weights = weights or os.environ.get("SHAPESEEK_WEIGHTS")
    return {
        "descriptor": descriptor,
        "weights": os.path.abspath(weights) if weights else None,
        "index": None if index is None else os.path.abspath(index),
        "parts": parts,
        "follow_links": follow_links,
    }


def native_filter(given: Mapping[str, Any], known: type = Filters) -> dict[str, Any]:
    """The `Filters` among keyword arguments, which must all be `known`."""
    for name in given.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    chosen = {name: given.get(name) for name in Filters.__annotations__}
    check_at_least(0, **{name: given[name] for name in given if name.startswith(("min_", "max_"))})
    for name in ("glob", "formats"):
        texts = chosen[name] or []
        chosen[name] = [texts] if isinstance(texts, str) else list(texts)
    return chosen
