"""Word-similarity scores, and CPU seconds from text to vectors, of configs/word-vectors.yaml.

    python benchmarks/word_vectors.py TEXTS PAIRS [--word2vec] [--config FILE]

TEXTS is a folder of texts. PAIRS is a folder of .tsv files of word, word and rating, such as
WordSim-353 (Finkelstein et al.), MEN (Bruni et al.) and SimLex-999 (Hill et al.).
--word2vec adds gensim's skip-gram, on the same tokens and with the same --min-count. Its time is
training alone, and gensim scores it. CPU seconds are user and system time, of workers too.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from termtool import Index, Model, open_model

CONFIG = Path(__file__).parent.parent / "configs" / "word-vectors.yaml"
Scores = list[tuple[float, int]]  # for each file, Spearman's correlation and the pairs covered


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def termtool(*arguments: object) -> str:
    command = [sys.executable, "-m", "termtool", *map(str, arguments), "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def ours(config: Path, texts: Path, files: list[Path], scratch: str) -> tuple[Scores, float]:
    start = cpu_seconds()
    termtool("run", config, "--source", texts, "--dir", scratch)
    seconds = cpu_seconds() - start
    lines = termtool("evaluate", *files, "--model", "svd", "--dir", scratch, "--format", "jsonl")
    rows = map(json.loads, lines.splitlines())
    return [(row["spearman"] or np.nan, row["covered"]) for row in rows], seconds


def write_tokens(index: Index, scratch: str) -> Path:
    """The index's own tokens, a document a line, for a peer to read."""
    corpus, terms = Path(scratch, "corpus.txt"), np.array(list(index.terms), object)
    with open(corpus, "w", encoding="utf-8") as file:
        for first, end in pairwise(index.doc_starts):
            print(" ".join(terms[index.tokens[first:end]]), file=file)
    return corpus


def word2vec(model: Model, files: list[Path], scratch: str) -> tuple[Scores, float]:
    from gensim.models import Word2Vec

    corpus = write_tokens(model.index, scratch)
    start = cpu_seconds()
    vectors = Word2Vec(
        corpus_file=str(corpus),
        sg=1,
        vector_size=300,
        sample=1e-4,
        min_count=model.options["min_count"],
        workers=os.cpu_count(),
    ).wv
    seconds, scores = cpu_seconds() - start, []
    for path in files:
        _, spearman, percent_missing = vectors.evaluate_word_pairs(path)
        pairs = len(path.read_text("utf-8").splitlines())
        scores.append((spearman.statistic, round(pairs * (1 - percent_missing / 100))))
    return scores, seconds


def report(name: str, scores: Scores, seconds: float) -> None:
    cells = [f"{spearman:.3f} ({covered})" for spearman, covered in scores]
    mean = fmean(spearman for spearman, _ in scores)
    print(name, *cells, f"{mean:.3f}", f"{seconds:.1f}", sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("texts", type=Path)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--word2vec", action="store_true")
    parser.add_argument("--config", type=Path, default=CONFIG, help="other settings to score")
    arguments = parser.parse_args()
    if not (files := sorted(arguments.pairs.glob("*.tsv"))):
        parser.error(f"{arguments.pairs} has no .tsv file")
    print("model", *(f"{path.stem} (covered)" for path in files), "mean", "cpu_seconds", sep="\t")
    with tempfile.TemporaryDirectory() as scratch:
        report("termtool", *ours(arguments.config, arguments.texts, files, scratch))
        if arguments.word2vec:
            report("word2vec", *word2vec(open_model(Path(scratch, "svd.npz")), files, scratch))


if __name__ == "__main__":
    main()
