"""A damaged file of any kind gives the right answer or a refusal."""

import random
import shutil
import warnings
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT

import termtool
from termtool.store import archive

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
    monkeypatch.setattr(archive, "_UNPACKED_WHOLE", 0)
    path = Path(f"{name}.npz")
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
