"""A damaged file of any kind gives the right answer or a refusal."""

import random
import shutil
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, write_files, zipf_texts

import termtool
from termtool.store import archive
from termtool.store.writer import Output

FIXTURES = ROOT / "tests/fixtures"


def from_index(path):
    index = termtool.Index(path).where("folder=texts")
    return termtool.frequent_terms(index), list(termtool.search(index, "fool"))


def from_tfidf(path):
    model = termtool.open_model(path)
    return list(termtool.explain_documents(model, "a")), termtool.distinctive_terms(model, "a")


def from_words(path):
    return list(termtool.similar_words(termtool.open_model(path), "fool"))


def stage_from_index(path):
    return termtool.build_ppmi(termtool.Index(path), "out.npz").archive.meta["digest"]


READERS = [
    ("v1/index", from_index),
    ("v1/erased", from_index),
    ("v1/index", stage_from_index),
    ("v1/tfidf", from_tfidf),
    ("v1/ppmi", from_words),
    ("v1/svd", from_words),
    ("v1/density", termtool.describe),
    ("v1/rows", termtool.describe),
    ("v2/index", from_index),
    ("v2/ppmi", from_words),
    ("new/index", from_index),
    ("new/compact", from_index),
    ("new/ppmi", from_words),
]


def regions(path):
    """Spans of bytes that play one part each. Random bits of the whole file would mostly hit
    padding, and miss the short members; one bit of each span leaves no part untried."""
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as file:
        members, entry = file.infolist(), file.start_dir
    for number, member in enumerate(members):
        local = member.header_offset
        header = whole.index(b"\x93NUMPY", local)
        data, end = whole.index(b"\n", header + 10) + 1, header + member.file_size
        yield local + 26, local + 30  # the lengths that say where the member starts
        yield header, whole.index(b"}", header)
        if data < end:
            yield data, end
        # The members share out the 46 fixed bytes of an entry of the zip directory.
        yield from ((entry + n, entry + n + 1) for n in range(number, 46, len(members)))
        yield entry + 46, entry + 46 + len(member.filename)
        entry += 46 + len(member.filename) + len(member.extra)
    yield from ((n, n + 1) for n in range(entry, len(whole)))  # the directory's end record


@pytest.mark.parametrize(("name", "read"), READERS)
def test_truncations_and_bit_flips(name, read, monkeypatch):
    monkeypatch.setattr(archive, "_READ_WHOLE", 0)
    path = Path(f"{name}.npz")
    if path.parent.name == "new":
        write_files("texts", [*zipf_texts(2, 1000), *["the fool and the king"] * 5])
        termtool.build_index("texts", "new/compact.npz", termtool.IndexOptions(compact=True))
        termtool.build_ppmi(termtool.build_index("texts", "new/index.npz"), "new/ppmi.npz")
    else:
        shutil.copytree(FIXTURES / path.parent, path.parent)
    whole, right, rng = path.read_bytes(), read(path), random.Random(f"{name} {read.__name__}")
    spans = list(regions(path))
    warnings.simplefilter("ignore", termtool.TermtoolWarning)

    def is_refused(data):
        path.unlink()  # an earlier reader may still have it mapped
        path.write_bytes(data)
        try:
            assert read(path) == right
        except termtool.DataError as error:
            assert path.name in str(error)
            return True
        return False

    cuts = [start for start, _ in [*spans[:-22:8], *spans[-22:]]]  # and all through the end record
    assert all(is_refused(whole[:size]) for size in [*range(5), *cuts])
    refusals = 0
    for span in [*spans, *[(0, len(whole))] * 30]:
        flipped = bytearray(whole)
        flipped[rng.randrange(*span)] ^= 1 << rng.randrange(8)
        refusals += is_refused(flipped)
    assert refusals > len(spans) / 4


def test_run_mends_a_file_whichever_member_is_damaged(tt):
    write_files("texts", [*zipf_texts(2, 3000), "the fool and the king"])
    tt("run", "texts")
    path = Path("termtool-out/index.npz")
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as file:
        ends = [member.header_offset - 1 for member in file.infolist()[1:]]
    for place in [*ends, len(whole) - 22]:
        damaged = bytearray(whole)
        damaged[place] ^= 1
        path.unlink()
        path.write_bytes(damaged)
        assert tt("run", "texts").err.count("up to date") == 2 and path.read_bytes() == whole


WAYS_TO_ITEM = [
    lambda a, n: a[n],
    lambda a, n: a[n - len(a)],
    lambda a, n: a[n : n + 1],
    lambda a, n: a[[0, n]],
    lambda a, n: a[n::7],
    lambda a, n: a[np.arange(len(a)) == n],
    lambda a, n: np.take(a, [n + len(a)], mode="wrap"),
    lambda a, n: np.searchsorted(a, [2 * n - 1, 2 * n + 1]),
    lambda a, n: np.asarray(a),
    lambda a, n: np.concatenate([a, a]),
    lambda a, n: np.arange(2 * len(a)).take(a, mode="clip"),
    lambda a, n: a + 1,
    lambda a, n: a.tobytes(),
    lambda a, n: sum(a),
]


def test_however_an_item_of_a_large_member_is_reached_its_block_is_checked():
    values, rng = 2 * np.arange(600_000), random.Random(0)
    with Output("large.npz", "index", {}).writing() as writer:
        writer.add("values", values)
    whole = Path("large.npz").read_bytes()
    start = whole.index(values[:100].tobytes())
    for way in WAYS_TO_ITEM:
        item, flipped = rng.randrange(50_000, len(values) - 1000), bytearray(whole)
        flipped[start + 8 * item + rng.randrange(8)] ^= 1 << rng.randrange(8)
        Path("large.npz").unlink()
        Path("large.npz").write_bytes(flipped)
        with archive.Archive("large.npz") as opened:
            assert opened["values"][:3].tolist() == [0, 2, 4]  # the other blocks still serve
            for _ in range(2):  # and a block that has failed does not pass the next time
                with pytest.raises(termtool.DataError, match="fails its checksum"):
                    way(opened["values"], item)


def test_the_checksums_are_those_of_the_manual(tt):
    tt.index(zipf_texts(3, 2000))
    path = Path("termtool-out/index.npz")
    with zipfile.ZipFile(path) as file, np.load(path) as members:
        covered = path.read_bytes()[: file.getinfo("meta.checksums.npy").header_offset]
        table = members["meta.checksums"].tolist()
    powers = [pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(512)]
    pages = (covered[n : n + 4096].ljust(4096, b"\0") for n in range(0, len(covered), 4096))
    words = (np.frombuffer(page, "<u8").tolist() for page in pages)
    assert table == [(1 + sum(map(int.__mul__, each, powers))) % 2**64 for each in words]
