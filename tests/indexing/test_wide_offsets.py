"""Positions and cell counts past 2^31, without allocating them."""

import os
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLES
from naive_matrices import load

import termtool
from termtool.base import arrays
from termtool.indexing import vocabulary
from termtool.store.archive import Archive
from termtool.store.spool import Regrouper, Spool
from termtool.vectors.counting.window import Window, pairs_with


def test_the_64_bit_paths_give_the_same_answers(tt, tales, monkeypatch):
    monkeypatch.setattr(arrays, "_INT32_MAX", 100)
    tt("run", SAMPLES / "tales")
    assert Archive("termtool-out/index.npz")["postings"].dtype == np.int64
    for name in "tfidf.npz", "ppmi.npz":
        assert Archive(f"termtool-out/{name}")["col_indptr"].dtype == np.int64
        assert (load(f"termtool-out/{name}")[0] == load(tales / name)[0]).all()
    for command in "similar fool --why", "erase E(king,3)", "search king", "duplicates":
        assert tt(*command.split()).out == tt(*command.split(), "-d", tales).out


class Shifted(Archive):
    """An index whose first document has grown by `shift` tokens and bytes, in files with holes."""

    def __init__(self, path, shift):
        self.changed = {}
        super().__init__(path)
        for name in "doc_starts", "text_starts", "postings", "newlines":
            self.changed[name] = self[name].astype(np.int64) + shift
        self.changed["doc_starts"][0] = self.changed["text_starts"][0] = 0
        dtype = arrays.index_dtype(int(self["doc_starts"][-1]))
        self.changed["postings"] = self["postings"].astype(dtype)
        for name in "tokens", "offsets", "lengths", "breaks", "text":
            tail = self[name]
            self.changed[name] = np.memmap(name, tail.dtype, "w+", shape=shift + len(tail))
            self[name][shift:], self[name][0] = tail, tail[0]

    def __getitem__(self, name):
        return self.changed[name] if name in self.changed else super().__getitem__(name)


@pytest.mark.parametrize("shift", [2**31 - 11, 2**31 - 5, 2**32 + 7])
def test_look_ups_around_position_two_to_the_31(tt, shift):
    tt.index(["pad", "the old\nfool met a king", "a king's fool"])
    index = termtool.Index(Shifted("termtool-out/index.npz", shift))
    passages = [(p.doc, p.line, p.start, p.text) for p in termtool.erase(index, "E(fool,1)")]
    assert passages == [("1.txt", 1, 1, "old\nfool met"), ("2.txt", 1, 1, "king's fool")]
    assert termtool.count_total(index, "E(fool,99999999999)").kept == 9
    assert termtool.count_total(index, "~E(fool,1)").kept == shift + 5
    assert [(h.doc, h.line) for h in termtool.search(index, "met")] == [("1.txt", 2)]
    centres, others = pairs_with(index, Window(4), index.find_term("fool"), [index.find_term("a")])
    assert sorted((centres - others).tolist()) == [-2, 2]


def test_spools_and_regrouping_past_two_to_the_31():
    spool = Spool(Path(), "<i4")
    spool.length = 2**31 + 5
    os.truncate(spool.path, 4 * spool.length)
    spool.append(np.arange(3))
    assert spool.read(2**31 + 4).tolist() == [0, 0, 1, 2]
    regrouper = Regrouper(Path(), 2, [])
    regrouper._fields, regrouper._runs = [spool], [(0, spool.length)]
    regrouper.add(np.arange(2), np.array([1, 2], np.int32), np.array([7, 8, 9]))
    regrouper.add(np.arange(2), np.array([1, 1], np.int32), np.array([10, 11]))
    ((starts, (items,)),) = regrouper.merged(100, 1)
    assert (starts.tolist(), items.tolist()) == ([0, 2, 5], [7, 10, 8, 9, 11])


def test_sums_of_32_bit_lengths_do_not_wrap():
    lengths = np.full(3, 2**30, np.int32)
    starts = arrays.starts_of(lengths)
    assert starts.tolist() == [0, 2**30, 2**31, 3 * 2**30]
    assert arrays.blocks(starts, 2**31) == [(0, 2), (2, 3)]
    assert arrays.blocks(np.array([0, 2**30, 2**31 - 1], np.int32), 2**30 + 5) == [(0, 1), (1, 2)]
    assert [arrays.index_dtype(n) for n in (2**31 - 1, 2**31)] == [np.int32, np.int64]


def test_too_many_labels_are_refused(tt, monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_LABELS", 2)
    Path("a.txt").write_text("one two three")
    assert "at most 2 terms" in tt("index", "a.txt", code=1).err
