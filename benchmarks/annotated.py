"""Annotated files and JSON Lines, against `index` on the same words as plain text.

    python benchmarks/annotated.py TREEBANKS TEXTS [--times 10]

TREEBANKS is a folder of CoNLL-U files, such as UD English EWT, which are repeated up to two
million tokens. TEXTS is a folder of .txt files, whose words fill a million JSON lines.
"""

import argparse
import json
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from processes import medians, peak_heap, termtool_command

TOKENS, RECORDS, RECORD_WORDS = 2_000_000, 1_000_000, 12
MEMORY = 200  # MiB
TARGETS = {"a.vrt": ("a.txt", 4), "a.conllu": ("a.txt", 8), "b.jsonl": ("b.txt", 2)}


def write_annotated(treebanks: Path, folder: Path, tokens: int) -> None:
    conllu = "".join(path.read_text("utf-8") for path in sorted(treebanks.glob("*.conllu")))
    conllu = re.sub(r"# newdoc.*", "# newdoc", conllu)  # so that no id is repeated
    vertical, plain, count = ["<text>\n"], [], 0
    for sentence in conllu.strip().split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n") if re.match(r"\d+\t", line)]
        words = "".join(escape(f"{row[1]}\t{row[4]}\t{row[2]}\n") for row in rows)
        vertical.append("</text>\n<text>\n" * ("# newdoc" in sentence) + f"<s>\n{words}</s>\n")
        plain.append(" ".join(row[1] for row in rows) + "\n")
        count += len(rows)
    texts = {"a.conllu": conllu, "a.vrt": "".join(vertical) + "</text>\n", "a.txt": "".join(plain)}
    for name, text in texts.items():
        with open(folder / name, "w", encoding="utf-8") as file:
            file.writelines([text] * -(-tokens // count))


def write_records(texts: Path, folder: Path) -> None:
    """The plain text is in a hundred files, so that it too can use every core."""
    paths = cycle(sorted(texts.rglob("*.txt")))
    words = (word for path in paths for word in path.read_text("utf-8").split())
    (folder / "b.txt").mkdir()
    with open(folder / "b.jsonl", "w", encoding="utf-8") as records:
        for part in range(100):
            lines = [" ".join(islice(words, RECORD_WORDS)) for _ in range(RECORDS // 100)]
            (folder / f"b.txt/{part}.txt").write_text("\n".join(lines), "utf-8")
            for number, line in enumerate(lines):
                print(json.dumps({"id": f"{part}-{number}", "text": line}), file=records)


def measure(folder: Path, runs: int) -> None:
    def index(name: str, *options: object) -> list[object]:
        return termtool_command("index", folder / name, "-o", folder / "index.npz", *options)

    names = [*TARGETS, "a.txt", "b.txt"]
    times = medians({name: index(name) for name in names}, runs)
    for name, (plain, target) in TARGETS.items():
        ratio = times[name] / times[plain]
        print(f"{name}: {times[name]:.2f} s, {ratio:.1f} times plain text (target {target})")
    for name in "a.vrt", "a.conllu":
        peak = peak_heap(index(name, "--memory", f"{MEMORY}M"))
        print(f"{name}: {peak:.0f} MiB with --memory {MEMORY}M")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--times", type=int, default=1, help="make the annotated files larger")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_annotated(arguments.treebanks, Path(scratch), TOKENS * arguments.times)
        write_records(arguments.texts, Path(scratch))
        measure(Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()
