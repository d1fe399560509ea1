"""How much of a large compact index a pattern unpacks."""

import numpy as np
import pytest

from termtool.index.index import Index
from termtool.patterns.matching import slots
from termtool.patterns.options import MatchOptions
from termtool.patterns.query import bind_pattern
from termtool.store import archive, packed_array, packing

BLOCK, TOKENS = 200, 40_000


@pytest.fixture
def words(tt, monkeypatch):
    """The tokens of an index with 200 blocks of them. Nearly every block has the phrase."""
    monkeypatch.setattr(packing, "BLOCK_ITEMS", BLOCK)
    monkeypatch.setattr(archive, "_READ_WHOLE", -1)
    monkeypatch.setattr(slots, "_JUMP_COST", BLOCK)
    rng = np.random.default_rng(1)
    words = rng.choice(["the", "united", "states", "x"], TOKENS, p=[0.06, 0.002, 0.002, 0.936])
    for start in rng.integers(0, TOKENS - 3, 300):
        words[start : start + 3] = "the", "united", "states"
    tt.index([" ".join(words)], "--compact")
    return words


def test_a_phrase_meets_postings_with_postings(words, monkeypatch):
    query = bind_pattern(
        Index("termtool-out/index.npz"), "the united states", MatchOptions(boundary="document")
    )
    unpacked = []
    monkeypatch.setattr(packed_array, "unpack", lambda *a: unpacked.append(packing.unpack(*a)))
    is_start = (words[:-2] == "the") & (words[1:-1] == "united") & (words[2:] == "states")
    assert query.matches().starts.tolist() == np.flatnonzero(is_start).tolist()
    assert 0 < len(unpacked) < TOKENS // BLOCK // 5  # to read the tokens would unpack them all
