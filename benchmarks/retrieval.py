"""MAP at depth 1000 of each search model: ir_measures on what `--format trec` prints.

    python benchmarks/retrieval.py DATA

DATA holds ir/cranfield, ir/med and ir/cisi, each with docs.jsonl, queries.tsv and qrels.txt.
Cranfield is Cleverdon's; MED and CISI are the SMART project's.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import ir_measures
import numpy as np
from scipy.stats import ttest_rel

from termtool.base.arrays import Array

COLLECTIONS = ("cranfield", "med", "cisi")
DEPTH = 1000


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    folder: Path = parser.parse_args().data / "ir"
    if missing := [name for name in COLLECTIONS if not (folder / name).is_dir()]:
        parser.error(f"{folder} has no {', '.join(missing)}")
    return folder


def termtool(*arguments: object) -> str:
    command = [sys.executable, "-m", "termtool", *map(str, arguments), "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def make_index(collection: Path, scratch: str) -> Path:
    path = Path(scratch, f"{collection.name}.npz")
    termtool("index", collection / "docs.jsonl", "--stem", "english", "-o", path)
    return path


def average_precisions(collection: Path, run: Any) -> Array:
    """One for each judged query, in the order of their ids."""
    qrels = list(ir_measures.read_trec_qrels(str(collection / "qrels.txt")))
    found = ir_measures.iter_calc([ir_measures.AP @ DEPTH], qrels, run)
    return np.array([value for _, value in sorted((m.query_id, m.value) for m in found)])


def compared(precisions: Array, baseline: Array) -> str:
    """MAP, its gain, and the two-sided p of a paired t-test over the queries."""
    same = np.array_equal(precisions, baseline)
    p = 1.0 if same else ttest_rel(precisions, baseline).pvalue
    return f"{precisions.mean():.4f}\t{(precisions - baseline).mean():+.4f}\t{p:.2g}"


def main() -> None:
    folder = data_folder(__doc__)
    print("collection\tqueries\tmodel\tmap\tover_bm25\tp\tqueries_worse")
    with tempfile.TemporaryDirectory() as scratch:
        for name in COLLECTIONS:
            search = ["search", "-i", make_index(folder / name, scratch), "--top", DEPTH]
            search += ["--queries", folder / name / "queries.tsv", "--format", "trec"]
            results = {}
            for model in "bm25", "tfidf", "density", "density --gamma 0", "bm25 --feedback":
                run = ir_measures.read_trec_run(termtool(*search, "--model", *model.split()))
                found = results[model] = average_precisions(folder / name, run)
                worse = np.count_nonzero(found < results["bm25"])
                print(name, len(found), model, compared(found, results["bm25"]), worse, sep="\t")


if __name__ == "__main__":
    main()
