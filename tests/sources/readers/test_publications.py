import gzip
import sys
import zlib

import pytest
from indexed import lines, texts
from made_files import docx, epub, odt, paragraph, pdf, read, run, words, zipped

from termtool.base.errors import DataError
from termtool.sources.skips import OVERSIZED

SRT = """1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>Who's</i> there?\r\n1984\r\n\r\n2\r
00:00:03,000 --> 00:00:04,000 X1:10\r\n<font color="red">Me</font>\r\n3\r
00:00:05,000 --> 00:00:06,000\r\nMe\r\n"""
VTT = """WEBVTT Title\n\nSTYLE\n::cue { color: red }\n\nname\n00:01.000 --> 00:02.000 align:start
<v Ann>Tea &amp; cake\n\nNOTE no text\n\nother name\n00:03.000 --> 00:04.000\n<c.loud>Yes</c>"""
PASSWORD = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


def test_a_pdf_cites_its_pages_and_joins_cut_words(tt):
    tt.index({"a.pdf": pdf("The coun-\ncil met", "", "well-known and well-\nknown")})
    assert lines() == "the:1 council:1 met:1 well:3 known:3 and:3 well:3 known:3"


def test_a_pdf_loses_its_running_heads_and_page_numbers():
    pages = [
        f"A Tale\n{word} one\n{word} two\n{word} end\n- {n} -" for n, word in enumerate("abcd")
    ]
    assert words("a.pdf", pdf(*pages)) == " ".join(f"{w} one {w} two {w} end" for w in "abcd")


def test_a_pdf_that_is_mostly_pictures_is_read_with_a_warning(tt):
    assert "a.pdf: most pages have no text" in tt.index({"a.pdf": pdf("cover", "", "")}).err


def test_a_pdf_whose_fonts_name_no_letters_is_skipped(tt):
    assert "(a.pdf): its fonts" in tt.index({"a.pdf": pdf("a \3\4\5\6 b")}, code=1).err


def test_a_pdf_on_stdin(tt):
    tt("index", "-", stdin=pdf("red fox"))
    assert texts() == {"stdin": "red fox"}


def test_a_docx_gives_its_words_by_paragraph(tt):
    body = f"""<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run("Win")}<w:proofErr/>{run("ter")}
    <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r><w:r><w:tab/></w:r>
    <w:del><w:r><w:delText>went</w:delText></w:r></w:del><w:ins>{run("came")}</w:ins>
    <w:r><w:instrText>PAGEREF x</w:instrText></w:r></w:p><w:p/>
    <w:tbl><w:tc>{paragraph("cell")}</w:tc></w:tbl>
    <mc:Choice>{paragraph("box")}</mc:Choice><mc:Fallback>{paragraph("box")}</mc:Fallback>"""
    notes = f'<w:footnote w:type="separator"/><w:footnote>{paragraph("Aside")}</w:footnote>'
    tt.index({"a.docx": docx(body, notes), "~$a.docx": "x"})
    assert lines() == "winter:1 came:1 cell:2 box:3 aside:4"
    tt("index", "texts", "--drop", "note", "--reading", "original", "--strict")
    assert texts() == {"a.docx": "winter went cell box"}


def test_an_odt_has_its_notes_last_and_no_comments(tt):
    body = """<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>
    <text:h>Tale</text:h><text:p><text:span>W</text:span>inter<text:note><text:note-citation>1
    </text:note-citation><text:p>Aside</text:p></text:note><text:s/>ca<office:annotation>
    <text:p>comment</text:p></office:annotation>me</text:p>"""
    tt.index({"a.odt": odt(body)})
    assert lines() == "tale:1 winter:2 came:2 aside:3"


def test_an_epub_is_its_spine(tt):
    second = '<p>t<span epub:type="pagebreak">7</span>wo<br>three<aside epub:type="footnote">x'
    tt.index({"a.epub": epub("<p>one&nbsp;</p>", second)}, "--drop", "note")
    assert lines() == "one:1 two:2 three:2"


def test_subtitles_are_their_words_on_their_lines(tt):
    tt.index({"a.srt": SRT, "b.vtt": VTT})
    assert lines() == "who's:3 there:3 1984:4 me:8 me:11 tea:8 cake:8 yes:14"


def test_subtitles_with_stray_spaces_or_doubled_line_ends():
    assert words("a.srt", SRT.replace("\r", "\r\r")) == "Who's there 1984 Me Me"
    assert words("a.vtt", VTT.replace("\n", " \n")) == "Tea cake Yes"


def test_rolling_captions_give_each_line_once():
    cues = [" \none<00:00:01.500><c> two</c>", "one two\n ", "one two\nthree"]
    vtt = "WEBVTT\n\n" + "\n\n".join(f"00:01.000 --> 00:02.000\n{cue}" for cue in cues)
    assert words("a.vtt", vtt) == "one two three"


def test_they_are_read_inside_archives(tt):
    files = {"a.pdf": pdf("one"), "b.docx": docx(paragraph("two")), "c.epub": epub("three")}
    tt.index({"x.zip": zipped(files), "y.odt.gz": gzip.compress(odt("<text:p>four</text:p>"))})
    assert list(texts().values()) == ["one", "two", "three", "four"]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("b.pdf", pdf("", ""), "OCR"),
        ("b.pdf", pdf("x", trailer=PASSWORD), "encrypted"),
        ("b.pdf", b"", "damaged"),
        ("b.docx", b"\xd0\xcf\x11\xe0", "encrypted"),
        ("b.docx", docx("<w:p>"), "damaged"),
        ("b.docx", docx(""), "no text"),
        ("b.odt", odt("x", "<manifest:encryption-data/>"), "encrypted"),
        ("b.epub", epub("x", encrypted="OPS/text/p%200.html"), "DRM"),
        ("b.epub", zipped({"a": "x"}), "damaged"),
        ("b.srt", "words", "no timings"),
    ],
    ids=range(10),
)
def test_a_file_that_gives_no_text_is_named_and_skipped(name, data, reason):
    documents, skips = read(name, data)
    ((skipped, said),) = skips.pairs()
    assert not documents and skipped == name and reason in said


def test_without_the_extra_a_pdf_is_skipped(tt, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "[documents]" in tt.index({"a.txt": "fool", "b.pdf": pdf("king")}, code=3).err
    assert texts() == {"a.txt": "fool"}


def test_the_limits_cover_the_parts_of_a_document():
    spaces = " " * (33 << 20)
    stream = b"\n9 0 obj<<%s/Filter/FlateDecode>>stream\n%s\nendstream endobj"
    packed = zlib.compress(spaces.encode())
    for name, data in {"a.docx": docx(spaces), "a.pdf": pdf("x") + stream % (b"", packed)}.items():
        assert read(name, data)[1].pairs() == [(name, OVERSIZED)]
    assert words("a.pdf", pdf("x") + stream % (b"/Subtype /Image", packed)) == "x"
    with pytest.raises(DataError, match="nest past"):
        read("a.odt", odt("<a>" * 2_000 + "</a>" * 2_000))


def test_a_document_that_was_converted_is_read_once(tt):
    files = {"a.pdf": pdf("One"), "a.txt": "one", "b.PDF": pdf(""), "b.PDF.txt": "two"}
    err = tt.index({**files, "sub/a.pdf": pdf("three"), "z.zip": zipped(files)}).err
    assert "(a.pdf, b.PDF, z.zip/a.pdf, z.zip/b.PDF): converted already" in err
    assert list(texts().values()) == ["one", "two", "three", "one", "two"]
    tt("index", "texts/a.pdf")
    assert texts() == {"a.pdf": "one"}


def test_a_file_of_the_same_name_is_a_copy_only_if_its_text_is_much_the_same(tt):
    text = "The council met on Monday and agreed to mend the old bridge before the winter"
    assert "warning" not in tt.index({"a.pdf": pdf(text), "a.txt": "Notes on the council"}).err
    assert list(texts()) == ["a.pdf", "a.txt"]
    assert "converted" in tt.index({"a.txt": f"Page 1\n{text.replace('Monday', 'Mondav')}"}).err
    assert list(texts()) == ["a.txt"]
