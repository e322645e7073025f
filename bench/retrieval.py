"""Accuracy against time on PSB's test split, beside the peers. The full run redraws the README's plot.

Our time is that of the whole `index` command on one thread: reading, hashing, describing and storing.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import retrieval_peers as peers
from common import (
    MEASURES,
    ROOT,
    Stopwatch,
    is_full,
    print_table,
    psb_files,
    psb_scores,
    scratch_folder,
    shapeseek,
)
from matplotlib import pyplot

PLOT = ROOT / "docs" / "pictures" / "accuracy.svg"
OURS, THEIRS, INK = "#1f6feb", "#6e7781", "#24292f"


@dataclass
class Method:
    name: str
    is_ours: bool
    scores: dict[str, float]
    milliseconds: float


def ours(descriptor: str, models: list[Path], scratch: Path) -> Method:
    library = scratch / "models"
    library.mkdir()
    for model in models:
        shutil.copy(model, library)
    scores = psb_scores("--descriptor", descriptor)
    with Stopwatch() as watch:
        shapeseek("index", library, "--descriptor", descriptor, "--no-parts", "--threads", "1")
    return Method(descriptor, True, scores, 1000 * watch.cpu / len(models))


def draw(methods: list[Method]) -> None:
    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "", "font.family": "sans-serif"}
    figure, axes = pyplot.subplots(figsize=(7.6, 4.2), layout="constrained")
    line = [(it.milliseconds, it.scores["dcg"]) for it in methods if it.is_ours]
    axes.plot(*zip(*line, strict=True), color=OURS, alpha=0.3, linewidth=2)
    for method in methods:
        place = method.milliseconds, method.scores["dcg"]
        axes.scatter(*place, color=OURS if method.is_ours else THEIRS, s=60, zorder=3)
        axes.annotate(
            f"shapeseek {method.name}" if method.is_ours else method.name,
            place,
            xytext=(0, 9 if method.name in ("dbs-plus", "deep") else -17),
            textcoords="offset points",
            horizontalalignment="center",
            color=OURS if method.is_ours else INK,
            fontweight="bold" if method.is_ours else "normal",
        )
    axes.set(xscale="log", xlim=(0.3, 2500), ylim=(30, 100))
    axes.set(xlabel="Time to describe a model, on one core", ylabel="Accuracy (DCG, %)")
    axes.set_xticks([1, 10, 100, 1000], ["1 ms", "10 ms", "100 ms", "1 s"])
    axes.set_title("Princeton Shape Benchmark: up and left is better", loc="left")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


def main() -> None:
    full, models, methods = is_full(__doc__), psb_files("test"), []
    for descriptor in ["dbs", "dbs-plus", "deep"][: 3 if full else 2]:
        with scratch_folder() as scratch:
            methods.append(ours(descriptor, models, scratch))
    theirs = {"ESF (PCL)": peers.esf, "trimesh identifier": peers.identifier}
    if full:
        theirs |= {"Light Field": peers.light_field, "DINOv2 (PyTorch)": peers.dinov2}
    for name, peer in theirs.items():
        with scratch_folder() as scratch:
            matrix, seconds = peer(models, scratch)
            methods.append(Method(name, False, psb_scores("--distances", matrix), 1000 * seconds))

    rows = [[it.name, *it.scores.values(), it.milliseconds] for it in methods]
    print_table("PSB test, base classes", ["method", *MEASURES, "ms a model"], rows)
    if full:
        draw(methods)


if __name__ == "__main__":
    main()
