"""What `import shapeseek` gives."""

from shapeseek.codes import Scores, describe, describe_many, distances, score
from shapeseek.comparing import Comparison, Duplicates, Group, Member, compare
from shapeseek.errors import (
    ClusterError,
    Error,
    InputError,
    LibraryError,
    MissingFileError,
    ReadError,
    WeightsError,
)
from shapeseek.inputs import Mesh, ModelLike, read
from shapeseek.leaking import Leak, Leaks, leaks
from shapeseek.library import Library
from shapeseek.models import Hit, Hits, Model, Models, Refreshed, Skipped
from shapeseek.settings import Descriptor, Filters, Progress, SearchOptions, set_threads
from shapeseek.splitting import Split

__all__ = [
    "ClusterError",
    "Comparison",
    "Descriptor",
    "Duplicates",
    "Error",
    "Filters",
    "Group",
    "Hit",
    "Hits",
    "InputError",
    "Leak",
    "Leaks",
    "Library",
    "LibraryError",
    "Member",
    "Mesh",
    "MissingFileError",
    "Model",
    "ModelLike",
    "Models",
    "Progress",
    "ReadError",
    "Refreshed",
    "Scores",
    "SearchOptions",
    "Skipped",
    "Split",
    "WeightsError",
    "compare",
    "describe",
    "describe_many",
    "distances",
    "leaks",
    "read",
    "score",
    "set_threads",
]
