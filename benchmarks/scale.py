"""Time and peak heap of the stages on a corpus, on ten times it, and in two awkward shapes.

    python benchmarks/scale.py [FOLDER] [--memory 1G] [--runs 3]

With no FOLDER it makes a seeded Zipf corpus. It needs disk for some 200 times the corpus.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from corpora import write_copies, write_one_line, write_short_documents, write_zipf
from processes import medians, peak_heap, termtool_command

import termtool


def measure(shape: str, source: Path, out: Path, memory: str, runs: int) -> None:
    stages = {"index": [source], "tfidf": [], "ppmi": ["--window", 5]}
    for stage, arguments in stages.items():
        command = termtool_command(stage, *arguments, "--memory", memory, "-d", out)
        heap, seconds = peak_heap(command), medians({stage: command}, runs)[stage]
        facts = {fact.key: fact.value for fact in termtool.describe(out / f"{stage}.npz")}
        keys = ("documents", "tokens", "terms") if stage == "index" else ("rows", "cells")
        size = ", ".join(f"{facts[key]:,} {key}" for key in keys)
        cells = shape, stage, f"{seconds:.2f}", f"{heap:.0f}", f"{facts['bytes'] / 1e6:.0f}", size
        print(*cells, sep="\t", flush=True)
    command = termtool_command("terms", "--ngram", 4, "--memory", memory, "-d", out)
    heap, seconds = peak_heap(command), medians({"": command}, runs)[""]
    print(shape, "terms --ngram 4", f"{seconds:.2f}", f"{heap:.0f}", sep="\t", flush=True)
    shutil.rmtree(out)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--memory", default="1G")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = arguments.folder or write_zipf(scratch / "zipf")
        shapes = {
            "the corpus": lambda: folder,
            "ten times": lambda: write_copies(folder, scratch / "copies", 10),
            "short documents": lambda: write_short_documents(folder, scratch / "short.jsonl"),
            "one line": lambda: write_one_line(folder, scratch / "line.txt"),
        }
        print("shape\tstage\tseconds\theap_mib\tfile_mb\tsize")
        for shape, make in shapes.items():
            measure(shape, make(), scratch / "out", arguments.memory, arguments.runs)


if __name__ == "__main__":
    main()
