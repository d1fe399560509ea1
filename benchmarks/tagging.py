"""The cost of `index --tag`, the agreement of its relations with a treebank, and a sketch's time.

    python benchmarks/tagging.py --texts speeches --treebank en_ewt-ud-*.conllu --index tagged.npz
    python benchmarks/tagging.py --treebank de_pud-ud-test.conllu --model de_core_news_sm

Each part runs if its data is given. --texts is a folder of English text files, which are joined
into one book of --size bytes; the targets for memory and for Dask are meant for 5,000,000.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from processes import medians, peak_heap, seconds, termtool_command

from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.questions.collocates.sketch.grammar import Grammar
from termtool.questions.collocates.sketch.triples import Nodes, tally

MODEL = "en_core_web_sm"
PIPE = f"""
import spacy, sys
paragraphs = open(sys.argv[1], encoding="utf-8").read().split("\\n\\n")
for _ in spacy.load("{MODEL}", exclude=["ner"]).pipe(" ".join(p.split()) for p in paragraphs):
    pass
"""


def cpu_seconds(command) -> float:
    """Those of a command and its workers."""

    def spent() -> float:
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    before = spent()
    seconds(command)
    return spent() - before


def tag(source, folder: Path, *options, model=MODEL):
    return termtool_command("index", *source, "--tag", model, "-d", folder, *options)


def costs(texts: Path, size: int, memory: int, scratch: Path) -> None:
    book = scratch / "book.txt"
    whole = "\n\n".join(path.read_text("utf-8") for path in sorted(texts.glob("*.txt")))
    book.write_text(whole[-size:], "utf-8")
    peer = seconds([sys.executable, "-c", PIPE, book])
    alone = seconds(tag([book], scratch / "one", "--jobs", 1))
    print(f"one core: {alone:.1f} s, {alone / peer:.2f} times spaCy's pipe (target 1.15)")
    shared = seconds(tag([book], scratch / "all"))
    print(f"{psutil.cpu_count()} cores: {shared:.1f} s, {alone / shared:.2f} times as fast")
    print(f"from the cache: {seconds(tag([book], scratch / 'one')):.1f} s")
    peak = peak_heap(tag([book], scratch / "small", "--memory", f"{memory}M"))
    print(f"peak memory: {peak:.0f} MiB (target {memory})")
    client, workers = on_dask(book, scratch / "dask")
    print(f"on Dask, the client does {client / (client + workers):.1%} (target 5% at 5 MB)")
    files = {
        (scratch / name / "index.npz").read_bytes() for name in ("one", "all", "small", "dask")
    }
    print(f"the same bytes in every run: {len(files) == 1}")


def on_dask(book: Path, folder: Path) -> tuple[float, float]:
    """The CPU seconds of the client, and of the workers."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(host="127.0.0.1", threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        before = sum(client.run(time.process_time).values())
        own = cpu_seconds(tag([book], folder, "--scheduler", cluster.scheduler_address))
        return own, sum(client.run(time.process_time).values()) - before


def triples(folder: Path) -> dict:
    """Every triple, by where its two words start in the text, with their lemmas."""
    index = Index(folder / "index.npz").on_layer("lemma")
    every, terms = np.arange(len(index.tokens)), np.array(list(index.terms), object)
    names, ((relations, _, pairs),), _ = tally(Grammar(index), [Nodes(every, every, every + 1)])
    starts = Passages(index).byte_spans(every)[0]
    keys = zip(*starts[pairs].tolist(), np.take(names, relations).tolist(), strict=True)
    return dict(zip(keys, terms[index.tokens[pairs]].T.tolist(), strict=True))


def agreement(treebank: list[Path], model: str, scratch: Path) -> None:
    """The tagger is given the treebank's running text, and finds its own tokens and sentences."""
    seconds(termtool_command("index", *treebank, "-d", scratch / "gold"))
    seconds(tag(treebank, scratch / "tagged", model=model))
    gold, found = triples(scratch / "gold"), triples(scratch / "tagged")
    both, mean = gold.keys() & found.keys(), (len(gold) + len(found)) / 2
    print(f"relations: F1 {len(both) / mean:.3f} (target {0.75 if model == MODEL else 0.65})")
    print(f"  with both lemmas the same too: {sum(gold[k] == found[k] for k in both) / mean:.3f}")


def look_ups(index: Path) -> None:
    commands = {"numpy": [sys.executable, "-c", "import numpy"]}
    for question in "freedom", "freedom --why", "government", "freedom liberty":
        words = question.split()
        commands[question] = termtool_command("collocates", *words, "--by", "relation", "-i", index)
    times = medians(commands, 31)
    floor = times.pop("numpy")
    for question, taken in times.items():
        print(f"sketch of {question}: {taken / floor:.2f} times `import numpy` (target 3)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--texts", type=Path)
    parser.add_argument("--size", type=int, default=500_000)
    parser.add_argument("--memory", type=int, default=400, help="in MiB")
    parser.add_argument("--treebank", type=Path, nargs="+")
    parser.add_argument("--model", default=MODEL, help="the pipeline for the treebank")
    parser.add_argument("--index", type=Path, help="a tagged index of English")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.texts:
            costs(arguments.texts, arguments.size, arguments.memory, Path(scratch))
        if arguments.treebank:
            agreement(arguments.treebank, arguments.model, Path(scratch))
        if arguments.index:
            look_ups(arguments.index)


if __name__ == "__main__":
    main()
