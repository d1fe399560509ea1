"""Words that markup cuts at a line end."""

import indexed
import pytest


@pytest.mark.parametrize(
    "cut",
    [
        'Wil<pc>-</pc><lb break="no"/>liam',
        'Wil<seg type="hyphen">-</seg><lb break="no"/>liam',
        '<persName>Wil-</persName><lb break="no"/><persName>liam</persName>',
        "Wil-<lb/>liam",
        "Wil-<lb/>\nliam",
    ],
)
def test_the_halves_join(tt, cut):
    tt.index({"a.xml": f"<TEI><p>Ask {cut} now</p></TEI>"}, "--clean", "hyphens")
    assert indexed.lines() == f"ask:1 william:1 now:{1 + cut.count(chr(10))}"


def test_a_gap_outside_tei_may_hold_text(tt):
    tt.index({"a.xml": "<r><gap>pay gap</gap><gap><desc>1 word</desc></gap></r>"})
    assert indexed.texts() == {"a.xml": "pay gap"}
