"""With 60 PDFs indexed, what does one more small file cost, and is the index the same?

    python benchmarks/cache.py FOLDER_OF_PDFS

If the folder has fewer than 60, each is used several times, with a comment that makes it differ.
"""

import itertools
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from processes import seconds, termtool_command

FILES, RUNS, TARGET = 60, 3, 1 / 3


def one_round(texts: Path, out: Path) -> tuple[float, float]:
    """The seconds of the first run, and of one with a further file."""
    shutil.rmtree(out, ignore_errors=True)
    (texts / "new.txt").unlink(missing_ok=True)
    command = termtool_command("index", texts, "--dir", out)
    first = seconds(command)
    (texts / "new.txt").write_text("One more small file.")
    return first, seconds(command)


def main(folder: Path) -> None:
    pdfs = sorted(folder.rglob("*.pdf")) or sys.exit(f"{folder} holds no PDF")
    with tempfile.TemporaryDirectory() as scratch:
        texts, out, fresh = (Path(scratch, name) for name in ("texts", "out", "fresh"))
        texts.mkdir()
        for number, pdf in zip(range(FILES), itertools.cycle(pdfs)):
            (texts / f"{number}.pdf").write_bytes(pdf.read_bytes() + b"\n%% copy %d\n" % number)
        rounds = [one_round(texts, out) for _ in range(RUNS)]
        seconds(termtool_command("index", texts, "--dir", fresh))
        same = (out / "index.npz").read_bytes() == (fresh / "index.npz").read_bytes()
    first, second = map(statistics.median, zip(*rounds, strict=True))
    print(f"first run {first:.2f} s, with one more file {second:.2f} s")
    print(f"ratio {second / first:.2f}, target {TARGET:.2f}; the bytes of a fresh build: {same}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
