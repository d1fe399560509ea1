"""How many of a word's ten nearest neighbours are its relatives, and how many are function words.

    python benchmarks/neighbours.py DATA NAME INDEX [--word2vec] [--ppmi "OPTIONS"]

DATA holds neighbours/gold-NAME.tsv and neighbours/function_words.txt, whose words are separated by
white space. A gold line has four cells: a query, its band of frequency, its own inflections, and
its relatives in WordNet 3.0 (Princeton University). Inflections count neither for nor against.
INDEX is the index.npz of the corpus that the queries were drawn from.
--word2vec adds gensim's skip-gram and CBOW, on the same tokens. An index with lemmas is also
scored with those as contexts. So for NAME french, make it with --lemma french.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from word_vectors import termtool, write_tokens

from termtool import Index

TOP = 10
ASKED = 40  # neighbours, so that ten are left without the inflections
PEERS = {
    "skip-gram, window 5": {"sg": 1, "window": 5},
    "skip-gram, window 2": {"sg": 1, "window": 2},
    "CBOW, window 2": {"sg": 0, "window": 2},
}
Lists = dict[str, list[str]]


class Query(NamedTuple):
    word: str
    band: str
    inflections: set[str]
    relatives: set[str]


def read_gold(path: Path) -> list[Query]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [Query(word, band, set(own.split()), set(kin.split())) for word, band, own, kin in rows]


def ours(index: Path, options: str, words: list[str], scratch: str) -> Lists:
    termtool("ppmi", *options.split(), "--input", index, "--dir", scratch)
    lines = termtool("similar", *words, "--top", ASKED, "--dir", scratch, "--format", "jsonl")
    lists: Lists = {}
    for row in map(json.loads, lines.splitlines()):
        lists.setdefault(row["query"], []).append(row["term"])
    return lists


def word2vec(corpus: Path, settings: dict[str, int], words: list[str]) -> Lists:
    from gensim.models import Word2Vec

    vectors = Word2Vec(corpus_file=str(corpus), vector_size=100, epochs=15, **settings).wv
    known = [word for word in words if word in vectors]
    return {word: [term for term, _ in vectors.most_similar(word, topn=ASKED)] for word in known}


def report(name: str, lists: Lists, gold: list[Query], function_words: set[str]) -> None:
    """Per cent of the ten places. A list that is short or missing loses its empty places."""
    for band in dict.fromkeys(query.band for query in gold):
        related, functional = [], []
        for query in (query for query in gold if query.band == band):
            best = [term for term in lists.get(query.word, []) if term not in query.inflections]
            related.append(100 / TOP * len(query.relatives.intersection(best[:TOP])))
            functional.append(100 / TOP * len(function_words.intersection(best[:TOP])))
        figures = fmean(related), stdev(related) / len(related) ** 0.5, fmean(functional)
        print(name, band, len(related), *(f"{x:.1f}" for x in figures), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("name")
    parser.add_argument("index", type=Path)
    parser.add_argument("--word2vec", action="store_true")
    parser.add_argument("--ppmi", action="append", default=[], help="other options to score")
    arguments = parser.parse_args()
    folder = arguments.data / "neighbours"
    gold = read_gold(folder / f"gold-{arguments.name}.tsv")
    function_words = set((folder / "function_words.txt").read_text("utf-8").split())
    words = [query.word for query in gold]
    settings = {"default": "", "textbook": "--textbook"}
    if "lemma" in Index(arguments.index).layers:
        settings["lemma contexts"] = "--contexts lemma"
    settings.update({each: each for each in arguments.ppmi})
    print("model", "band", "queries", "precision", "standard_error", "function_words", sep="\t")
    with tempfile.TemporaryDirectory() as scratch:
        for name, options in settings.items():
            report(name, ours(arguments.index, options, words, scratch), gold, function_words)
        if arguments.word2vec:
            corpus = write_tokens(Index(arguments.index), scratch)
            for name, peer in PEERS.items():
                report(name, word2vec(corpus, peer, words), gold, function_words)


if __name__ == "__main__":
    main()
