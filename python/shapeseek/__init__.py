"""Searches 3D models by shape.

>>> import shapeseek
>>> library = shapeseek.Library("samples")
>>> hits = library.search("samples/chair/chair-01.off", k=5)

`Library` indexes and searches a folder. `leaks`, `describe`, `distances`, `score` and `compare`
need no library. `shapeseek.cluster` spreads the work over Dask workers.
"""

import importlib
import importlib.util
import os
import sys
from typing import TYPE_CHECKING

from shapeseek import _native

__version__ = _native.VERSION

# The STEP reader's fallback runs in another Python process, and would not find this environment.
if sys.executable and importlib.util.find_spec("cascadio"):
    os.environ.setdefault("SHAPESEEK_PYTHON", sys.executable)

if TYPE_CHECKING:
    from shapeseek._public import *
else:
    # Importing NumPy takes longer than most runs of the `shapeseek` command, which has no use for it.
    def __getattr__(name: str) -> object:
        if importlib.util.find_spec(f"shapeseek.{name}"):
            return importlib.import_module(f"shapeseek.{name}")
        public = importlib.import_module("shapeseek._public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module 'shapeseek' has no attribute {name!r}")
        return globals().setdefault(name, getattr(public, name))

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
