"""Time and peak heap on large corpora.

    python benchmarks/scale.py [FOLDER] [--memory 1G] [--runs 3]
    python benchmarks/scale.py FOLDER --copies 58 [--memory 1G] [--scratch DIR]

The first runs the stages on a corpus, on ten times it, and in two awkward shapes. With no FOLDER it
makes a seeded Zipf corpus. It needs disk for some 200 times the corpus.

The second builds a compact index of so many copies, runs each stage once, and times look-ups
against `import numpy`. It needs disk for some five times the copies.
"""

import argparse
import shlex
import shutil
import sys
import tempfile
import time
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


LOOK_UPS = [
    ["freq", "king"],
    ["freq", "the united states"],
    ["kwic", "king", "--sample", "20"],
    ["erase", "E(king,5)", "--count"],
    ["collocates", "king"],
    ["compare-erasers", "E(king,5)", "E(queen,5)"],
    ["compare-erasers", "E(the,2)", "E(of,2)"],
    ["keywords", "--a", "doc=0/*"],
    ["search", "the king of france"],
]


def measure_copies(folder: Path, copies: int, scratch: Path, memory: str, runs: int) -> None:
    """Every copy has the same words, so that a word's hits lie in nearly every block."""
    source, out = scratch / "copies", scratch / "out"
    for number in range(copies):
        shutil.copytree(folder, source / str(number))
    print("| command | seconds | × import numpy | heap, MiB |\n|---|--:|--:|--:|")
    for stage, *arguments in [("index", source, "--compact"), ("ppmi",)]:
        command = termtool_command(stage, *arguments, "--memory", memory, "-d", out)
        start = time.perf_counter()
        heap = peak_heap(command)
        seconds = time.perf_counter() - start
        print(f"| `{stage} --memory {memory}` | {seconds:.0f} | | {heap:,.0f} |", flush=True)
    for words in LOOK_UPS:
        command = termtool_command(*words, "-d", out)
        heap = peak_heap(command)  # this also brings the file into memory
        times = medians({"numpy": [sys.executable, "-c", "import numpy"], "ours": command}, runs)
        cells = f"{times['ours']:.2f} | {times['ours'] / times['numpy']:.1f} | {heap:,.0f}"
        print(f"| `{shlex.join(words)}` | {cells} |", flush=True)
    facts = {fact.key: fact.value for fact in termtool.describe(out / "index.npz")}
    print(f"\n{facts['tokens']:,} tokens, in an index of {facts['bytes'] / 1e6:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--memory", default="1G")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--copies", type=int)
    parser.add_argument("--scratch", type=Path, help="a folder with room for the files")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as name:
        scratch = Path(name)
        folder = arguments.folder or write_zipf(scratch / "zipf")
        if arguments.copies:
            measure_copies(folder, arguments.copies, scratch, arguments.memory, arguments.runs)
            return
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
