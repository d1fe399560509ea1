"""`search --passages` for quality and for time, beside tantivy's BM25 over pieces of 60 tokens.

    python benchmarks/passages.py SETS PLAYS [--large FOLDER]

SETS holds questions/, meetings/ and sayings/. Each has queries.tsv, and answers.tsv with a query's
file and its first and last line. The first two have their own texts/, and the sayings are from the
PLAYS. The questions are XQuAD's (Artetxe, Ruder and Yogatama), the meetings are QMSum's (Zhong et
al.), and the sayings are model-labelled.

A look-up is timed as a whole process, on the plays and on the .txt files of a large FOLDER.
"""

import argparse
import csv
import re
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import tantivy
from processes import medians, termtool_command

import termtool
from termtool.questions.search.query_files import read_queries

TARGETS = {"questions": 0.89, "meetings": 0.33, "sayings": 0.95}
QUERIES = "the fall of the roman empire", "the first year of world war"
PIECE = 60  # tokens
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


def termtool_rows(index: termtool.Index, queries: dict[str, str], passages: bool) -> Iterator[Row]:
    for hit in termtool.search(index, queries, termtool.SearchOptions(passages=passages)):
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
    print("set\tqueries\tpassages\ttarget\tdocuments\tsplit_60\ttantivy_60\ttantivy_any_line")
    for name, target in TARGETS.items():
        folder, stem = sets / name, None if name == "sayings" else "english"
        texts, queries = folder / "texts" if stem else plays, read_queries(folder / "queries.tsv")
        whole, cut = (
            termtool.build_index(
                texts,
                scratch / f"{name}-{split}.npz",
                termtool.IndexOptions(stem=stem, split=split),
            )
            for split in ("file", str(PIECE))
        )
        peer = tantivy_index(texts, scratch / name, bool(stem))
        runs = (
            termtool_rows(whole, queries, passages=True),
            termtool_rows(whole, queries, passages=False),
            termtool_rows(cut, queries, passages=False),
            tantivy_rows(peer, queries, any_line=False),
            tantivy_rows(peer, queries, any_line=True),
        )
        ours, *others = (f"{reciprocal_rank(folder, run):.3f}" for run in runs)
        print(name, len(queries), ours, target, *others, sep="\t", flush=True)


def speed(texts: Path, target: int, scratch: Path, runs: int) -> None:
    path, peer = scratch / f"timed-{target}.npz", scratch / f"timed-{target}"
    termtool.build_index(texts, path)
    tantivy_index(texts, peer)
    for query in QUERIES:
        commands = {
            "numpy": [sys.executable, "-c", "import numpy"],
            "termtool": termtool_command("search", query, "--passages", "-i", path),
            "tantivy": [sys.executable, "-c", TANTIVY_LOOK_UP, peer, query],
        }
        times = medians(commands, runs)
        cells = times["termtool"], times["tantivy"], times["termtool"] / times["numpy"]
        print(texts.name, query, *(f"{x:.2f}" for x in cells), target, sep="\t", flush=True)


def growth(texts: Path, scratch: Path, runs: int) -> None:
    """The index of the whole folder is the one that `speed` has made."""
    termtool.build_index(sorted(texts.rglob("*.txt"))[::10], scratch / "tenth.npz")
    commands = {
        name: termtool_command("search", QUERIES[-1], "--passages", "-i", scratch / f"{name}.npz")
        for name in ("timed-3", "tenth")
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
        if arguments.runs:
            print("\ncorpus\tquery\tseconds\ttantivy_seconds\ttimes_import_numpy\ttarget")
            speed(arguments.plays, 2, scratch, arguments.runs)
            if arguments.large:
                speed(arguments.large, 3, scratch, arguments.runs)
                growth(arguments.large, scratch, arguments.runs)


if __name__ == "__main__":
    main()
