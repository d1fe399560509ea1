"""The adjusted Rand index of `cluster WORD --k N`, against k-means on whole-document tf-idf.

    python benchmarks/senses.py DATA [--texts FOLDER]

DATA holds senses/line.jsonl (Leacock et al.) and senses/interest.jsonl (Bruce and Wiebe), as
converted by Pedersen: records with an id, a text and a sense. Each set is measured twice: with a
document for each record, and with --passages on one file that has each record as a paragraph.

With a FOLDER of English .txt files, a paragraph a line, it measures pseudo-words too: two words
are rewritten as one throughout, and the clusters should tell which of them was there.
"""

import argparse
import json
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.cluster import kmeans_plusplus
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from termtool import Index, IndexOptions, build_index, cluster_senses
from termtool.base.arrays import Array

# Written down before any was measured; nothing is tuned on them.
PAIRS = """river/album church/engine doctor/bridge army/disease horse/novel island/computer
village/protein election/planet coin/ship teacher/weapon mountain/lake song/film""".split()
SHORTEST = 10  # words in a paragraph; shorter lines are headings


@dataclass(frozen=True)
class Task:
    index: Index
    word: str
    senses: dict[str, str]  # by document
    texts: dict[str, str]
    passages: bool = False  # if so, a text's id is its line


def stemmed(records: Path, scratch: Path) -> Index:
    return build_index(records, scratch / f"{records.stem}.npz", IndexOptions(stem="english"))


def real_words(folder: Path, scratch: Path) -> Iterator[Task]:
    for word in "line", "interest":
        path = folder / f"{word}.jsonl"
        records = [json.loads(line) for line in path.read_bytes().splitlines()]
        senses, texts = ({r["id"]: r[name] for r in records} for name in ("sense", "text"))
        yield Task(stemmed(path, scratch), word, senses, texts)


def joined_words(folder: Path, scratch: Path) -> Iterator[Task]:
    for task in real_words(folder, scratch):
        path, lines = scratch / f"{task.word}-joined.txt", {}
        with path.open("w", encoding="utf-8") as out:
            for number, (name, text) in enumerate(task.texts.items()):
                lines[name] = str(2 * number + 1)
                print(*text.split(), end="\n\n", file=out)
        senses, texts = ({lines[n]: each[n] for n in lines} for each in (task.senses, task.texts))
        yield Task(stemmed(path, scratch), task.word, senses, texts, passages=True)


def clusters_of(task: Task, k: int, seed: int) -> dict[str, int]:
    """Each text's cluster. A paragraph with several hits goes with its most typical one."""
    rows = cluster_senses(task.index, task.word, k=k, seed=seed, passages=task.passages)
    rows.sort(key=lambda row: row.score)
    return {str(row.line) if task.passages else row.doc: row.cluster for row in rows}


def pseudo_words(folder: Path, scratch: Path) -> Iterator[Task]:
    """A paragraph that had both words of a pair is clustered, but not scored."""
    merged = {word: pair.replace("/", "0") for pair in PAIRS for word in pair.split("/")}
    pattern = re.compile(rf"\b({'|'.join(merged)})(?:e?s)?\b")
    senses: dict[str, dict[str, str]] = defaultdict(dict)
    texts, path = {}, scratch / "paragraphs.jsonl"
    files = sorted(folder.rglob("*.txt"))
    lines = (line for file in files for line in file.read_text("utf-8").lower().splitlines())
    with path.open("w", encoding="utf-8") as out:
        for number, line in enumerate(line for line in lines if len(line.split()) >= SHORTEST):
            found = set(pattern.findall(line))
            if found:
                line = texts[str(number)] = pattern.sub(lambda match: merged[match[1]], line)
            for word in found:
                if [merged[other] for other in found].count(merged[word]) == 1:
                    senses[merged[word]][str(number)] = word
            print(json.dumps({"id": str(number), "text": line}), file=out)
    index = stemmed(path, scratch)
    for word in dict.fromkeys(merged.values()):
        yield Task(index, word, senses[word], texts)


def baseline(texts: list[list[str]], k: int, seed: int) -> Array:
    """Spherical k-means, best of 20 as in termtool. On tf-idf it beats the Euclidean kind."""
    points = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True).fit_transform(texts)
    random, fits = np.random.RandomState(seed), []
    for _ in range(20):
        means, labels = kmeans_plusplus(points, k, random_state=random)[0], None
        for _ in range(100):
            cosines = points @ means.T
            if np.array_equal(labels, labels := cosines.argmax(axis=1)):
                break
            means = normalize((points.T @ np.eye(k)[labels]).T)
        fits.append((cosines.max(axis=1).sum(), labels))
    return max(fits, key=lambda fit: fit[0])[1]


def measure(task: Task, seeds: int) -> list[float]:
    """Prints a row, and gives the mean index of termtool and of the baseline."""
    k, ours, theirs, seconds = len(set(task.senses.values())), [], [], 0.0
    for seed in range(seeds):
        start = time.process_time()
        found = clusters_of(task, k, seed)
        seconds += time.process_time() - start
        docs = sorted(found.keys() & task.senses.keys())
        truth = [task.senses[doc] for doc in docs]
        ours.append(adjusted_rand_score(truth, [found[doc] for doc in docs]))
        texts = [task.index.tokenizer.terms(task.texts[doc]) for doc in docs]
        theirs.append(adjusted_rand_score(truth, baseline(texts, k, seed)))
    figures = np.mean(ours), min(ours), max(ours), np.mean(theirs)
    cells = [
        task.word.replace("0", "/") + " --passages" * task.passages,
        len(docs),
        k,
        *(f"{x:.3f}" for x in figures),
    ]
    print(*cells, f"{seconds / seeds:.1f}", sep="\t", flush=True)
    return [float(np.mean(ours)), float(np.mean(theirs))]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--texts", type=Path, metavar="FOLDER")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    if not (arguments.data / "senses").is_dir():
        parser.error(f"{arguments.data} has no folder named senses")
    if arguments.texts and not any(arguments.texts.rglob("*.txt")):
        parser.error(f"{arguments.texts} has no .txt files")
    print("word\tdocuments\tk\tari\tlowest\thighest\ttfidf_ari\tcpu_seconds")
    with tempfile.TemporaryDirectory() as scratch:
        sets = [
            each(arguments.data / "senses", Path(scratch)) for each in (real_words, joined_words)
        ]
        sets += [pseudo_words(arguments.texts, Path(scratch))] if arguments.texts else []
        for tasks in sets:
            ours, theirs = np.mean([measure(task, arguments.seeds) for task in tasks], axis=0)
            print(f"mean\t\t\t{ours:.3f}\t\t\t{theirs:.3f}\t")


if __name__ == "__main__":
    main()
