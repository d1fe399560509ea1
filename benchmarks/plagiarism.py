"""How well an answer's containment in its source tells plagiarism from honest work: the AUC.

    python benchmarks/plagiarism.py DATA

DATA holds plagiarism/docs and plagiarism/file_information.csv: the corpus of short answers that
Clough and Stevenson collected and labelled.
"""

import argparse
import csv
import tempfile
from pathlib import Path
from statistics import mean

from termtool import DuplicateOptions, build_index, find_duplicates


def auc(positives: list[float], negatives: list[float]) -> float:
    return mean((p > n) + (p == n) / 2 for p in positives for n in negatives)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder that holds plagiarism/")
    folder = parser.parse_args().data / "plagiarism"
    with open(folder / "file_information.csv", encoding="utf-8-sig") as file:
        table = list(csv.DictReader(file))
    sources = {row["Task"]: row["File"] for row in table if row["Category"] == "orig"}
    kinds = "cut", "light", "heavy"
    print("shingle", "auc", *kinds, sep="\t")
    with tempfile.TemporaryDirectory() as scratch:
        index = build_index(folder / "docs", Path(scratch, "index.npz"))
        for shingle in range(1, 6):
            inside = {}
            for pair in find_duplicates(index, DuplicateOptions(shingle=shingle, threshold=0)):
                inside[pair.doc_a, pair.doc_b] = pair.a_in_b
                inside[pair.doc_b, pair.doc_a] = pair.b_in_a
            scores: dict[str, list[float]] = {}
            for row in table:
                score = inside.get((row["File"], sources[row["Task"]]), 0)
                scores.setdefault(row["Category"], []).append(score)
            groups = [[s for kind in kinds for s in scores[kind]], *map(scores.__getitem__, kinds)]
            print(shingle, *(f"{auc(group, scores['non']):.3f}" for group in groups), sep="\t")


if __name__ == "__main__":
    main()
