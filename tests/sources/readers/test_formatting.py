"""What the formatting of DOCX, ODT and PDF says about their words."""

import io
import zipfile

import pytest
from indexed import texts
from made_files import docx, drawn_pdf, odt, paragraph, pdf, read, run, words, zipped


def with_parts(package, **parts):
    archive = zipfile.ZipFile(io.BytesIO(package))
    return zipped({name: archive.read(name) for name in archive.namelist()} | parts)


def linked(body, kind, name, data):
    link = f'<Relationships><Relationship Id="r1" Type="x/{kind}" Target="{name}"/></Relationships>'
    return with_parts(docx(body), **{"word/_rels/main.xml.rels": link, f"word/{name}": data})


def formatted(properties, text):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_hidden_and_raised_runs_of_a_docx(tt):
    styles = """<w:styles><w:style w:styleId="Key"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="Hint"><w:basedOn w:val="Key"/></w:style><w:style w:styleId="Mark">
    <w:basedOn w:val="Mark"/><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
    </w:styles>"""
    runs = [
        "<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + run("one"),
        formatted('<w:rStyle w:val="Mark"/>', "7"),
        formatted("<w:vanish/>", " x"),
        formatted('<w:rStyle w:val="Hint"/>', " x"),
        formatted('<w:rStyle w:val="Hint"/><w:vanish w:val="0"/>', " two"),
        formatted("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", " three"),
        f'</w:p><w:p><w:pPr><w:pStyle w:val="Key"/></w:pPr>{run("x")}',
    ]
    body = f"<w:p>{''.join(runs)}</w:p>{paragraph('four')}"
    tt.index({"a.docx": linked(body, "styles", "styles.xml", styles)})
    assert texts() == {"a.docx": "one two three four"}


MHT = """MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b
Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>th=C3=A9</p>\n--b--"""
EMBEDDING = f'{paragraph("one")}<w:altChunk r:id="r1"/>{paragraph("two")}'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("c.html", "<head><title>x</title></head>thé"),
        ("c.mht", MHT),
        ("c.txt", "thé"),
        ("c.docx", docx(paragraph("thé"))),
    ],
    ids=["html", "mht", "txt", "docx"],
)
def test_a_file_that_a_docx_embeds_is_read_in_its_place(name, data):
    assert words("a.docx", linked(EMBEDDING, "aFChunk", name, data)) == "one thé two"


def test_an_embedded_file_that_cannot_be_read_earns_a_warning(tt):
    file = linked(EMBEDDING, "aFChunk", "c.rtf", r"{\rtf1 x}")
    assert "a.docx: a document that it embeds" in tt.index({"a.docx": file}).err


def test_hidden_and_raised_text_of_an_odt(tt):
    style = (
        '<style:style style:name="{}" style:family="text" style:parent-style-name="{}">'
        "<style:text-properties {}/></style:style>"
    )
    body = f"""<office:automatic-styles>{style.format("T1", "Mark", "")}
    {style.format("T2", "", 'text:display="none"')}
    {style.format("T3", "", 'style:text-position="-33% 58%"')}</office:automatic-styles>
    <text:p>one<text:span text:style-name="T1">12</text:span>
    <text:span text:style-name="T2">x</text:span> CO<text:span text:style-name="T3">2</text:span>
    <text:title>two</text:title> <draw:frame><svg:title>x</svg:title></draw:frame></text:p>
    <text:section text:display="none"><text:p>x</text:p></text:section>
    <text:p>x<text:hidden-paragraph text:is-hidden="true"/></text:p>"""
    named = style.format("Mark", "", 'style:text-position="super 58%"')
    tt.index({"a.odt": with_parts(odt(body), **{"styles.xml": f"<s>{named}</s>"})})
    assert texts() == {"a.odt": "one co2 two"}


def raised(digits, rise=4):
    return f"/F 7 Tf {rise} Ts ({digits}) Tj /F 12 Tf 0 Ts "


@pytest.mark.parametrize("matrix", ["1 0 0 1", "2 0 0 2", "0 1 -1 0"])
def test_the_marks_of_notes_in_a_pdf_are_no_part_of_a_word(tt, matrix):
    drawn = (
        f"{matrix} 100 300 Tm {raised(3)} (A pact) Tj {raised('12,13')} ( of 1848) Tj {raised(4)}"
        f"( on B52 and CO) Tj {raised(2, rise=-2)}"
    )
    tt.index({"a.pdf": drawn_pdf(drawn)})
    assert texts() == {"a.pdf": "a pact of 1848 on b52 and co2"}


@pytest.mark.parametrize(
    ("drawn", "text"),
    [  # In the standard encoding, \310 is a diaeresis, \302 an acute and \313 a cedilla.
        (r"[(sch) -111 (\310) 444 (on)] TJ", "schön"),
        (r"[(na) 28 (\310) 305 (\365ve caf) -111 (\302) 444 (e au)] TJ", "naïve café au"),
        (r"[(garc) 416 (\313) -83 (on)] TJ", "garçon"),
        (r"[(vers) -444 (\302) 444 (et) -111 (\302) 444 (e)] TJ", "vers été"),
        (r"(don\302t x^y) Tj", "don t x y"),
    ],
)
def test_an_accent_that_is_drawn_over_a_letter_joins_it(drawn, text):
    assert words("a.pdf", drawn_pdf(drawn)) == text


def test_a_ligature_with_no_name_earns_a_warning():
    _, skips = read("a.pdf", pdf(r"a di\013erent kind of sentence"))
    assert [(each.name, each.detail) for each in skips.notices] == [("a.pdf", "1 place")]


@pytest.mark.parametrize("lam_alef", ["06440627", "FEFB"])
def test_the_arabic_ligature_keeps_its_order(lam_alef):
    glyphs = {"a": "0645", "b": lam_alef, "c": "0633"}  # from left to right
    assert words("a.pdf", drawn_pdf("(abc) Tj", glyphs)) == "سلام"


def test_a_ligature_of_other_arabic_letters_keeps_its_order():
    glyphs = {"a": "064406440647", "b": "0627"}
    assert words("a.pdf", drawn_pdf("(ab) Tj", glyphs)) == "الله"
