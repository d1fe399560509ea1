"""What --lines, `show` and --from cost, and how well coded hits are found again after edits.

python benchmarks/lines.py speed FOLDER_WITH_INDEX     the targets are for wiki17
python benchmarks/lines.py edits FOLDER_OF_TEXTS
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from processes import medians, termtool_command

import termtool
from termtool.index.text.passages import Passages
from termtool.questions.corpus import Corpus
from termtool.questions.lines.kwic import Kwic
from termtool.questions.lines.refinding import Saved, found_again
from termtool.questions.question import ask

OPENED = [
    ("collocates king", "henry"),
    ("freq king queen", "queen"),
    ("terms", "king"),
    ("terms --ngram 2", "the king"),
    ("keywords --a doc=000*", "apollo"),
]
HITS = 10_000, 100_000


def speed(folder: Path, runs: int) -> None:
    def command(line: str, *more: object) -> list:
        return termtool_command(*line.split(), *more, "-d", folder)

    for line, value in OPENED:
        times = medians({"rows": command(line), "lines": command(line, "--lines", value)}, runs)
        print(f"{line} --lines {value}: {times['lines'] / times['rows']:.2f} of its rows' time")
    print("  (target: at most 1.5)")

    corpus = Corpus(folder)
    longest = corpus.index.documents[int(np.argmax(corpus.index.doc_lengths))]
    looks = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "freq king": command("freq king"),
        "kwic king": command("kwic king"),
        "kwic crown --sample 20": command("kwic crown --sample 20"),
        "show the longest document": command("show", longest),
        "show --at 100 --mark king": command("show", longest, "--at", 100, "--mark", "king"),
    }
    times = medians(looks, 3 * runs)
    for name in list(looks)[1:]:
        print(f"{name}: {times[name] / times['import numpy']:.2f} of import numpy")
    print("  (target: at most 1.5)")

    for sort in (), ("right",):
        start = time.perf_counter()
        lines = ask(Kwic(pattern="the", sort=sort), corpus).rows
        assert len(lines[:50]) == 50
        spent = 1000 * (time.perf_counter() - start)
        print(f"the first 50 of {len(lines):,} lines{', sorted' if sort else ''}: {spent:.0f} ms")

    with tempfile.TemporaryDirectory() as scratch:
        counts = {}
        for size in HITS:
            path = Path(scratch, f"{size}.csv")
            subprocess.run(
                list(map(str, command(f"kwic the --sample {size} -o", path))), check=True
            )
            counts[size] = command("freq --by match --from", path)
        few, many = medians(counts, runs).values()
    print(f"freq --from: {few:.2f} s for {HITS[0]:,} hits, and {many:.2f} s for {HITS[1]:,}")
    print("  (target: seconds, and at most ten times as long)")


def edited(text: str, rng: random.Random) -> tuple[str, dict[int, int]]:
    """The text less 5% of its sentences and with 3% of its words changed, and where the others
    now start, by where they did.
    """
    parts, moved, old, new = [], {}, 0, 0
    for sentence in re.split(r"(?<=[.!?]\s)", text):
        is_kept = rng.random() > 0.05
        for number, piece in enumerate(re.split(r"([A-Za-z]+)", sentence)):
            written = piece if is_kept else ""
            if number % 2 and is_kept:
                if rng.random() < 0.03:
                    written = rng.choice(["", "altered", "two others"])
                else:
                    moved[old] = new
            parts.append(written)
            old, new = old + len(piece.encode()), new + len(written.encode())
    return "".join(parts), moved


def edits(folder: Path, pattern: str) -> None:
    rng, outcomes = random.Random(0), Counter()
    texts = [path.read_text("utf-8") for path in sorted(folder.rglob("*.txt"))]
    versions, moves = zip(*(edited(text, rng) for text in texts), strict=True)
    with tempfile.TemporaryDirectory() as scratch:
        indexes = []
        for name, own in ("before", texts), ("after", versions):
            Path(scratch, name).mkdir()
            for number, text in enumerate(own):
                Path(scratch, name, f"{number:06}.txt").write_bytes(text.encode())
            indexes.append(termtool.build_index(Path(scratch, name), Path(scratch, f"{name}.npz")))
        before, after = indexes

        def offset(index: termtool.Index, document: int, position: int) -> int:
            passages = Passages(index)
            start = passages.byte_spans(np.array([position]))[0][0]
            return int(start) - passages.document_span(document)[0]

        lines = termtool.kwic(before, pattern, termtool.KwicOptions(sample=10_000))
        rows = [Saved(int(x.doc[:6]), x.start, x.end, x.left, x.centre, x.right) for x in lines]
        for row, place in zip(rows, found_again(after, rows), strict=True):
            position = before.doc_starts[row.document] + row.start
            right = moves[row.document].get(offset(before, row.document, position))
            found = place and offset(after, row.document, place[0])
            fate = "named as lost" if place is None else "found" if found == right else "MISPLACED"
            outcomes["deleted" if right is None else "still there", fate] += 1
    for (state, fate), count in sorted(outcomes.items()):
        print(f"{state}, {fate}: {count:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["speed", "edits"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--pattern", default="the|we|government|states", help="for edits")
    arguments = parser.parse_args()
    if arguments.what == "speed":
        speed(arguments.folder, arguments.runs)
    else:
        edits(arguments.folder, arguments.pattern)


if __name__ == "__main__":
    main()
