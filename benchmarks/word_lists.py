"""The speed and memory of `collocates`, `keywords` and n-grams, each beside its target.

    python benchmarks/word_lists.py wiki17/

The folder holds .txt files. Its first lines are also made into 100,000 short documents.
"""

import argparse
import json
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import medians, peak_heap, seconds, termtool_command

SHORT_DOCUMENTS = 100_000
BUDGET = 64  # MiB, for the n-grams of a compact index


def show(what, ratio, target):
    print(f"{what}\t{ratio:.2f}\t{target}{' MISSED' * (ratio > target)}", flush=True)


def against_index(name, source, index, questions):
    """Each question should take less time than indexing, and no more memory."""
    build = termtool_command("index", source, "-o", index)
    time, memory = seconds(build), peak_heap(build)
    for question in questions:
        command = termtool_command(*question.split(), "-i", index)
        show(f"{name}: {question} / index, time", seconds(command) / time, 1)
        show(f"{name}: {question} / index, memory", peak_heap(command) / memory, 1)


def write_short_documents(files, path):
    lines = (line for file in files for line in file.read_text("utf-8").splitlines() if line)
    with open(path, "w", encoding="utf-8") as records:
        for number, line in enumerate(islice(lines, SHORT_DOCUMENTS)):
            record = {"text": line, "half": number % 2, "author": number % 5003}
            records.write(json.dumps(record) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    files = sorted(arguments.folder.rglob("*.txt"))
    print("what\tratio\ttarget")
    with TemporaryDirectory() as scratch:
        index, short, compact = (Path(scratch, f"{name}.npz") for name in ("all", "short", "small"))
        half = Path(scratch, "half.txt")
        ids = (file.relative_to(arguments.folder).as_posix() for file in files[::2])
        half.write_text("\n".join(ids), "utf-8")
        against_index("texts", arguments.folder, index, [f"keywords --a doc=@{half}"])

        questions = "collocates king", "collocates king --why", "collocates freedom liberty"
        commands = {each: termtool_command(*each.split(), "-i", index) for each in questions}
        times = medians(
            {"numpy": [sys.executable, "-c", "import numpy"], **commands}, arguments.runs
        )
        for question in questions:
            show(f"texts: {question} / import numpy", times[question] / times["numpy"], 2)

        records = Path(scratch, "short.jsonl")
        write_short_documents(files, records)
        questions = (
            "keywords --a half=0",
            "keywords --a author<2500 --unit author",
            "collocates king",
        )
        against_index("short documents", records, short, questions)

        seconds(termtool_command("index", arguments.folder, "--compact", "-o", compact))
        ngrams = termtool_command("terms", "--ngram", 3, "--memory", f"{BUDGET}M", "-i", compact)
        show(f"compact: terms --ngram 3 / {BUDGET}M of memory", peak_heap(ngrams) / BUDGET, 1)


if __name__ == "__main__":
    main()
