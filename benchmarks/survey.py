"""What `init` costs on large sources. It should take seconds, and under 300 MiB.

    python benchmarks/survey.py TREEBANKS TEXTS PDFS [--tokens 20000000]

TREEBANKS and TEXTS are as for annotated.py. The PDFs of the third folder are repeated up to 60.
"""

import argparse
import shutil
import tempfile
from itertools import cycle
from pathlib import Path

from annotated import write_annotated, write_records
from processes import peak_heap, seconds, termtool_command

PDFS, TARGET = 60, 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "treebanks", "texts", "pdfs":
        parser.add_argument(name, type=Path)
    parser.add_argument("--tokens", type=int, default=20_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_annotated(arguments.treebanks, folder, arguments.tokens)
        write_records(arguments.texts, folder)
        (folder / "pdfs").mkdir()
        for number, pdf in zip(range(PDFS), cycle(sorted(arguments.pdfs.rglob("*.pdf")))):
            shutil.copy(pdf, folder / f"pdfs/{number}.pdf")
        for name in "a.vrt", "a.conllu", "a.txt", "b.jsonl", "pdfs":
            command = termtool_command("init", folder / name, "-o", folder / "c.yaml", "--force")
            print(
                f"{name}: {seconds(command):.1f} s, {peak_heap(command):.0f} MiB (target {TARGET})"
            )


if __name__ == "__main__":
    main()
