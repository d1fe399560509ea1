"""How long patterns take, against `import numpy`, and the memory of a sample of very many hits.

    python benchmarks/patterns.py TREEBANK_FOLDER LARGE_INDEX

The folder's English CoNLL-U files (en*.conllu) are repeated up to 2M tokens. CQP takes about 45 ms
for `[pos=ADJ]+ [pos=NOUN]` on so many.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from processes import medians, peak_heap, termtool_command

import termtool

TOKENS = 2_000_000
PATTERNS = "[pos=ADJ]+ [pos=NOUN]", '[form="[A-Z].*"]'
FURTHER = 10  # patterns in one call


def tagged_index(treebank: Path, scratch: Path) -> Path:
    files = sorted(treebank.glob("en*.conllu"))
    size = termtool.build_index(files, scratch / "once.npz").token_count
    (copies := scratch / "copies").mkdir()
    for number in range(-(-TOKENS // size)):
        (copies / f"{number}.conllu").write_bytes(b"\n".join(map(Path.read_bytes, files)))
    termtool.build_index(copies, scratch / "index.npz")
    return scratch / "index.npz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("large_index", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    arguments = parser.parse_args()

    def freq(*patterns: str) -> list[object]:
        return termtool_command("freq", *patterns, "-i", index)

    with tempfile.TemporaryDirectory() as scratch:
        index = tagged_index(arguments.treebank, Path(scratch))
        commands = {pattern: freq(pattern) for pattern in PATTERNS}
        # Equal patterns are counted once, so these differ in their spaces.
        commands["several"] = freq(*(PATTERNS[0] + " " * n for n in range(FURTHER + 1)))
        times = medians(
            {"numpy": [sys.executable, "-c", "import numpy"], **commands}, arguments.runs
        )
    for pattern in PATTERNS:
        print(f"{pattern}: {times[pattern] / times['numpy']:.2f} x import numpy (target 3)")
    further = (times["several"] - times[PATTERNS[0]]) / FURTHER
    print(f"each further pattern: {further * 1000:.0f} ms (aim 45)")
    sample = termtool_command("kwic", "[word!=the]", "--sample", 5, "-i", arguments.large_index)
    print(f"kwic '[word!=the]' --sample 5: {peak_heap(sample):.0f} MiB (target 400)")


if __name__ == "__main__":
    main()
