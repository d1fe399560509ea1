"""Whole processes against their peers, taking turns: medians, ratios and peak heap.

    python benchmarks/speed.py [FOLDER] [--runs 5] [--only GROUP...] [--rows TEXT...] [--limit 180]

With no FOLDER it makes a seeded Zipf corpus. The groups are stages, look-ups, counts, recipe,
compact, short and others. --rows runs only the rows whose work or peer has one of these texts in
its name. The peers come from the `bench` extra. quanteda joins them if an Rscript on the PATH has
it; it is timed once its tokens are in memory, and stopped after --limit seconds.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from corpora import write_short_documents, write_zipf
from processes import Command, medians, peak_heap, seconds, termtool_command
from scipy.sparse import load_npz

import termtool

IMPORT_NUMPY = [sys.executable, "-c", "import numpy"]
QUANTEDA = ["Rscript", str(Path(__file__).with_name("quanteda.R"))]


def peer(*arguments: object) -> Command:
    return [sys.executable, Path(__file__).with_name("peers.py"), *arguments]


def ratio(mine: float, other: float) -> str:
    return f"{other / mine:.2f}x faster" if mine < other else f"{mine / other:.2f}x as long"


def row(*cells: str) -> None:
    print(*cells, sep="\t", flush=True)


@dataclass
class Bench:
    folder: Path
    out: Path
    word: str
    runs: int
    rows: list[str]
    limit: float
    built: list[tuple[object, ...]] = field(default_factory=list)

    @property
    def quick_runs(self) -> int:
        return 4 * self.runs + 1

    def wants(self, *names: str) -> bool:
        return not self.rows or any(text in name for text in self.rows for name in names)

    def termtool(self, *arguments: object) -> Command:
        return termtool_command(*arguments, "-d", self.out)

    def build(self, *stage: object) -> None:
        """Make a file that a row reads, once."""
        if stage not in self.built:
            seconds(self.termtool(*stage))
            self.built.append(stage)

    def show(self, commands: dict[str, Command], pairs: list[tuple[str, str]], runs: int) -> None:
        pairs = [pair for pair in pairs if self.wants(*pair)]
        commands = {name: line for name, line in commands.items() if any(name in p for p in pairs)}
        times = medians(commands, runs)
        heaps = {name: peak_heap(command) for name, command in commands.items()}
        for pair in pairs:
            cells = (c for name in pair for c in (name, f"{times[name]:.3f}", f"{heaps[name]:.0f}"))
            row(*cells, ratio(*map(times.get, pair)))

    @cached_property
    def quanteda_tokens(self) -> str | None:
        """The file of quanteda's tokens, if quanteda is there."""
        probe = ["Rscript", "-e", "library(quanteda)"]
        if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
            print("no Rscript on the PATH has quanteda, so its rows are left out", file=sys.stderr)
            return None
        seconds([*QUANTEDA, "tokens", self.out / "tokens.rds", self.folder])
        return str(self.out / "tokens.rds")

    def against_quanteda(self, name: str, command: Command, job: str) -> None:
        theirs = f"quanteda, {job}"
        if not self.wants(name, theirs) or not self.quanteda_tokens:
            return
        mine, others = [], []
        for _ in range(self.runs):
            mine.append(seconds(command))
            line = [*QUANTEDA, job, self.quanteda_tokens, self.word]
            with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
                process.stdout.readline()  # its tokens are in memory
                try:
                    outcome = "failed" if process.wait(self.limit) else None
                except subprocess.TimeoutExpired:
                    outcome = f"over {self.limit:g}"
                finally:
                    process.kill()
                if outcome:
                    row(name, f"{statistics.median(mine):.3f}", "", theirs, outcome)
                    return
                others.append(max(float(process.stdout.read()), 0.001))  # R's clock has no less
        ours, other = statistics.median(mine), statistics.median(others)
        row(name, f"{ours:.3f}", "", theirs, f"{other:.3f}", "", ratio(ours, other))


def stages(bench: Bench) -> None:
    folder, out = bench.folder, bench.out
    commands = {
        "index": bench.termtool("index", folder),
        "CountVectorizer": peer("count_vectorizer", folder),
        "tfidf": bench.termtool("tfidf"),
        "tantivy": peer("tantivy_index", folder, out),
        "ppmi": bench.termtool("ppmi", "--textbook", "--window", 5),
        "SciPy script": peer("scipy_ppmi", out / "index.npz", out / "peer.npz"),
        "gensim": peer("gensim_corpus", folder),
    }
    pairs = [("index", name) for name in ("CountVectorizer", "gensim", "tantivy")]
    pairs += [("tfidf", "CountVectorizer"), ("ppmi", "CountVectorizer"), ("ppmi", "SciPy script")]
    bench.show(commands, pairs, bench.runs)
    ours, theirs = out / "ppmi.npz", out / "peer.npz"
    if theirs.exists() and abs(load_npz(ours) - load_npz(theirs)).max() > 1e-5:
        sys.exit("termtool and the SciPy script disagree")
    bench.against_quanteda("ppmi", commands["ppmi"], "fcm")


def look_ups(bench: Bench) -> None:
    out, word = bench.out, bench.word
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
    commands = {name: bench.termtool(*line) for name, line in lines.items()}
    pairs = [(name, "import numpy") for name in commands]
    commands["import numpy"] = IMPORT_NUMPY
    commands["gensim most_similar"] = peer("gensim_similar", out / "gensim.kv", word)
    # termtool starts no BLAS threads, so part of the plain import's time is not its to pay.
    commands["numpy, one thread"] = ["env", "OPENBLAS_NUM_THREADS=1", *IMPORT_NUMPY]
    pairs += [(f"similar {word}", name) for name in ("numpy, one thread", "gensim most_similar")]
    batch_row = "similar -, a word"
    if not bench.wants(batch_row, *commands):
        return
    for stage in ["tfidf"], ["ppmi", "--textbook", "--window", 5], ["svd"]:
        bench.build(*stage)
    if bench.wants(f"similar {word}", "gensim most_similar"):
        seconds(peer("gensim_save", out / "svd.npz", out / "gensim.kv"))
    bench.show(commands, pairs, bench.quick_runs)
    if not bench.wants(batch_row):
        return

    words = ranked[:: max(len(ranked) // 1000, 1)][:1000]
    (out / "words.txt").write_text("\n".join(words))
    batch = subprocess.list2cmdline(map(str, bench.termtool("similar", "-")))
    together = medians({"": ["sh", "-c", f"{batch} < {out}/words.txt"]}, bench.runs)[""]
    together /= len(words)
    singly = np.mean([seconds(bench.termtool("similar", w)) for w in words[10::20]])
    cells = batch_row, f"{together:.4f}", "", "single calls", f"{singly:.3f}", ""
    row(*cells, ratio(together, singly))


def counts(bench: Bench) -> None:
    """Collocates, patterns and n-grams. The keys are quanteda's jobs."""
    lines = {
        "collocates": ["collocates", bench.word],
        "suffix": ["freq", "*ness"],
        "slots": ["freq", "the *er the *er"],
        "ngrams": ["terms", "--ngram", "4"],
    }
    commands = {" ".join(line): bench.termtool(*line) for line in lines.values()}
    *quick, ngrams = commands
    peers = {"import numpy": IMPORT_NUMPY, "index": bench.termtool("index", bench.folder)}
    bench.show(commands | peers, [(name, "import numpy") for name in quick], bench.quick_runs)
    bench.show(commands | peers, [(ngrams, "index")], bench.runs)
    for job, (name, command) in zip(lines, commands.items(), strict=True):
        bench.against_quanteda(name, command, job)


def recipe(bench: Bench) -> None:
    """The default `ppmi`, against the textbook's."""
    stage = "ppmi", "-o", bench.out / "recipe.npz"
    plain = bench.termtool("ppmi", "--textbook", "--window", 5)
    commands = {"ppmi, the recipe": bench.termtool(*stage), "ppmi --window 5": plain}
    bench.show(commands, [tuple(commands)], bench.runs)
    similar = bench.termtool("similar", bench.word, "-i", stage[-1])
    commands = {"similar, on the recipe": similar, "import numpy": IMPORT_NUMPY}
    if bench.wants(*commands):
        bench.build(*stage)
        bench.show(commands, [tuple(commands)], bench.quick_runs)


def compact(bench: Bench) -> None:
    stage = "index", bench.folder, "--compact", "-o", bench.out / "compact.npz"
    commands = {"index --compact": bench.termtool(*stage), "index": bench.termtool(*stage[:2])}
    bench.show(commands, [tuple(commands)], bench.runs)
    count, name = ["erase", f"E({bench.word},10)", "--count", "--total"], "erase --count, compact"
    commands = {
        name: bench.termtool(*count, "-i", stage[-1]),
        "the same, not compact": bench.termtool(*count),
        "import numpy": IMPORT_NUMPY,
    }
    if bench.wants(*commands):
        bench.build(*stage)
        bench.show(commands, [(name, other) for other in list(commands)[1:]], bench.quick_runs)
        sizes = ((bench.out / file).stat().st_size / 1e6 for file in ("compact.npz", "index.npz"))
        print("compact: {:.1f} MB, against {:.1f} MB".format(*sizes), file=sys.stderr)


def short(bench: Bench) -> None:
    """100,000 documents of 18 words, and the look-ups that give a row for most of them."""
    source, file = bench.out / "short.jsonl", bench.out / "short.npz"
    stage, theirs = ("index", source, "-o", file), "index, short documents"
    common = termtool.frequent_terms(termtool.Index(bench.out / "index.npz"), top=1)[0].term
    lines = {
        "erase --blanks, short documents": ["erase", f"E({common},2)", "--blanks"],
        "search --top 0, short documents": ["search", common, "--top", 0],
    }
    if bench.wants(theirs, *lines):
        write_short_documents(bench.folder, source, 100_000, 18)
        bench.build(*stage)
        commands = {name: bench.termtool(*line, "-i", file) for name, line in lines.items()}
        commands[theirs] = bench.termtool(*stage)
        bench.show(commands, [(name, theirs) for name in lines], bench.runs)


def others(bench: Bench) -> None:
    lines = {
        "duplicates": ["duplicates"],
        "similar --doc '*'": ["similar", "--doc", "*"],
        "svd": ["svd"],
        "report": ["report", "--word", bench.word],
    }
    for name in filter(bench.wants, lines):
        bench.build("tfidf")
        bench.build("ppmi", "--textbook", "--window", 5)
        command = bench.termtool(*lines[name])
        heap, time = peak_heap(command), medians({name: command}, bench.runs // 2 + 1)[name]
        row(name, f"{time:.3f}", f"{heap:.0f}")


GROUPS = {
    group.__name__.replace("_", "-"): group
    for group in (stages, look_ups, counts, recipe, compact, short, others)
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--word", default="king")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--rows", nargs="+", default=[])
    parser.add_argument("--limit", type=float, default=180)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        folder = given.folder or write_zipf(out / "zipf")
        bench = Bench(folder, out, given.word, given.runs, given.rows, given.limit)
        bench.build("index", folder)
        row("work", "seconds", "heap_mib", "peer", "peer_seconds", "peer_heap_mib", "ratio")
        for name in given.only:
            GROUPS[name](bench)


if __name__ == "__main__":
    main()
