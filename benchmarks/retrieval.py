"""MAP at depth 1000 of each search model: ir_measures on what `--format trec` prints.

    python benchmarks/retrieval.py DATA

DATA holds ir/cranfield, ir/med and ir/cisi, each with docs.jsonl, queries.tsv and qrels.txt.
Each is indexed with no options, and then with --stem english.
Cranfield is Cleverdon's; MED and CISI are the SMART project's.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import Any

import ir_measures
import numpy as np
from scipy.stats import ttest_rel

from termtool.base.arrays import Array

COLLECTIONS = ("cranfield", "med", "cisi")
DEPTH = 1000
METHODS = "", "--exact", "--model tfidf", "--model density", "--feedback"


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


def make_index(collection: Path, scratch: str, *options: str) -> Path:
    path = Path(scratch, f"{collection.name}.npz")
    termtool("index", collection / "docs.jsonl", *options, "-o", path)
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
    print("collection\tqueries\tindex\tsearch\tmap\tover_default\tp\tqueries_worse")
    with tempfile.TemporaryDirectory() as scratch:
        for name, options in product(COLLECTIONS, ("", "--stem english")):
            search = ["search", "-i", make_index(folder / name, scratch, *options.split())]
            search += ["--queries", folder / name / "queries.tsv", "--format", "trec"]
            results = {}
            for method in METHODS:
                run = ir_measures.read_trec_run(termtool(*search, "--top", DEPTH, *method.split()))
                found = results[method] = average_precisions(folder / name, run)
                figures = compared(found, results[""]), np.count_nonzero(found < results[""])
                print(name, len(found), options, method, *figures, sep="\t", flush=True)


if __name__ == "__main__":
    main()
