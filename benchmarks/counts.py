"""Time `documents` and a lexicon of 2,000 entries against `index`, and watch their memory.

    python benchmarks/counts.py FOLDER_OF_TEXTS

The lexicon is drawn from the corpus's own words and phrases. The same commands are then timed on
100,000 short documents that are cut from the texts.
"""

import argparse
import csv
import json
import random
import tempfile
from pathlib import Path

import numpy as np
from processes import medians, peak_heap, termtool_command

from termtool import Index

SHORT_DOCUMENTS, SHORT_LENGTH = 100_000, 30


def write_lexicon(index: Index, path: Path) -> None:
    """1,200 words, 400 prefixes, 100 endings and 300 phrases, in 20 categories."""
    rng, terms = random.Random(0), list(index.terms)
    common = [terms[n] for n in np.argsort(-index.term_counts)[:6_000] if terms[n].isalpha()]
    entries = rng.sample(common, 1_200)
    entries += [f"{word[:5]}*" for word in rng.sample(common, 400)]
    entries += [f"*{word[-4:]}" for word in rng.sample(common, 100)]
    while len(entries) < 2_000:
        start = rng.randrange(index.token_count - 3)
        words = [terms[n] for n in index.tokens[start : start + rng.choice([2, 2, 3])]]
        entries += [" ".join(words)] * all(map(str.isalpha, words))
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(f"c{rng.randrange(20)}", entry) for entry in entries]
        csv.writer(file).writerows([("category", "pattern"), *rows])


def write_short_documents(index: Index, path: Path) -> None:
    terms = np.array(list(index.terms), object)
    tokens = np.resize(index.tokens[:], (SHORT_DOCUMENTS, SHORT_LENGTH))
    with path.open("w", encoding="utf-8") as file:
        for number, own in enumerate(tokens):
            print(json.dumps({"text": " ".join(terms[own]), "party": number % 5}), file=file)


def compare(indexing: list, folder: Path, by: str, runs: int, has_targets: bool) -> None:
    lexicon = "--lexicon", folder / "lexicon.csv"
    questions = {
        "documents": ["documents"],
        "freq --lexicon": ["freq", *lexicon, "--by", by, "--interval"],
    }
    commands = {name: termtool_command(*words, "-d", folder) for name, words in questions.items()}
    times = medians({"index": indexing, **commands}, runs)
    heap, target = peak_heap(indexing), " (target: under 1)" * has_targets
    print(f"  index: {times['index']:.2f} s, {heap:.0f} MiB")
    for name, command in commands.items():
        ratios = times[name] / times["index"], peak_heap(command) / heap
        print(f"  {name}: {ratios[0]:.2f} of its time, {ratios[1]:.2f} of its memory{target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("texts", type=Path)
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        indexing = termtool_command("index", arguments.texts, "-d", folder)
        medians({"index": indexing}, 1)
        with Index(folder / "index.npz") as index:
            write_lexicon(index, folder / "lexicon.csv")
            write_short_documents(index, folder / "short.jsonl")
        print(arguments.texts)
        compare(indexing, folder, "folder", arguments.runs, True)
        pairs = termtool_command("freq", "* *", "--by", "match", "--top", 5, "-d", folder)
        print(f"  freq '* *' --by match --top 5: {peak_heap(pairs):.0f} MiB (target: under 400 MB)")
        print(f"{SHORT_DOCUMENTS:,} short documents")
        indexing = termtool_command("index", folder / "short.jsonl", "-d", folder)
        compare(indexing, folder, "party", 1, False)


if __name__ == "__main__":
    main()
