"""Other programs' shape descriptors.

Each gives a file of the distances among `models`, and the processor seconds that one thread took
for each model.
"""

import ctypes
import shutil
import subprocess
import warnings
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import trimesh
from common import Stopwatch, data
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

Result = tuple[Path, float]

ESF_POINTS, ESF_BINS = 10_000, 640
#: The Light Field Descriptor is timed on one model in this many.
LFD_STEP = 15


def saved(vectors: NDArray[np.floating], metric: str, scratch: Path) -> Path:
    cdist(vectors, vectors, metric).astype("<f4").tofile(path := scratch / "peer.matrix")
    return path


def identifier(models: list[Path], scratch: Path) -> Result:
    """With loading. Comparing the ranks of its numbers did best on the training split."""
    with Stopwatch() as watch, warnings.catch_warnings(action="ignore"):
        vectors = [trimesh.load_mesh(model).identifier for model in models]
    ranks = rankdata(np.nan_to_num(vectors), axis=0)
    return saved(ranks, "cityblock", scratch), watch.cpu / len(models)


def esf(models: list[Path], scratch: Path) -> Result:
    """Without loading the mesh or sampling its points."""
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "pcl_features"], text=True)
    source, built = Path(__file__).with_name("esf.cpp"), scratch / "esf.so"
    subprocess.check_call(["c++", "-O2", "-shared", "-fPIC", source, "-o", built, *flags.split()])
    describe, watch = ctypes.CDLL(str(built)).describe, Stopwatch()
    histograms = np.zeros((len(models), ESF_BINS), np.float32)
    for model, histogram in zip(models, histograms, strict=True):
        points, _ = trimesh.sample.sample_surface(trimesh.load_mesh(model), ESF_POINTS, seed=0)
        points = np.ascontiguousarray(points, np.float32)
        with watch:
            describe(points.ctypes, ESF_POINTS, histogram.ctypes)
    return saved(np.nan_to_num(histograms), "cityblock", scratch), watch.cpu / len(models)


def light_field(models: list[Path], scratch: Path) -> Result:
    """The program of the light-field-distance package, optimised. The data holds its distances."""
    package, folder = Path(str(files("lfd"))), scratch / "lfd"
    shutil.copytree(package / "Executable", folder)
    sources = package / "3DAlignment"
    build = ["cc", "-O2", "-w", f"-I{sources}", f"-I{sources}/fftw"]
    libraries = ["-lglut", "-lGL", "-lGLU", "-lm", "-lOSMesa"]
    subprocess.check_call([*build, *sources.rglob("*.c"), "-o", folder / "describe", *libraries])
    some, watch = models[::LFD_STEP], Stopwatch()
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            display = f"DISPLAY=:{server.stdout.readline().strip()}"
            for model in some:
                trimesh.load_mesh(model).export(folder / "model.obj")
                command = ["env", display, "LP_NUM_THREADS=0", "./describe", "model"]
                with watch:
                    subprocess.run(command, cwd=folder, check=True, capture_output=True)
        finally:
            server.terminate()
    return data("psb", "lfd-test.matrix"), watch.cpu / len(some)


def dinov2(models: list[Path], scratch: Path) -> Result:
    """The class tokens of twelve views, normalised, averaged and centred. Drawing is not timed."""
    import torch
    from deep import torch_tokens
    from deep_pictures import ring_of_views

    torch.set_num_threads(1)
    unit, watch, pooled = partial(torch.nn.functional.normalize, dim=-1), Stopwatch(), []
    torch_tokens(ring_of_views(models[0]), torch.bfloat16)
    for views in map(ring_of_views, models):
        with watch:
            pooled.append(unit(torch_tokens(views, torch.bfloat16)[:, 0]).mean(0))
    vectors = torch.stack(pooled).numpy()
    return saved(vectors - vectors.mean(0), "cosine", scratch), watch.cpu / len(models)
