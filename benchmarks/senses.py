"""The adjusted Rand index of `cluster WORD --k N`, against k-means on whole-document tf-idf.

    python benchmarks/senses.py DATA [--texts FOLDER]

DATA holds senses/line.jsonl (Leacock et al.) and senses/interest.jsonl (Bruce and Wiebe), as
converted by Pedersen: records with an id, a text and a sense.

With a FOLDER of English .txt files, a paragraph a line, it measures pseudo-words too: two words
are rewritten as one throughout, and the clusters should tell which of them was there.

Each word is measured twice: with a document for each record or paragraph, and on one long file
that has them all as its paragraphs.
"""

import argparse
import json
import re
import tempfile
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
    texts: list[str]
    senses: dict[str, dict[int, str]]  # for each word, its sense in the text of each number


def real_word(path: Path) -> Task:
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    senses = {number: record["sense"] for number, record in enumerate(records)}
    return Task([record["text"] for record in records], {path.stem: senses})


def pseudo_words(folder: Path) -> Task:
    """A paragraph that had both words of a pair is clustered, but not scored."""
    merged = {word: pair.replace("/", "0") for pair in PAIRS for word in pair.split("/")}
    pattern = re.compile(rf"\b({'|'.join(merged)})(?:e?s)?\b")
    task = Task([], {word: {} for word in merged.values()})
    files = sorted(folder.rglob("*.txt"))
    lines = (line for file in files for line in file.read_text("utf-8").lower().splitlines())
    for number, line in enumerate(line for line in lines if len(line.split()) >= SHORTEST):
        found = set(pattern.findall(line))
        for word in found:
            if [merged[other] for other in found].count(merged[word]) == 1:
                task.senses[merged[word]][number] = word
        task.texts.append(pattern.sub(lambda match: merged[match[1]], line))
    return task


def indexed(texts: list[str], scratch: Path) -> tuple[Index, Index]:
    """With a document for each text, and as one book that has text n on line 2n + 1."""
    records, book = scratch / "records.jsonl", scratch / "book.txt"
    lines = (json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts))
    records.write_text("".join(lines), "utf-8")
    book.write_text("\n\n".join(" ".join(text.split()) for text in texts), "utf-8")
    options = IndexOptions(stem="english")
    return tuple(build_index(path, path.with_suffix(".npz"), options) for path in (records, book))


def clusters_of(index: Index, word: str, k: int, seed: int) -> dict[int, int]:
    """Each text's cluster. A paragraph with several hits goes with its most typical one."""
    is_book = len(index.documents) == 1
    rows = cluster_senses(index, word, k=k, seed=seed, passages=is_book)
    rows.sort(key=lambda row: row.score)
    return {row.line // 2 if is_book else int(row.doc): row.cluster for row in rows}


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


def measure(task: Task, seeds: int) -> Iterator[Array]:
    """Prints and gives each word's mean index: as documents, as a book, and by tf-idf."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        indexes = indexed(task.texts, Path(scratch))
        for word, senses in task.senses.items():
            k, scores = len(set(senses.values())), []
            for seed in range(seeds):
                found = [clusters_of(index, word, k, seed) for index in indexes]
                docs = sorted(senses.keys() & found[0].keys() & found[1].keys())
                labels = [[clusters[doc] for doc in docs] for clusters in found]
                texts = [indexes[0].tokenizer.terms(task.texts[doc]) for doc in docs]
                truth = [senses[doc] for doc in docs]
                labels.append(baseline(texts, k, seed))
                scores.append([adjusted_rand_score(truth, each) for each in labels])
            means = np.mean(scores, axis=0)
            print(word.replace("0", "/"), len(docs), k, *means.round(3), sep="\t", flush=True)
            yield means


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
    print("word\ttexts\tk\tas_documents\tas_one_book\ttfidf")
    sets = [[real_word(arguments.data / "senses" / f"{w}.jsonl") for w in ("line", "interest")]]
    if arguments.texts:
        sets.append([pseudo_words(arguments.texts)])
    for tasks in sets:
        scores = [row for task in tasks for row in measure(task, arguments.seeds)]
        print("mean", "", "", *np.mean(scores, axis=0).round(3), sep="\t")


if __name__ == "__main__":
    main()
