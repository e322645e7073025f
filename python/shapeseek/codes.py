"""Codes, distance matrices and scores as NumPy arrays, with no library."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shapeseek import _native
from shapeseek.errors import InputError
from shapeseek.inputs import ModelLike, batches, checked_array, native_input
from shapeseek.settings import Descriptor, OnError, Progress, StrPath, native_options, pass_on

CODE_LENGTHS = _native.code_lengths()
_MEASURES = ("nn", "ft", "st", "e", "dcg", "map")


def describe(
    model: ModelLike, descriptor: Descriptor = "dbs-plus", *, weights: StrPath | None = None
) -> NDArray[np.uint8]:
    """The code of a model, whatever its place, attitude, size and meshing.

    Codes are not vectors in a Euclidean space: compare them with `distances`. `weights` is a folder
    with the network for `deep`, which is otherwise downloaded once.
    """
    code = np.empty(_code_length(descriptor), np.uint8)
    options = native_options(descriptor, weights)
    _native.describe([native_input(model)], None, options, code, False, None)
    return code


def describe_many(
    models: Iterable[ModelLike],
    descriptor: Descriptor = "dbs-plus",
    *,
    weights: StrPath | None = None,
    on_error: OnError | None = None,
    progress: Progress | None = None,
) -> NDArray[np.uint8]:
    """The codes of `models`, one a row, made on all cores.

    A model that fails raises. Given `on_error`, it is passed there instead, and has no row.
    """
    length, options = _code_length(descriptor), native_options(descriptor, weights)
    rows = bytearray()
    for first, inputs, told in batches(models, progress):
        codes = np.empty((len(inputs), length), np.uint8)
        failures = _native.describe(inputs, first, options, codes, on_error is not None, told)
        pass_on(failures, first, on_error)
        rows += np.delete(codes, [at for at, _ in failures], axis=0).data
    return np.frombuffer(rows, np.uint8).reshape(-1, length)


def _code_length(descriptor: Descriptor) -> int:
    if descriptor not in CODE_LENGTHS:
        raise InputError(f"{descriptor!r} is not one of {', '.join(CODE_LENGTHS)}")
    return CODE_LENGTHS[descriptor]


def distances(
    queries: ArrayLike,
    gallery: ArrayLike | None = None,
    *,
    rerank: bool = True,
    progress: Progress | None = None,
) -> NDArray[np.float32]:
    """The distance from each code of `queries`, by row, to each of `gallery`, by column.

    With no gallery, the queries are measured against one another. The distances are those that a
    search of the gallery shows. Re-ranking makes them more accurate, but not symmetric.
    """
    rows, descriptor = _checked_codes(queries, "queries")
    columns, theirs = (rows, descriptor) if gallery is None else _checked_codes(gallery, "gallery")
    if theirs != descriptor:
        raise InputError(f"the queries are {descriptor} codes, but the gallery's are {theirs}")
    matrix = np.empty((len(rows), len(columns)), np.float32)
    _native.distances(descriptor, rows, columns, rerank, matrix, progress)
    return matrix


def _checked_codes(given: ArrayLike, name: str) -> tuple[NDArray[np.uint8], str]:
    """The codes, and their descriptor, which their length tells."""
    is_one = isinstance(given, np.ndarray) and given.ndim == 1
    codes = checked_array(np.atleast_2d(given) if is_one else given, name, "fiub", columns=None)
    if codes.dtype != np.uint8:
        raise InputError(f"{name} must have dtype uint8, as codes do, not {codes.dtype}")
    for descriptor, length in CODE_LENGTHS.items():
        if codes.shape[1] == length:
            return np.require(codes, requirements=("C", "A")), descriptor
    lengths = ", ".join(f"{length} for {of}" for of, length in CODE_LENGTHS.items())
    raise InputError(f"{name} has shape {codes.shape}, but a code's length is {lengths}")


@dataclass(frozen=True, eq=False)
class Scores:
    """How well queries found their classes, on average and in percent."""

    nn: float
    """Nearest neighbour: whether the first result is of the class."""
    ft: float
    """First tier: the share of the C other members found in the first C results."""
    st: float
    """Second tier: the share found in the first 2C."""
    e: float
    """The harmonic mean of precision and recall in the first 32."""
    dcg: float
    """Discounted cumulative gain, as a share of the best possible."""
    map: float
    """Mean average precision."""
    queries: int
    """How many rows were scored."""
    precision: NDArray[np.float64] = field(repr=False)
    """At recalls of 5%, 10% and so on to 100%."""
    classes: NDArray[np.void] = field(repr=False)
    """A record for each class: its `label`, and the six measures by name."""

    def to_array(self) -> NDArray[np.float64]:
        """The six measures, in order."""
        return np.array([getattr(self, measure) for measure in _MEASURES])


def score(
    matrix: ArrayLike, labels: Iterable[object], gallery_labels: Iterable[object] | None = None
) -> Scores:
    """Scores distances, from `distances` or any other method, as the Princeton benchmark does.

    `labels` has the class of each row. Without `gallery_labels` the columns are the same models: a
    query is then left out of its own results, and a class needs three members to give queries.
    The label -1 marks a model that is ranked, but is no query.
    """
    cells = np.require(
        checked_array(matrix, "the matrix", "fiu", columns=None), np.float32, ("C", "A")
    )
    rows = list(map(_name, labels))
    columns = None if gallery_labels is None else list(map(_name, gallery_labels))
    shape = len(rows), len(rows if columns is None else columns)
    if cells.shape != shape:
        raise InputError(f"the matrix has shape {cells.shape}, but the labels call for {shape}")
    if np.isnan(cells.min()):
        row, column = np.argwhere(np.isnan(cells))[0]
        raise InputError(f"the matrix has a NaN in row {row}, column {column}")
    (nn, ft, st, e, dcg, mean_ap), queries, precision, by_class = _native.score(
        cells, rows, columns
    )
    records = [(label, *scores) for label, scores in by_class]
    classes = np.array(records, [("label", object), *((measure, float) for measure in _MEASURES)])
    return Scores(nn, ft, st, e, dcg, mean_ap, queries, np.array(precision), classes)


def _name(label: object) -> str:
    """3.0 is the class 3, so that a column of floats serves as one of integers does."""
    is_whole = isinstance(label, float | np.floating) and float(label).is_integer()
    return f"{label:.0f}" if is_whole else str(label)
