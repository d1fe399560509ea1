"""What a reader does with the page, in one real browser."""

import json
import math
import os
import shutil
from itertools import combinations, pairwise

import pytest
from report.browser import chromium

from termtool.cli.main import execute

pytestmark = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("chromium"), reason="needs POSIX, and chromium on PATH"
)

HOSTILE = "\"'></script><img src=x onerror=alert(1)><!-- $x^{$ & 猫"
LETTERS = [
    ("b10", "Émile Zola", -5, "rain fell on the mill " * 300),
    ("b9", "Ann Lee", 1900, "rain fell on the barn " * 20),
    ("c", "Ann Lee", None, "snow lay on the hill " * 4),
    (HOSTILE, HOSTILE, -40, f"snow {HOSTILE} lay on the town"),
]
IDS, SEARCH = ".documents .id", "#finder input"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("letters"), ("id", HOSTILE, "year", "text")
    records = (json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in LETTERS)
    (folder / "r.jsonl").write_text("".join(records))
    topics = ["--word", "snow", "--eraser", "E(img,3)", "--by", HOSTILE, "--title", HOSTILE]
    for command in ["index", folder / "r.jsonl", "--id-field", "id"], ["report", *topics]:
        assert execute([*map(str, command), "-q", "-d", str(folder)]) == 0
    return folder / "report.html"


def test_searching_finds_a_document_by_its_name_fields_or_words(tab, letters):
    tab.open(letters)
    for typed, found in [
        ("b9", ["b9"]),  # and not b10, whose nearest it is
        ("emile", ["b10"]),
        ("LEE hill", ["c"]),
        ("</script>", [HOSTILE]),
        (".*", []),
        (" ", ["b10", "b9", "c", HOSTILE]),
    ]:
        tab.type(SEARCH, typed)
        assert tab.texts(IDS) == found
        assert tab.texts("#finder output") == [f"{len(found)} of 4"]


def test_a_heading_sorts_up_and_then_down_with_empty_cells_last(tab, letters):
    tab.open(letters)

    def sorted_by(heading):
        tab.click(f".documents th:nth-child({tab.texts('.documents th').index(heading) + 1})")
        return tab.texts(IDS)

    assert sorted_by("year") == [HOSTILE, "b10", "b9", "c"]
    assert sorted_by("year") == ["b9", "b10", HOSTILE, "c"]
    assert sorted_by("tokens") == [HOSTILE, "c", "b9", "b10"]  # 1,500 is more than 100
    assert sorted_by("document") == [HOSTILE, "b9", "b10", "c"]
    tab.type(SEARCH, "rain")
    assert sorted_by("document") == ["b10", "b9"]


def test_every_document_shows_on_paper_and_with_scripts_off(tab, letters):
    tab.open(letters)
    tab.type(SEARCH, "emile")
    tab.send("Emulation.setEmulatedMedia", media="print")
    printed, boxes = tab.texts(IDS), tab.boxes(SEARCH)
    tab.send("Emulation.setEmulatedMedia", media="")
    assert len(printed) == 4 and not boxes
    tab.open(letters, scripts=False)
    assert tab.texts(IDS) == printed and not tab.boxes(SEARCH)


def test_text_stays_text_and_nothing_is_fetched(tab, letters):
    tab.open(letters)
    assert tab.value("document.title") == HOSTILE and tab.texts("h1") == [HOSTILE]
    assert tab.value("document.querySelectorAll('script, img, link, iframe').length") == 1
    assert HOSTILE in tab.each(".heat th", "e.title")
    assert any(text.startswith(HOSTILE[:30]) for text in tab.texts(".trend text"))
    assert any("<img" in text for text in tab.texts(".lines tr"))
    fetched = [each["request"]["url"] for each in tab.seen("Network.requestWillBeSent")]
    assert fetched == [letters.as_uri()]
    assert not tab.seen("Log.entryAdded") and not tab.seen("Runtime.exceptionThrown")


def test_on_a_phone_the_page_fits_and_the_map_is_legible_and_true(tt, tab, tales):
    tt("report", "-d", tales, "--word", "fool", "--by", "folder", "-o", "page.html")
    tab.open("page.html", width=400)
    assert tab.value("document.documentElement.scrollWidth") <= 400
    size = "parseFloat(getComputedStyle(e).fontSize) * e.ownerSVGElement.getScreenCTM().a"
    assert min(tab.each("svg text", size)) >= 11
    boxes = tab.boxes(".map text")
    assert len(boxes) == 21 and all(0 <= box["left"] < box["right"] <= 400 for box in boxes)
    centre, *words = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)
    assert all(a < b for a, b in pairwise(math.dist(centre, word) for word in words))
    for a, b in combinations(boxes, 2):
        gaps = a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"]
        assert max(*gaps, b["top"] - a["bottom"]) > -1
