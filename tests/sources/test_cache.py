"""The cache saves work, and never changes an index or a message."""

import errno
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import zstandard
from conftest import PROGRAM, write_files
from made_files import docx, epub, odt, paragraph, pdf

from termtool.indexing import stage
from termtool.sources.cache import CACHE_FOLDER, Cache, key_of
from termtool.sources.readers import streams
from termtool.sources.readers.document import Document

INDEX = Path("termtool-out/index.npz")
FILES = {
    "a.pdf": pdf("Bees swarm in May", "and sleep in winter"),
    "b.docx": docx(paragraph("Rain fell on the barn")),
    "c.odt": odt("<text:p>Apples were sold</text:p>"),
    "d.epub": epub("<p>The bridge was closed</p>"),
    "e.xml": "<TEI><text><sp who='#a'>Who’s there<note>a knock</note></sp></text></TEI>",
    "f.xml": "<TEI><s><w lemma='go' pos='V'>went</w> <w lemma='home' pos='N'>home</w></s></TEI>",
    "ill-formed.xml": b"<doc><p>caf\xe9 au lait</doc>",
}


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that a reader has been given since the list was last cleared."""
    names, read = [], streams._read

    def counted(data, source, *rest):
        names.append(source.name)
        return read(data, source, *rest)

    monkeypatch.setattr(streams, "_read", counted)
    write_files("texts", FILES)
    return names


def entries(folder="termtool-out"):
    return sorted(Path(folder, CACHE_FOLDER).glob("*/*"))


def fresh_bytes(tt, *options):
    shutil.rmtree("fresh", ignore_errors=True)
    tt("index", "texts", "-d", "fresh", *options)
    return Path("fresh/index.npz").read_bytes()


@pytest.mark.parametrize("options", [[], ["--drop", "note"], ["--split", "element:sp"]])
def test_a_second_run_reads_nothing_and_says_and_writes_the_same(tt, reads, options):
    first, built = tt.index({"scan.pdf": pdf("")}, *options, code=3).err, INDEX.read_bytes()
    assert "scan.pdf" in first and "ill-formed.xml" in first and len(reads) == len(FILES) + 1
    reads.clear()
    assert tt("index", "texts", *options, code=3).err == first
    assert INDEX.read_bytes() == built and not reads


def test_a_kept_skip_still_stops_a_strict_run(tt, reads):
    tt.index({"scan.pdf": pdf("")}, code=3)
    assert "scan.pdf cannot be indexed" in tt("index", "texts", "--strict", code=1).err


def test_only_new_content_is_read_and_run_says_what_has_changed(tt, reads):
    Path("termtool.yaml").write_text("index: {sources: texts}")
    tt("run")
    os.rename("texts/ill-formed.xml", "texts/moved.xml")
    os.remove("texts/c.odt")
    write_files("texts", {"a.pdf": pdf("Wasps"), "g.xml": "<p>new</p>", "h.xml": "<p>newer</p>"})
    reads.clear()
    err = tt("run").err
    assert reads == ["a.pdf", "g.xml", "h.xml"] and "moved.xml" in err and "ill-formed." not in err
    assert "note: 3 files added, 1 changed and 2 removed" in err
    assert len(entries()) == len(FILES) + 1
    assert INDEX.read_bytes() == fresh_bytes(tt)
    assert "added" not in tt("run").err


def test_a_file_that_is_newly_skipped_is_not_called_removed(tt, reads):
    Path("termtool.yaml").write_text("index: {sources: texts}")
    write_files("texts", {"z.json": '{"text": "Bees"}'})
    tt("run")
    write_files("texts", {"z.jsonl": '{"text": "Bees"}'})
    assert "1 file added, 0 changed and 0 removed; 1 newly skipped" in tt("run").err


def test_two_files_that_trade_contents_have_both_changed(tt):
    write_files(".", {"termtool.yaml": "index: {sources: texts}"})
    tt.index({"a.txt": "one", "b.txt": "two"})
    write_files("texts", {"a.txt": "two", "b.txt": "one"})
    assert "0 files added, 2 changed and 0 removed" in tt("run").err


@pytest.mark.parametrize(
    ("options", "is_read"),
    [(["--stem", "english", "--split", "3"], False), (["--reading", "original"], True)],
)
def test_only_the_options_that_a_reader_may_see_are_in_the_key(tt, reads, options, is_read):
    tt("index", "texts")
    reads.clear()
    tt("index", "texts", *options)
    assert bool(reads) == is_read
    assert INDEX.read_bytes() == fresh_bytes(tt, *options)


def test_another_version_of_a_library_reads_again(tt, reads, monkeypatch):
    tt("index", "texts")
    monkeypatch.setattr(streams, "versions", lambda *names: ["99"] * len(names))
    tt("index", "texts")
    assert len(reads) == 2 * len(FILES) and len(entries()) == len(FILES)


def test_an_index_of_pdfs_is_stale_once_their_library_has_changed(tt, reads, monkeypatch):
    Path("termtool.yaml").write_text("index: {sources: texts}")
    tt("run")
    assert "up to date" in tt("run").err
    monkeypatch.setattr(stage, "versions", lambda *names: ["99"])
    assert "up to date" not in tt("run").err


@pytest.mark.parametrize("command", [["index", "texts"], ["run"]])
def test_force_ignores_the_cache(tt, reads, command):
    Path("termtool.yaml").write_text("index: {sources: texts}")
    tt(*command)
    tt(*command, "--force")
    assert len(reads) == 2 * len(FILES)


def test_a_damaged_entry_is_made_again(tt, reads):
    tt("index", "texts")
    built, whole = INDEX.read_bytes(), [path.read_bytes() for path in entries()]
    flipped = bytearray(whole[2])
    flipped[random.Random(0).randrange(len(flipped))] ^= 4
    for path, data in zip(entries(), [b"", whole[1][:-9], flipped, whole[4]], strict=False):
        path.write_bytes(data)
    reads.clear()
    tt("index", "texts")
    assert len(reads) == 4 and INDEX.read_bytes() == built
    assert [path.read_bytes() for path in entries()] == whole


def test_indexes_in_one_folder_share_work_and_keep_their_own(tt, reads):
    tt("index", "texts")
    tt("index", "texts/a.pdf", "-o", "termtool-out/part.npz")
    tt("index", "texts/b.docx", "-o", "termtool-out/part.npz")
    tt("index", "texts")
    assert len(reads) == len(FILES) and len(entries()) == len(FILES) + 1


def test_the_cache_goes_with_the_last_of_its_sources(tt, reads):
    tt("index", "texts")
    shutil.rmtree("texts")
    tt.index(["plain text"])
    assert not Path("termtool-out", CACHE_FOLDER).exists()


def test_the_cache_is_no_source(tt, reads, monkeypatch):
    command = "index", "texts", "-d", "texts/out", "--read-as", "txt"
    first = tt(*command).err
    assert tt(*command).err == first
    listed = "\n".join(
        str(path.absolute()) for path in [Path("texts/a.pdf"), *entries("texts/out")]
    )
    monkeypatch.chdir(write_files("elsewhere", {"a": ""}))
    assert "warning" not in tt("index", "--files-from", "-", stdin=listed).err


def test_a_full_disk_costs_only_the_cache(tt, reads, monkeypatch):
    def write_half(path, data):
        with open(path, "wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        assert f"the cache could not take {len(FILES)} results" in tt("index", "texts").err
    assert not entries() and INDEX.read_bytes() == fresh_bytes(tt)


def test_a_killed_run_resumes_and_leaves_the_old_index(tt, reads):
    tt("index", "texts/a.pdf")
    old = INDEX.read_bytes()
    dying = """
import os, termtool
from termtool.sources.readers import streams
read = streams._read
streams._read = lambda *given: os._exit(9) if given[1].name == "e.xml" else read(*given)
termtool.build_index("texts", "termtool-out/index.npz")
"""
    assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
    assert INDEX.read_bytes() == old
    reads.clear()
    tt("index", "texts")
    assert reads == list(FILES)[4:] and INDEX.read_bytes() == fresh_bytes(tt)


@pytest.mark.skipif(os.name == "nt", reason="Windows will not replace a file that is open")
def test_two_runs_at_once(tt, reads):
    command = [*PROGRAM, "index", "texts"]
    runs = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert INDEX.read_bytes() == fresh_bytes(tt) and len(entries()) == len(FILES)


def test_a_value_comes_back_as_it_went_in(tmp_path):
    cache, key = Cache.of(tmp_path / "index.npz", tmp_path, tmp_path), key_of("test", b"")
    document = Document("a", "caf\xe9\n\ud800", fields={"who": "Ann"}, line_marks=[[0, 3]])
    assert cache.get(key) is None
    cache.put(key, {"all": [document], "raw": b"\n\0", "grid": np.eye(2, dtype="<i4")[:, ::-1]})
    value = cache.get(key)
    assert value["all"] == [document] and value["all"][0].name == "a" and value["raw"] == b"\n\0"
    assert value["grid"].tolist() == [[0, 1], [1, 0]] and value["grid"].dtype == "<i4"


@pytest.mark.parametrize("rule", [("--exclude", "Quill"), ("--clean", "urls"), ("--drop", "note")])
def test_the_cache_holds_nothing_that_the_index_does_not(tt, rule):
    tt.index({"a.xml": "<TEI><p>Ask <note>www.Quill.org</note> now</p></TEI>", "b.xml": "<p>x</p>"})

    def kept():
        return b"".join(zstandard.decompress(path.read_bytes()[32:]) for path in entries())

    assert b"Quill" in kept()
    tt("index", "texts", *rule)
    assert entries() and b"Quill" not in kept()


@pytest.mark.parametrize("left", [{}, {"b.png": "x"}, {"b.pdf": "damaged"}, {"b.csv": "text\n"}])
def test_a_source_that_has_become_empty_is_an_error_and_nothing_is_lost(tt, left):
    write_files(".", {"share/a.xml": "<p>red</p>", "local/c.txt": "fox"})
    Path("termtool.yaml").write_text("index: {sources: [share, local]}")
    tt("run")
    built, kept = INDEX.read_bytes(), set(entries())
    os.remove("share/a.xml")
    write_files("share", left)
    assert "no documents in share" in tt("run", code=1).err
    assert INDEX.read_bytes() == built and kept and kept <= set(entries())
