"""Seeded corpora for the speed and memory benchmarks."""

import string
from pathlib import Path

import numpy as np

_LETTERS = string.ascii_lowercase.encode()


def zipf_words(count: int, seed: int = 0) -> list[bytes]:
    """Tokens from an open vocabulary, so that new words never stop coming."""
    ranks = np.random.default_rng(seed).zipf(1.3, 2 * count)
    distinct, places = np.unique(ranks[ranks > 8][:count], return_inverse=True)
    spelt = [b"king" if rank == 300 else _spelling(rank) for rank in distinct.tolist()]
    return [spelt[place] for place in places.tolist()]


def _spelling(rank: int) -> bytes:
    letters = b"z"
    while rank:
        rank, digit = divmod(rank, 26)
        letters += _LETTERS[digit : digit + 1]
    return letters


def write_zipf(folder: Path, documents: int = 2_000, length: int = 2_500) -> Path:
    folder.mkdir()
    words = zipf_words(documents * length)
    for number in range(documents):
        starts = range(number * length, (number + 1) * length, 20)
        lines = (b" ".join(words[start : start + 20]) + b".\n" for start in starts)
        (folder / f"{number:05}.txt").write_bytes(b"".join(lines))
    return folder


def texts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".txt", ".md"))


def write_copies(source: Path, folder: Path, copies: int) -> Path:
    """Each copy has its alphabet turned a step further, so each brings a whole new vocabulary."""
    for step in range(copies):
        turned = _LETTERS[step:] + _LETTERS[:step]
        table = bytes.maketrans(_LETTERS + _LETTERS.upper(), turned + turned.upper())
        (folder / str(step)).mkdir(parents=True)
        for number, path in enumerate(texts_in(source)):
            (folder / f"{step}/{number}.txt").write_bytes(path.read_bytes().translate(table))
    return folder


def _running_words(source: Path, size: int) -> bytes:
    text = b" ".join(b" ".join(path.read_bytes().split()) for path in texts_in(source)) + b" "
    text *= size // len(text) + 1
    return text[: text.rindex(b" ", 0, size)]


def write_one_line(source: Path, path: Path, size: int = 100_000_000) -> Path:
    path.write_bytes(_running_words(source, size))
    return path


def write_short_documents(
    source: Path, path: Path, documents: int = 1_000_000, length: int = 12
) -> Path:
    """JSON Lines, `length` words a record."""
    words = _running_words(source, 10 * length * documents).translate(None, b'"\\').split()
    with open(path, "wb") as file:
        for n in range(documents):
            file.write(
                b'{"id": "d%d", "text": "%s"}\n'
                % (n, b" ".join(words[length * n : length * (n + 1)]))
            )
    return path
