"""What indexing the parts of models costs, and how far they intrude on a search for whole ones."""

import argparse
import shutil
from collections import defaultdict
from pathlib import Path

from common import Stopwatch, data, print_table, psb_files, scratch_folder, shapeseek

TOP = 10


def index_seconds(library: Path, *options: str) -> tuple[float, int]:
    """The processor time of a first index, and the parts that it found."""
    with scratch_folder(), Stopwatch() as watch:
        [summary] = shapeseek("index", library, *options)
    return watch.cpu, summary["parts"]


def cost() -> None:
    rows = []
    for name in ["psb", "prints"]:
        without, _ = index_seconds(data(name), "--no-parts")
        with_parts, parts = index_seconds(data(name))
        rows.append((name, parts, without, with_parts, with_parts / without))
    print_table("Indexing parts", ["Library", "Parts", "CPU s without", "With", "Ratio"], rows)


def classes(split: str) -> dict[str, str]:
    """The class of each PSB model, by file name."""
    found, current = {}, ""
    for line in data("psb", "cla", "base", f"{split}.cla").read_text().splitlines()[2:]:
        match line.split():
            case [name, _, _]:
                current = name
            case [number]:
                found[f"m{number}.off"] = current
    return found


def intrusion(split: str) -> None:
    """A part counts as being of its whole's class."""
    class_of, rows = classes(split), []
    with scratch_folder() as scratch:
        (library := scratch / "models").mkdir()
        queries = [shutil.copy(path, library) for path in psb_files(split)]
        for label, options in [("With parts", []), ("Without", ["--no-parts"])]:
            lists = defaultdict(list)
            search = ["search", *queries, library, "-k", str(TOP + 1), *options]
            for row in shapeseek(*search):
                if row["path"] != row["query"]:
                    lists[Path(row["query"]).name].append(Path(row["path"]).name)
            right = [
                [class_of[name.split("#")[0]] == class_of[query] for name in names[:TOP]]
                for query, names in lists.items()
            ]
            parts = sum("#" in name for names in lists.values() for name in names[:TOP])
            first, top = sum(hits[0] for hits in right), sum(map(sum, right)) / TOP
            rows.append((label, *(100 * count / len(right) for count in (first, top, parts / TOP))))
    columns = ["Search", "First is right, %", f"Right in the first {TOP}, %", "Parts there, %"]
    print_table(f"Searching PSB {split}", columns, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    split = parser.parse_args().split
    cost()
    intrusion(split)


if __name__ == "__main__":
    main()
