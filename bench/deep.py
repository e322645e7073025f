"""The deep descriptor on PSB test: turned models, picture queries, and agreement with PyTorch."""

import argparse
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import torch
from common import MEASURES, data, example, print_table, scratch_folder, shapeseek
from deep_pictures import STYLES, Floats, ring_of_views, write_queries
from PIL import Image
from transformers import AutoModel

MEAN = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
DEVIATION = torch.tensor([0.229, 0.224, 0.225])[:, None, None]


class Sample:
    """Whole classes of PSB test, spread over the list, copied into a folder for each."""

    def __init__(self, about: int, scratch: Path) -> None:
        classes: list[list[Path]] = []
        for line in data("psb", "cla", "base", "test.cla").read_text().splitlines()[2:]:
            path = data("psb", "db", f"m{line.strip()}.off")
            if len(line.split()) == 3:
                classes.append([])
            elif path.exists():
                classes[-1].append(path)
        classes = [paths for paths in classes if paths]
        step = max(1, round(sum(map(len, classes)) / about))
        self.scratch, self.folder = scratch, scratch / "models"
        for number, paths in enumerate(classes[::step]):
            (self.folder / f"{number:03}").mkdir(parents=True)
            for path in paths:
                shutil.copy(path, self.folder / f"{number:03}")
        self.models = sorted(self.folder.glob("*/*"))

    def some(self, count: int) -> list[Path]:
        return self.models[:: max(1, len(self.models) // count)][:count]


@cache
def network(precision: torch.dtype) -> torch.nn.Module:
    loaded: torch.nn.Module = AutoModel.from_pretrained("facebook/dinov2-small", dtype=precision)
    return loaded


def torch_tokens(images: Floats, precision: torch.dtype) -> torch.Tensor:
    pixels = (torch.from_numpy(images)[:, None] - MEAN) / DEVIATION
    with torch.inference_mode():
        tokens: torch.Tensor = network(precision)(pixels.to(precision)).last_hidden_state
        return tokens.float()


def turned(sample: Sample) -> None:
    [row] = shapeseek("eval", sample.folder, "--descriptor", "deep", "--turn", "1")
    columns = ["models", *MEASURES]
    print_table("deep, with every model turned at random", columns, [[row[it] for it in columns]])


def agreement(sample: Sample) -> None:
    images = []
    for model in sample.some(12):
        write_queries(model, folder := sample.scratch / "agreement")
        for style in STYLES:
            picture = Image.open(folder / style / f"{model.stem}.jpg")
            images.append(np.asarray(picture.convert("L").resize((224, 224))) / 255)
        images.append(ring_of_views(model, count=1)[0])
    theirs = torch_tokens(np.stack(images), torch.float32)
    given = np.stack(images).astype(np.float32).tobytes()
    output = subprocess.check_output(example("tokens"), input=given)
    ours = torch.frombuffer(bytearray(output), dtype=torch.float32).view_as(theirs)
    rows = []
    for name, part in ("Class token", slice(1)), ("Mean patch token", slice(1, None)):
        cosines = torch.cosine_similarity(ours[:, part].mean(1), theirs[:, part].mean(1))
        rows.append([name, len(images), f"{cosines.mean():.4f}", f"{cosines.min():.4f}"])
    print_table("Cosine with PyTorch in float32", ["Output", "Images", "Mean", "Least"], rows)


def pictures(sample: Sample) -> None:
    folder = sample.scratch / "queries"
    for model in sample.models:
        write_queries(model, folder)
    rows = []
    for style in STYLES:
        wanted = {folder / style / f"{model.stem}.jpg": model for model in sample.models}
        found = shapeseek("search", *wanted, sample.folder, "--no-parts")
        hits = [(row["rank"], Path(row["path"]), wanted[Path(row["query"])]) for row in found]
        counts = (
            sum(rank == 1 and path.parent == model.parent for rank, path, model in hits),
            sum(rank == 1 and path == model for rank, path, model in hits),
            sum(path == model for _, path, model in hits),
        )
        rows.append([style, len(wanted), *(f"{100 * n / len(wanted):.1f}" for n in counts)])
    columns = ["Pictures", "Queries", "Right class first", "The model first", "The model in ten"]
    print_table("Picture queries, %", columns, rows)


def main() -> None:
    parts = {part.__name__: part for part in (turned, agreement, pictures)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=100, help="about how many; 905 is all")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    with scratch_folder() as scratch:
        sample = Sample(arguments.models, scratch)
        for name in arguments.only:
            parts[name](sample)


if __name__ == "__main__":
    main()
