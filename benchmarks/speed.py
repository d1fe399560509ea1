"""Whole processes against their peers, taking turns: medians, ratios and peak heap.

    python benchmarks/speed.py [FOLDER] [--runs 5] [--only stages|look-ups]

With no FOLDER it makes a seeded Zipf corpus. The peers come from the `bench` extra.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from corpora import write_zipf
from processes import Command, medians, peak_heap, seconds, termtool_command
from scipy.sparse import load_npz

import termtool


def peer(*arguments: object) -> Command:
    return [sys.executable, Path(__file__).with_name("peers.py"), *arguments]


def show(commands: dict[str, Command], pairs: list[tuple[str, str]], runs: int) -> None:
    times = medians(commands, runs)
    heaps = {name: peak_heap(command) for name, command in commands.items()}
    for ours, theirs in pairs:
        mine, other = times[ours], times[theirs]
        ratio = f"{other / mine:.2f}x faster" if mine < other else f"{mine / other:.2f}x as long"
        cells = ours, f"{mine:.3f}", f"{heaps[ours]:.0f}", theirs, f"{other:.3f}"
        print(*cells, f"{heaps[theirs]:.0f}", ratio, sep="\t", flush=True)


def stages(folder: Path, out: Path, runs: int) -> None:
    commands = {
        "index": termtool_command("index", folder, "-d", out),
        "CountVectorizer": peer("count_vectorizer", folder),
        "tfidf": termtool_command("tfidf", "-d", out),
        "tantivy": peer("tantivy_index", folder, out),
        "ppmi": termtool_command("ppmi", "--window", 5, "-d", out),
        "SciPy script": peer("scipy_ppmi", out / "index.npz", out / "peer.npz"),
        "gensim": peer("gensim_corpus", folder),
    }
    pairs = [("index", name) for name in ("CountVectorizer", "gensim", "tantivy")]
    pairs += [("tfidf", "CountVectorizer"), ("ppmi", "CountVectorizer"), ("ppmi", "SciPy script")]
    show(commands, pairs, runs)
    if abs(load_npz(out / "ppmi.npz") - load_npz(out / "peer.npz")).max() > 1e-5:
        sys.exit("termtool and the SciPy script disagree")


def look_ups(folder: Path, out: Path, word: str, runs: int) -> None:
    for stage in ["index", folder], ["tfidf"], ["ppmi", "--window", 5], ["svd"]:
        seconds(termtool_command(*stage, "-d", out))
    seconds(peer("gensim_save", out / "svd.npz", out / "gensim.kv"))
    index = termtool.Index(out / "index.npz")
    ranked = [row.term for row in termtool.frequent_terms(index, top=10_000) if row.count >= 5]
    document = index.documents[int(np.argsort(index.doc_lengths)[len(index.documents) // 2])]
    other, query = ranked[len(ranked) // 10], " ".join([word, *ranked[1:2], *ranked[200:202]])
    lines = {
        f"similar {word}": ["similar", word],
        "similar --model svd": ["similar", word, "--model", "svd"],
        "similar --doc": ["similar", "--doc", document],
        "terms --near": ["terms", "--near", word],
        "erase --count --total": ["erase", f"E({word},10)", "--count", "--total"],
        f"erase ~E({ranked[0]},5)": ["erase", f"~E({ranked[0]},5)", "--count", "--total"],
        "compare-erasers": ["compare-erasers", f"E({word},10)", f"E({other},10)"],
        **{f"search {m}": ["search", query, "--model", m] for m in ("bm25", "tfidf", "density")},
    }
    commands = {name: termtool_command(*line, "-d", out) for name, line in lines.items()}
    pairs = [(name, "import numpy") for name in commands]
    commands["import numpy"] = [sys.executable, "-c", "import numpy"]
    commands["gensim most_similar"] = peer("gensim_similar", out / "gensim.kv", word)
    # termtool starts no BLAS threads, so part of the plain import's time is not its to pay.
    commands["numpy, one thread"] = ["env", "OPENBLAS_NUM_THREADS=1", *commands["import numpy"]]
    pairs += [(f"similar {word}", name) for name in ("numpy, one thread", "gensim most_similar")]
    show(commands, pairs, 4 * runs + 1)

    words = ranked[:: max(len(ranked) // 1000, 1)][:1000]
    (out / "words.txt").write_text("\n".join(words))
    batch = subprocess.list2cmdline(map(str, termtool_command("similar", "-", "-d", out)))
    together = medians({"": ["sh", "-c", f"{batch} < {out}/words.txt"]}, runs)[""] / len(words)
    singly = np.mean([seconds(termtool_command("similar", w, "-d", out)) for w in words[10::20]])
    cells = "similar -, a word", f"{together:.4f}", "", "single calls", f"{singly:.3f}", ""
    print(*cells, f"{singly / together:.1f}x faster", sep="\t")


def others(out: Path, word: str, runs: int) -> None:
    lines = {
        "duplicates": ["duplicates"],
        "similar --doc '*'": ["similar", "--doc", "*"],
        "svd": ["svd"],
        "report": ["report", "--word", word],
    }
    for name, line in lines.items():
        command = termtool_command(*line, "-d", out)
        heap, time = peak_heap(command), medians({name: command}, runs // 2 + 1)[name]
        print(name, f"{time:.3f}", f"{heap:.0f}", sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--word", default="king")
    parser.add_argument("--only", choices=["stages", "look-ups"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        folder = arguments.folder or write_zipf(out / "zipf")
        print("work\tseconds\theap_mib\tpeer\tpeer_seconds\tpeer_heap_mib\tratio")
        if arguments.only != "look-ups":
            stages(folder, out, arguments.runs)
        if arguments.only != "stages":
            look_ups(folder, out, arguments.word, arguments.runs)
        if not arguments.only:
            others(out, arguments.word, arguments.runs)


if __name__ == "__main__":
    main()
