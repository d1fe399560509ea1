"""A damaged file of any kind gives the right answer or a refusal."""

import random
import shutil
import warnings
from pathlib import Path

import pytest
from conftest import ROOT

import termtool

FIXTURES = ROOT / "tests/fixtures/v1"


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
    ("index", from_index),
    ("erased", from_index),
    ("index", stage_from_index),
    ("tfidf", from_tfidf),
    ("ppmi", from_words),
    ("svd", from_words),
    ("density", termtool.describe),
    ("rows", termtool.describe),
]


@pytest.mark.parametrize(("kind", "read"), READERS)
def test_truncations_and_bit_flips(kind, read):
    shutil.copytree(FIXTURES, "v1")
    path = Path(f"v1/{kind}.npz")
    whole, right, rng = path.read_bytes(), read(path), random.Random(kind)
    warnings.simplefilter("ignore", termtool.TermtoolWarning)

    def is_refused(data):
        path.unlink()  # an earlier reader may still have it mapped
        path.write_bytes(data)
        try:
            assert read(path) == right
        except termtool.DataError as error:
            assert f"{kind}.npz" in str(error)
            return True
        return False

    assert all(is_refused(whole[:size]) for size in range(len(whole)))
    refusals = 0
    for bit in rng.sample(range(8 * len(whole)), 1000):
        flipped = bytearray(whole)
        flipped[bit // 8] ^= 1 << bit % 8
        refusals += is_refused(flipped)
    assert refusals > 100
