"""Each format in full dress, with the namespaces and parts that its standard asks for."""

from pathlib import Path

import pytest
from indexed import texts
from made_files import docx, paragraph, read, run, words, zipped

XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
XHTML = f"""{XML}<!DOCTYPE html><html xmlns="http://www.w3.org/1999/xhtml" xml:lang="en">
<head><title></title><meta charset="utf-8"/></head><body><p>Red&#160;fox</p></body></html>"""
TEI = f"""{XML}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>A tale</title></titleStmt><publicationStmt><p>None</p></publicationStmt><sourceDesc>
<p>Made up</p></sourceDesc></fileDesc></teiHeader><text><body><p>Red fox</p></body></text></TEI>"""
ALTO = f"""{XML}<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>
<MeasurementUnit>pixel</MeasurementUnit></Description><Layout><Page ID="p" PHYSICAL_IMG_NR="1">
<PrintSpace><TextBlock ID="b"><TextLine><String CONTENT="Red" WC="0.9"/><SP/><String CONTENT="fox"/>
</TextLine></TextBlock></PrintSpace></Page></Layout></alto>"""
VTT = """WEBVTT - A tale\nKind: captions\n\nREGION\nid:low\nlines:2\n\nNOTE\nchecked\n\nopening
00:01.000 --> 00:02.500 region:low align:left\n<v.first Ann><lang en>Red</lang> <00:02.000>fox\n"""

OOXML = "http://schemas.openxmlformats.org"
DOCX = {
    "[Content_Types].xml": f'{XML}<Types xmlns="{OOXML}/package/2006/content-types"/>',
    "_rels/.rels": f"""{XML}<Relationships xmlns="{OOXML}/package/2006/relationships">
    <Relationship Id="rId1" Type="{OOXML}/officeDocument/2006/relationships/officeDocument"
    Target="word/document.xml"/></Relationships>""",
    "word/document.xml": f"""{XML}<w:document xmlns:w="{OOXML}/wordprocessingml/2006/main"><w:body>
    <w:p><w:pPr><w:pStyle w:val="Normal"/></w:pPr><w:r><w:t xml:space="preserve">Red </w:t></w:r>
    <w:r><w:rPr><w:b/></w:rPr><w:t>fox</w:t></w:r></w:p><w:sectPr/></w:body></w:document>""",
}
EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": f"""{XML}<container version="1.0"
    xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile
    full-path="EPUB/a.opf" media-type="application/oebps-package+xml"/></rootfiles></container>""",
    "EPUB/a.opf": f"""{XML}<package xmlns="http://www.idpf.org/2007/opf" version="3.0">
    <metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>A tale</dc:title></metadata>
    <manifest><item id="c" href="c.xhtml" media-type="application/xhtml+xml"/></manifest>
    <spine><itemref idref="c"/></spine></package>""",
    "EPUB/c.xhtml": XHTML,
}


def open_document(kind, body):
    oasis, media = "urn:oasis:names:tc:opendocument:xmlns", "application/vnd.oasis.opendocument"
    spaces = " ".join(f'xmlns:{name}="{oasis}:{name}:1.0"' for name in ("office", "text", "table"))
    return {
        "mimetype": f"{media}.{kind}",
        "META-INF/manifest.xml": f"""{XML}<manifest:manifest xmlns:manifest="{oasis}:manifest:1.0">
        <manifest:file-entry manifest:full-path="/" manifest:media-type="{media}.{kind}"/>
        </manifest:manifest>""",
        "content.xml": f'{XML}<office:document-content {spaces} office:version="1.3"><office:body>'
        f"<office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
    }


ROW = (
    '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p>'
    '</table:table-cell><table:table-cell table:number-columns-repeated="1023"/></table:table-row>'
)
SHEET = f'<table:table table:name="a">{ROW.format("text")}{ROW.format("Red fox")}</table:table>'
FILES = {
    "a.html": "<!DOCTYPE html><html lang=en><meta charset=utf-8><title></title><p>Red fox",
    "a.xhtml": XHTML,
    "a.tei": TEI,
    "a.alto": ALTO,
    "a.srt": "1\r\n00:00:01,000 --> 00:00:02,500\r\n<b>Red</b>\r\nfox\r\n\r\n",
    "a.vtt": VTT,
    "a.docx": zipped(DOCX),
    "a.epub": zipped(EPUB),
    "a.odt": zipped(open_document("text", "<text:p>Red<text:s/>fox</text:p>")),
    "a.ods": zipped(open_document("spreadsheet", SHEET)),
    "a.xls": Path(__file__).with_name("fox.xls").read_bytes(),  # written by the package xlwt
}


@pytest.mark.parametrize("name", FILES)
def test_a_standard_file_gives_its_text_and_no_warning(tt, name):
    if name.endswith((".ods", ".xls")):
        pytest.importorskip("python_calamine", reason="wine 8 cannot load it", exc_type=ImportError)
    assert "warning" not in tt.index({name: FILES[name]}).err
    assert list(texts().values()) == ["red fox"]


def test_the_misc_column_of_conllu_is_read_by_its_whole_keys():
    miscs = {"red": "CorrectSpaceAfter=No", "fox": "SpaceAfter=No", ",": "_", "jay": "NewPar=Yes"}
    rows = (f"{n}\t{word}" + "\t_" * 7 + f"\t{miscs[word]}\n" for n, word in enumerate(miscs, 1))
    (document,), _ = read("a.conllu", "".join(rows))
    assert document.text == "red fox,\n\njay"


def test_an_undefined_lemma_of_a_vertical_file_is_none():
    (document,), _ = read("a.vrt", "dogs\tdog\nzorbs\t__undef__\n", columns="word,lemma")
    assert document.annotation.layers["lemma"].strings() == ["dog", ""]


def page_line(text, index):
    return f'<TextLine index="{index}"><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>'


SMALL_FILES = {
    "page.xml": f"""<PcGts><TextRegion custom="structure {{type:RunningTitleZone;}}">
        {page_line("head", 0)}</TextRegion>
        <TextRegion>{page_line("fox", 1)}{page_line("red", 0)}</TextRegion></PcGts>""",
    "a.nxml": """<article><front><article-meta><title-group><article-title>red</article-title>
        <alt-title alt-title-type="running-head">head</alt-title></title-group></article-meta>
        <notes>funding</notes></front><body><p>fox</p></body></article>""",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>red<rt.small>aka</rt></ruby> fox\n",
    "a.docx": docx(f"<w:p><m:f><m:num>{run('red')}</m:num><m:den>{run('fox')}</m:den></m:f></w:p>"),
}


@pytest.mark.parametrize("name", SMALL_FILES)
def test_only_the_text_is_read_and_in_its_order(name):
    assert words(name, SMALL_FILES[name]) == "red fox"


def test_a_deleted_paragraph_mark_ends_no_paragraph():
    body = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('red ')}</w:p>{paragraph('fox')}"
    for reading, text in ("edited", "red fox"), ("original", "red\n\nfox"):
        (document,), _ = read("a.docx", docx(body), reading=reading)
        assert document.text == text
