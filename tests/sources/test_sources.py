import gzip
import os
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from conftest import needs_posix, write_files
from indexed import field, lines, texts
from made_files import zipped

from termtool.base.errors import DataError
from termtool.sources import files
from termtool.sources.finding import Finder
from termtool.sources.options import SourceOptions
from termtool.sources.skips import VANISHED, Skips

RECORDS = '{"id": "a", "text": "red fox"}\n{"id": "b", "text": "blue jay"}\n'


def test_every_kind_of_file_in_one_folder(tt):
    result = tt.index(
        {
            "A.TXT": "one",
            "b.Md": "# two",
            "c.HTM": "<p>three",
            "d.tei": "<l>four</l>",
            "e.txt.GZ": gzip.compress(b"five"),
            "f.csv": "text\nsix\n",
            "g.tsv.gz": gzip.compress(b"id\ttext\ng\tseven\n"),
            "h.jsonl": '{"id": 1.10, "text": ["eight", "nine"]}',
            "sub/i.zip": zipped({"in/j.txt": "ten", "k.xml.gz": gzip.compress(b"<l>eleven</l>")}),
        }
    )
    assert texts() == {
        "A.TXT": "one",
        "b.Md": "two",
        "c.HTM": "three",
        "d.tei": "four",
        "e.txt.GZ": "five",
        "f.csv#1": "six",
        "g": "seven",
        "1.10": "eight nine",
        "sub/i.zip/in/j.txt": "ten",
        "sub/i.zip/k.xml.gz": "eleven",
    }
    assert field("folder") == ["texts"] * 8 + ["in", "i"]
    assert "warning" not in result.err


def test_html_is_its_text_on_its_own_lines(tt):
    page = """<!DOCTYPE html><title>Tale</title><style>p {color: red}</style>
<script>if (a < b) hide("<p>this</p>")</script><!-- nor
this --><p class="x"
 id="y"><b>F</b>ool &amp; caf&eacute;<br>won&#8217;t</p><td>a</td><td>b&nbsp;c</td>"""
    tt.index({"a.html": page})
    assert lines() == "tale:1 fool:4 café:4 won't:4 a:4 b:4 c:4"


def test_tei_loses_its_header_and_joins_broken_words(tt):
    play = """<?xml version="1.0"?><TEI><teiHeader><title>Hidden</title>
</teiHeader><text><s>one</s><s>two</s> <hi>K</hi>ing mer-
<lb break="no"/>chant
of <![CDATA[Ve<nice]]> sing<lb break="no"/>
ing on</text></TEI>"""
    tt.index({"a.xml": play})
    assert lines() == "one:2 two:2 king:2 merchant:2 of:4 ve:4 nice:4 singing:4 on:5"


def test_markup_splits_at_its_paragraph_tags(tt):
    tt.index({"a.html": "<p>red fox</p><p>blue<br>jay</p>"}, "--split", "paragraph")
    assert texts() == {"a.html#1": "red fox", "a.html#2": "blue jay"}


@pytest.mark.parametrize(
    ("name", "data", "remedy"),
    [
        ("b.pdf", b"%PDF-1.4", "damaged"),
        ("b.txt", b"%PDF-1.4 words", "rename it to .pdf"),
        ("b.docx", b"PK", "damaged"),
        ("b.rtf", b"{\\rtf1}", "save it as .docx"),
        ("b.parquet", b"PAR1\0PAR1", "not Parquet"),
        ("b.txt", b"PAR1\x15PAR1", "rename it to .parquet"),
        ("b.7z", b"", "unpack it first"),
        ("b.rst", b"words", "--glob"),
        ("b.txt", b"\x7fELF\0\0", "binary"),
        ("b.csv", b"PK\3\4\0\0", "binary"),
        ("b.csv", b"", "no rows"),
        ("b.jsonl", b"\n", "no rows"),
        ("b.csv", b"id,year\nz,1600", "--text-field"),
        ("b.txt.gz", b"not gzip", "unreadable"),
        ("b.txt.gz", gzip.compress(b"cut short", mtime=0)[:-6], "unreadable"),
        ("b.zip", b"not zip", "unreadable"),
    ],
)
def test_a_skip_is_named_and_counted_or_with_strict_an_error(tt, name, data, remedy):
    is_missed = name[2:] not in ("rtf", "7z", "rst") and remedy not in ("no rows", "--text-field")
    err = tt.index({"a.txt": "fool", name: data}, code=3 if is_missed else 0).err
    assert tt("index", "texts", "--skip-unreadable").err in err
    assert f"skipped 1 file ({name})" in err and remedy in err and "1 skipped" in err
    assert texts() == {"a.txt": "fool"}
    err = tt("index", "texts", "--strict", code=1).err
    assert name in err and remedy in err


@needs_posix("links and named pipes")
def test_broken_links_loops_and_pipes_are_skipped(tt):
    write_files(".", {"texts/a.txt": "fool", "elsewhere/b.txt": "king"})
    for name, target in {"gone.txt": "x", "self.txt": "self.txt", "up": "..", "here": "."}.items():
        os.symlink(target, f"texts/{name}")
    os.symlink("../elsewhere", "texts/linked")
    os.mkfifo("texts/pipe.txt")
    err = tt("index", "texts", code=3).err
    assert texts() == {"a.txt": "fool", "linked/b.txt": "king"}
    assert "(gone.txt): broken link" in err and "(here, self.txt, up): link loop" in err
    assert "(pipe.txt): not a regular file" in err and "5 skipped" in err


def test_a_file_without_permission_is_skipped(tt, monkeypatch):
    def guarded(path, *arguments, **options):  # root may read any file, whatever its mode
        if str(path).endswith("1.txt"):
            raise PermissionError(13, "Permission denied")
        return open(path, *arguments, **options)

    monkeypatch.setattr(files, "open", guarded, raising=False)
    assert "(1.txt): unreadable (Permission denied)" in tt.index(["fool", "king"], code=3).err
    assert texts() == {"0.txt": "fool"}


def test_hidden_files_and_our_own_output_are_passed_over(tt):
    hidden = zipped({"__MACOSX/a.txt": "x", ".b.txt": "x"})
    write_files(".", {"a.txt": "fool", ".b.txt": "x", ".git/c.txt": "x", "d.zip": hidden})
    tt("index", ".")
    tt("erase", "E(fool,1)", "-o", "passages.tsv")
    tt("terms", "-o", "termtool-out/terms.csv")
    Path("termtool.yaml").write_text("dir: termtool-out")
    assert "warning" not in tt("index", ".", "--strict").err
    assert texts() == {"a.txt": "fool"}


def test_a_report_is_not_indexed(tt):
    tt.index(["red fox", "blue jay"])
    tt("report", "-o", "texts/report.html")
    tt("index", "texts", "--strict")
    assert list(texts()) == ["0.txt", "1.txt"]


def test_glob_selects_files_of_any_type(tt):
    tree = {"a.RST": "one", "sub/b.rst": "two", "c.txt": "x", "d.zip": zipped({"e.rst": "three"})}
    assert "warning" not in tt.index(tree, "--glob", "*.rst").err
    assert list(texts()) == ["a.RST", "d.zip/e.rst", "sub/b.rst"]
    assert "--glob" in tt("index", "texts", "--glob", "*.none", code=1).err


def test_a_clash_of_ids_suggests_root(tt):
    write_files("c", {"x/a.txt": "one", "y/a.txt": "two"})
    assert "--root" in tt("index", "c/x", "c/y", code=1).err
    tt("index", "c/x", "c/y", "--root", "c")
    assert texts() == {"x/a.txt": "one", "y/a.txt": "two"}
    assert "not under --root" in tt("index", "c/x", "--root", "c/y", code=2).err


def test_overlapping_sources_are_read_once(tt):
    write_files("c", {"x/a.txt": "one", "b.txt": "two"})
    tt("index", "c", "c/x", "c/b.txt")
    assert texts() == {"b.txt": "two", "x/a.txt": "one"}


def test_a_named_archive_is_a_folder(tt):
    # The name's bytes are UTF-8, but the archive does not say so.
    data = zipped({"tales\\cafXX.txt": "one", "../b.jsonl": RECORDS})
    Path("a.zip").write_bytes(data.replace(b"XX", "é".encode()))
    tt("index", "a.zip")
    assert list(texts()) == ["a", "b", "tales/café.txt"]
    assert sorted(os.listdir()) == ["a.zip", "termtool-out"]


@pytest.mark.parametrize(
    ("stdin", "expected"),
    [
        ("red fox,\nblue jay", {"stdin": "red fox blue jay"}),
        (RECORDS, {"a": "red fox", "b": "blue jay"}),
        (RECORDS.encode("utf-16"), {"a": "red fox", "b": "blue jay"}),
        ('{"id": "a",\n "text": "red fox"}', {"a": "red fox"}),
        ('[\n {"id": "a", "text": "red fox"}]', {"a": "red fox"}),
        ("id,text\na,red fox\n", {"a": "red fox"}),
    ],
)
def test_stdin(tt, stdin, expected):
    tt("index", "-", stdin=stdin)
    assert texts() == expected


@pytest.mark.parametrize(
    ("end", "encoding"),
    [("\n", "utf-8"), ("\0", "utf-8"), (" \r\n", "utf-8-sig"), ("\r\n", "utf-16")],
)
def test_files_from(tt, end, encoding):
    write_files("c", {"a b.txt": "one", "x/é": "two", ".git/HEAD": "x", "unlisted.txt": "x"})
    listed = ["./c", "./c/x/é", "./c/.git/HEAD", "c/gone.txt", os.path.abspath("c/a b.txt"), ""]
    err = tt("index", "--files-from", "-", stdin=end.join(listed).encode(encoding), code=3).err
    assert texts() == {"c/a b.txt": "one", "c/x/é": "two"}
    assert "(c/gone.txt): no such file" in err


def test_records_keep_their_fields_and_their_line(tt):
    table = 'Key;Body;Genre\nk1;"red\r\nfox";tale\n\nk2;jay;\n'
    tt.index({"a.csv": table}, "--text-field", "body", "--id-field", "KEY")
    assert texts() == {"k1": "red fox", "k2": "jay"}
    assert lines() == "red:2 fox:2 jay:5"
    assert field("genre") == ["tale", None]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (
            RECORDS + '\n{"id": "a", "text": ""}',
            [],
            "line 4: the id a is repeated from a.jsonl, line 1",
        ),
        (RECORDS + '{"id": "c", "text": "cut', [], "line 3: not a JSON object"),
        (RECORDS + "[" * 100_000, [], "line 3: not a JSON object"),
        (RECORDS + '{"id": "c"}', [], "line 3: there is no field text"),
        (RECORDS, ["--text-field", "body"], "--text-field with one of: id, text"),
        (RECORDS, ["--id-field", "key"], "--id-field with one of: id, text"),
    ],
    ids=range(6),
)
def test_a_bad_record_names_its_line(tt, data, options, message):
    Path("a.jsonl").write_text(data)
    assert message in tt("index", "a.jsonl", *options, code=1).err


def test_records_can_be_numbered_instead(tt):
    tt.index({"x.jsonl": RECORDS, "y.jsonl": RECORDS}, "--id-field", "")
    assert list(texts()) == ["x.jsonl#1", "x.jsonl#2", "y.jsonl#1", "y.jsonl#2"]
    assert field("id") == ["a", "b", "a", "b"]


@needs_posix("an ASCII locale")
def test_names_in_any_script_under_an_ascii_locale(tt):
    write_files(
        "тексты", {"किताब.txt": "पानी", "cafe\u0301.txt": "x", os.fsdecode(b"\xe9.txt"): "y"}
    )
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    tt.spawn("index", "тексты", env=ascii_only)
    assert list(texts()) == ["cafe\u0301.txt", "किताब.txt", "\\xe9.txt"]
    filters = "--where", "doc=किताब.txt", "--where", "folder=тексты"
    assert tt.spawn("terms", "--no-header", *filters, env=ascii_only).out == "पानी\t1\t1\n"
    tt("tfidf")
    assert tt.rows("terms", "--doc", "caf\xe9")[0]["term"] == "x"


def test_a_zip_name_in_the_unicode_path_field(tt):
    def member(plain, crc):
        info = zipfile.ZipInfo(plain)
        value = struct.pack("<BL", 1, crc) + "мир.txt".encode()
        info.extra = struct.pack("<HH", 0x7075, len(value)) + value
        return info

    right, stale = member("XXX.txt", zlib.crc32("мир.txt".encode("cp866"))), member("b.txt", 0)
    data = zipped({right: "one", stale: "two"}).replace(b"XXX", "мир".encode("cp866"))
    tt.index({"a.zip": data})
    assert texts() == {"a.zip/b.txt": "two", "a.zip/мир.txt": "one"}


def test_a_damaged_lzma_member_is_skipped(tt):
    data = bytearray(zipped({"b.txt": "red fox " * 99}, zipfile.ZIP_LZMA))
    data[44:52] = b"\xff" * 8
    assert (
        "(a.zip/b.txt): unreadable" in tt.index({"a.txt": "fool", "a.zip": bytes(data)}, code=3).err
    )


def test_a_source_deleted_during_the_run_is_skipped(tt, monkeypatch):
    def find_then_delete(*arguments, find=Finder.find):
        found = find(*arguments)
        os.remove("texts/1.txt")
        return found

    monkeypatch.setattr(Finder, "find", find_then_delete)
    assert "(1.txt): it was deleted" in tt.index(["fool", "king"], code=3).err
    assert texts() == {"0.txt": "fool"}


def test_a_worker_that_cannot_see_a_source_stops_the_run():
    write_files(".", ["fool"])
    workers = Skips(SourceOptions())
    workers.skip("0.txt", VANISHED, "0.txt")
    with pytest.raises(DataError, match=r"cannot see 0\.txt"):
        Skips(SourceOptions()).add(workers)


def test_wildcards_and_backslashes_as_windows_passes_them(tt):
    write_files("c", {"war/a.txt": "one", "war/b.md": "x", "peace/c.txt": "x"})
    tt("index", os.path.join("c", "war", "*.txt"))
    assert texts() == {"a.txt": "one"}
    tt("index", "c", "--glob", "war\\*.txt")
    assert texts() == {"war/a.txt": "one"}
    assert "does not exist" in tt("index", "c/*.none", code=1).err


def test_an_empty_copy_does_not_displace_its_original(tt):
    tt.index({"a.srt": "1\n00:00:01,000 --> 00:00:02,000\nbees\n", "a.txt": ""})
    assert [row["term"] for row in tt.rows("terms")] == ["bees"]


def test_the_missing_value_of_r_is_no_word(tt):
    tt.index({"a.csv": '"id","text"\n1,"NA is a code"\n2,NA\n'})
    assert tt.rows("freq", "na")[0]["hits"] == 1


def test_run_goes_on_past_an_unreadable_file_and_keeps_ending_with_3(tt):
    write_files("texts", {"a.txt": "red fox", "b.txt": "blue jay", "c.docx": "PK"})
    Path("termtool.yaml").write_text("index: {sources: texts}\ntfidf:")
    for _ in range(2):
        assert "c.docx" in tt("run", code=3).err and Path("termtool-out/tfidf.npz").exists()


def test_all_that_the_shell_names_may_be_given(tt):
    hits = "doc,start,end,text\na.txt,0,1,coded\n"
    tree = {"a.txt": "fool", "b.png": b"\x89PNG\0\0", "c.doc": "x", "termtool-out/x.npz": ""}
    write_files(".", {**tree, "codes/.termtool-codes": "", "codes/fool.csv": hits})
    assert "2 skipped" in tt("index", *sorted(os.listdir())).err
    assert texts() == {"a.txt": "fool"}


@pytest.mark.parametrize("table", ["doc,text\na.txt,coded\n", "doc,start,end,code\na.txt,0,1,x\n"])
def test_coded_hits_are_neither_sources_nor_metadata(tt, table):
    err = tt.index({"a.txt": "fool", "codes/.termtool-codes": "", "codes/fool.csv": table}).err
    assert texts() == {"a.txt": "fool"} and "fool.csv" not in err
