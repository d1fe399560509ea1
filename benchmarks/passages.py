"""Passage search for quality and for time, beside tantivy's BM25 over pieces of 60 tokens.

    python benchmarks/passages.py SETS PLAYS [--large FOLDER]

SETS holds questions/, meetings/ and sayings/. Each has queries.tsv, and answers.tsv with a query's
file and its first and last line. The first two have their own texts/, and the sayings are from the
PLAYS. The questions are XQuAD's (Artetxe, Ruder and Yogatama), the meetings are QMSum's (Zhong et
al.), and the sayings are model-labelled.

A look-up is timed as a whole process, on the plays and on the .txt files of a large FOLDER. From
that FOLDER, 500 fragments are also drawn, to see whether an exact quotation is found first.
"""

import argparse
import csv
import random
import re
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tantivy
from processes import medians, termtool_command

import termtool
from termtool.index.text.passages import Passages
from termtool.questions.search.query_files import read_queries

TARGETS = {"questions": 0.90, "meetings": 0.36, "sayings": 0.95}
QUERIES = "the fall of the roman empire", "the first year of world war"
PIECE = 60  # tokens
FRAGMENTS, FRAGMENT_TOKENS = 500, range(5, 11)
SLACK = 3  # lines by which a row may miss its answer
WORD = re.compile(r"\w+(?:['’]\w+)*")
TANTIVY_LOOK_UP = """import sys, tantivy
index = tantivy.Index.open(sys.argv[1]); searcher = index.searcher()
for _, hit in searcher.search(index.parse_query(sys.argv[2], ["body"]), 10, count=False).hits:
    print(searcher.doc(hit)["body"])"""

Row = tuple[str, int, str, int]  # query, rank, file and line


def reciprocal_rank(folder: Path, rows: Iterable[Row]) -> float:
    answers, best = defaultdict(list), {}
    with (folder / "answers.tsv").open(encoding="utf-8") as file:
        for query, doc, first, last in csv.reader(file, delimiter="\t"):
            answers[query].append((doc, range(int(first) - SLACK, int(last) + SLACK + 1)))
    for query, rank, doc, line in rows:
        if any(doc == name and line in lines for name, lines in answers[query]):
            best.setdefault(query, rank)
    return sum(1 / rank for rank in best.values()) / len(answers)


def termtool_rows(index: termtool.Index, queries: dict[str, str], **options: Any) -> Iterator[Row]:
    for hit in termtool.search(index, queries, termtool.SearchOptions(**options)):
        yield hit.query, hit.rank, hit.doc.partition("#")[0], hit.line


def tantivy_index(texts: Path, path: Path, stemmed: bool = False) -> tantivy.Index:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("body", stored=True, tokenizer_name="en_stem" if stemmed else "default")
    schema.add_text_field("file", stored=True, tokenizer_name="raw")
    schema.add_integer_field("line", stored=True)
    path.mkdir()
    index = tantivy.Index(schema.build(), path=str(path))
    writer = index.writer(heap_size=500_000_000, num_threads=1)
    for file in sorted(each for each in texts.rglob("*") if each.is_file()):
        text, name, line = file.read_text("utf-8"), file.relative_to(texts).as_posix(), 1
        cuts = [0, *[word.start() for word in WORD.finditer(text)][PIECE::PIECE]]
        for start, end in zip(cuts, [*cuts[1:], None], strict=True):
            writer.add_document(tantivy.Document(body=text[start:end], file=name, line=line))
            line += text.count("\n", start, end)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def tantivy_rows(index: tantivy.Index, queries: dict[str, str], any_line: bool) -> Iterator[Row]:
    """A piece stands for its line with the most words of the query or, more leniently, for all."""
    searcher = index.searcher()
    for name, text in queries.items():
        words = re.findall(r"\w+", text.lower())
        query = index.parse_query(" ".join(words), ["body"])
        for rank, (_, address) in enumerate(searcher.search(query, 10).hits, 1):
            piece = searcher.doc(address)
            lines = piece["body"][0].lower().rstrip().split("\n")
            shared = [len({*words} & {*re.findall(r"\w+", line)}) for line in lines]
            for n in range(len(lines)) if any_line else [shared.index(max(shared))]:
                yield name, rank, piece["file"][0], piece["line"][0] + n


def quality(sets: Path, plays: Path, scratch: Path) -> None:
    columns = "set queries default target exact stemmed documents split_60 tantivy_60 any_line"
    print(*columns.split(), sep="\t")
    for name, target in TARGETS.items():
        folder = sets / name
        texts = plays if name == "sayings" else folder / "texts"
        queries = read_queries(folder / "queries.tsv")
        whole, stemmed, cut = (
            termtool.build_index(texts, scratch / f"{name}-{n}.npz", termtool.IndexOptions(**each))
            for n, each in enumerate([{}, {"stem": "english"}, {"split": str(PIECE)}])
        )
        peer = tantivy_index(texts, scratch / name, stemmed=name != "sayings")
        runs = (
            termtool_rows(whole, queries),
            termtool_rows(whole, queries, exact=True),
            termtool_rows(stemmed, queries),
            termtool_rows(whole, queries, passages=False),
            termtool_rows(cut, queries),
            tantivy_rows(peer, queries, any_line=False),
            tantivy_rows(peer, queries, any_line=True),
        )
        ours, *others = (f"{reciprocal_rank(folder, run):.3f}" for run in runs)
        print(name, len(queries), ours, target, *others, sep="\t", flush=True)


def quotations(index: termtool.Index) -> None:
    """A fragment is found first if the best passage's snippet holds it, wherever that is."""
    rng, source, fragments = random.Random(0), Passages(index), {}
    while len(fragments) < FRAGMENTS:
        start, length = rng.randrange(index.token_count), rng.choice(FRAGMENT_TOKENS)
        if start + length <= index.doc_starts[index.document_of(np.array([start]))[0] + 1]:
            fragments[str(start)] = " ".join(source.text(start, start + length).split())
    for exact in False, True:
        hits = termtool.search(index, fragments, termtool.SearchOptions(exact=exact, top=1))
        found = sum(_spaced(index, fragments[h.query]) in _spaced(index, h.snippet) for h in hits)
        print(f"quotations found first, with exact={exact}: {found / FRAGMENTS:.3f}", flush=True)


def _spaced(index: termtool.Index, text: str) -> str:
    return f" {' '.join(index.tokenizer.terms(text))} "


def speed(texts: Path, path: Path, target: float, runs: int) -> None:
    peer = path.with_suffix("")
    tantivy_index(texts, peer)
    for query in QUERIES:
        commands = {
            "numpy": [sys.executable, "-c", "import numpy"],
            "termtool": termtool_command("search", query, "-i", path),
            "tantivy": [sys.executable, "-c", TANTIVY_LOOK_UP, peer, query],
        }
        times = medians(commands, runs)
        cells = times["termtool"], times["tantivy"], times["termtool"] / times["numpy"]
        print(texts.name, query, *(f"{x:.2f}" for x in cells), target, sep="\t", flush=True)


def growth(texts: Path, scratch: Path, runs: int) -> None:
    termtool.build_index(sorted(texts.rglob("*.txt"))[::10], scratch / "tenth.npz")
    commands = {
        name: termtool_command("search", QUERIES[-1], "-i", scratch / f"{name}.npz")
        for name in ("large", "tenth")
    }
    whole, tenth = medians(commands, runs).values()
    print(f"ten times the text takes {whole / tenth:.2f} times as long; the target is 10")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", type=Path)
    parser.add_argument("plays", type=Path)
    parser.add_argument("--large", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=5, help="of each look-up; 0 times nothing")
    arguments = parser.parse_args()
    if missing := [name for name in TARGETS if not (arguments.sets / name).is_dir()]:
        parser.error(f"{arguments.sets} has no {', '.join(missing)}")
    warnings.simplefilter("ignore", termtool.TermtoolWarning)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        quality(arguments.sets, arguments.plays, scratch)
        if arguments.large:
            quotations(termtool.build_index(arguments.large, scratch / "large.npz"))
        if arguments.runs:
            print("\ncorpus\tquery\tseconds\ttantivy_seconds\ttimes_import_numpy\ttarget")
            termtool.build_index(arguments.plays, scratch / "plays.npz")
            speed(arguments.plays, scratch / "plays.npz", 2, arguments.runs)
            if arguments.large:
                speed(arguments.large, scratch / "large.npz", 2.5, arguments.runs)
                growth(arguments.large, scratch, arguments.runs)


if __name__ == "__main__":
    main()
