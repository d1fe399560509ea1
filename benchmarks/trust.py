"""What does it take to trust a file: are flipped bits refused, and what do the checks cost?

    python benchmarks/trust.py flips FOLDER_OF_TEXTS    a thousand bits in each of three files
    python benchmarks/trust.py costs FOLDER_OF_TEXTS    the checks' share of look-ups and stages
    python benchmarks/trust.py files COUNT              the check for changed sources, on so many

The texts must be English, and enough for files above 32 MiB, as the Wikipedia sample is.
"""

import json
import mmap
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
from processes import seconds, termtool_command

from termtool.cli.main import execute
from termtool.store.archive import Archive
from termtool.store.checksums import CheckedArray
from termtool.store.packed_array import PackedArray

FLIPS, RUNS = 1_000, 9
OF_AN_INDEX = ["kwic monarch --sample 20", "freq 'crown prince'", "collocates monarch --top 5"]
LOOK_UPS = [
    "freq king",
    "kwic king --sample 20",
    "collocates king",
    "search 'civil war'",
    "similar king",
]
STAGES = ["tfidf", "ppmi"]

# The real program, which adds up the processor time of its checks and prints it last. That is
# an upper bound, since a check is the first to touch a page, and pays for mapping it in.
TIMED = """
import json, sys, time
from termtool.cli import main
from termtool.index import freshness
from termtool.store.checksums import Pages, PageSums

spent = {"checksums": 0.0, "sources": 0.0}

def timed(owner, name, kind):
    function = getattr(owner, name)
    def wrapper(*arguments):
        start = time.thread_time()
        function(*arguments)
        spent[kind] += time.thread_time() - start
    setattr(owner, name, wrapper)

for owner, name in (Pages, "check_range"), (Pages, "check"), (PageSums, "add"):
    timed(owner, name, "checksums")
timed(freshness, "warn_of_changed_sources", "sources")
assert main.execute(sys.argv[1:]) == 0
print(json.dumps({**spent, "all": time.process_time()}))
"""


def words(line: str, folder: Path) -> list[str]:
    return [*shlex.split(line), "--dir", str(folder), "--no-config", "--quiet"]


def build(texts: Path, folder: Path, *flags: str) -> None:
    seconds(termtool_command("index", texts, "--dir", folder, *flags))


def answer(arguments: list[str]) -> tuple[int, str]:
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        code = execute(arguments)
    return code, err.getvalue() if code else out.getvalue()


@contextmanager
def spying(owner: type, name: str, spy: Callable[..., None]) -> Iterator[None]:
    method = getattr(owner, name)
    setattr(owner, name, lambda *arguments: (spy(*arguments), method(*arguments))[1])
    try:
        yield
    finally:
        setattr(owner, name, method)


def bytes_read(arguments: list[str], path: Path) -> list[list[tuple[int, int]]]:
    """For each member of a file that a look-up uses, the spans of bytes that it reads."""
    archive, spans = Archive(path), defaultdict(list)

    def add(array: np.ndarray, start: int, end: int) -> None:
        """`start` and `end` count items of an array that lies in some map of some file."""
        base = array
        while not isinstance(base, mmap.mmap):
            base = base.obj if isinstance(base, memoryview) else base.base
        if len(base) == archive.size and start < end:
            offset = array.ctypes.data - np.frombuffer(base, np.uint8).ctypes.data
            spans[offset].append((offset + start * array.itemsize, offset + end * array.itemsize))

    def whole(opened: Archive, name: str) -> None:
        if opened.size == archive.size and isinstance(member := archive_member(name), np.ndarray):
            add(member, 0, member.size)

    def items(array: CheckedArray, positions: np.ndarray) -> None:
        for position in positions[:: len(positions) // 100 + 1].tolist():
            add(array._values, position, position + 1)

    def runs(array: CheckedArray, starts: np.ndarray, ends: np.ndarray) -> None:
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            add(array._values, start, end)

    def block(member: PackedArray, number: int, _: np.ndarray) -> None:
        add(member._frames, *member._table[number : number + 2, 0].tolist())

    stored = [name.removesuffix(".npy") for name in archive._members]
    archive_member = {name: archive[name] for name in stored}.get
    with (
        spying(Archive, "_checked", whole),
        spying(CheckedArray, "_between", lambda array, *ends: add(array._values, *ends)),
        spying(CheckedArray, "_at", items),
        spying(CheckedArray, "sliceable", runs),
        spying(PackedArray, "_fill", block),
    ):
        answer(arguments)
    return list(spans.values())


def flip(path: Path, place: int, bit: int) -> None:
    with open(path, "r+b") as file:
        file.seek(place)
        byte = file.read(1)[0]
        file.seek(place)
        file.write(bytes([byte ^ 1 << bit]))


def flips(texts: Path, scratch: Path) -> None:
    plain, compact, rng = scratch / "plain", scratch / "compact", random.Random(0)
    build(texts, plain)
    build(texts, compact, "--compact")
    seconds(termtool_command("ppmi", "--dir", plain))
    print("file\tMiB\trefused\tright\twrong")
    for path, lines in [
        (plain / "index.npz", OF_AN_INDEX),
        (compact / "index.npz", OF_AN_INDEX),
        (plain / "ppmi.npz", ["similar monarch", "terms --near monarch"]),
    ]:
        asked = [words(line, path.parent) for line in lines]
        look_ups = [(each, answer(each), bytes_read(each, path)) for each in asked]
        assert all(code == 0 and members for _, (code, _), members in look_ups)
        outcomes: Counter[str] = Counter()
        for _ in range(FLIPS):
            arguments, right, members = rng.choice(look_ups)
            place, bit = rng.randrange(*rng.choice(rng.choice(members))), rng.randrange(8)
            flip(path, place, bit)
            code, text = answer(arguments)
            flip(path, place, bit)
            is_refused = code == 1 and "damaged" in text
            outcomes[
                "refused" if is_refused else "right" if (code, text) == right else "wrong"
            ] += 1
        counts = (outcomes[name] for name in ("refused", "right", "wrong"))
        print(path.relative_to(scratch), path.stat().st_size >> 20, *counts, sep="\t", flush=True)


def shares(lines: list[str], folder: Path, runs: int) -> None:
    print("command\tprocessor ms\tchecksums\tchanged sources")
    for line in lines:
        command = [sys.executable, "-c", TIMED, *words(line, folder)]
        settings = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}  # as the program has it
        outputs = (subprocess.check_output(command, env=settings) for _ in range(runs))
        rounds = [json.loads(output.splitlines()[-1]) for output in outputs]
        total = statistics.median(each["all"] for each in rounds)
        parts = (
            statistics.median(r[kind] / r["all"] for r in rounds)
            for kind in ("checksums", "sources")
        )
        print(
            line[:30],
            f"{1000 * total:.0f}",
            *(f"{part:.1%}" for part in parts),
            sep="\t",
            flush=True,
        )


def costs(texts: Path, scratch: Path) -> None:
    """With one job, since the time of worker processes is not counted."""
    stages = [f"index {shlex.quote(str(texts))}", *STAGES]
    shares([f"{stage} --jobs 1" for stage in stages], scratch, 1)
    shares(LOOK_UPS, scratch, RUNS)


def files(count: Path, scratch: Path) -> None:
    texts = scratch / "texts"
    for number in range(int(str(count))):
        path = texts / str(number // 100) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"the king had {number % 1000} ships")
    build(texts, scratch / "out")
    shares(["freq 7"], scratch / "out", RUNS)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (flips, costs, files)}
    if len(sys.argv) != 3 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        parts[sys.argv[1]](Path(sys.argv[2]), Path(folder))
