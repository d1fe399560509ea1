"""What a reader does with the page, in one real browser."""

import json
import math
import os
import shutil
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from browser import chromium

from termtool.cli.main import execute

pytestmark = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("chromium"), reason="needs POSIX, and chromium on PATH"
)

HOSTILE = "\"'></script><img src=x onerror=alert(1)><!-- $x^{$ & 猫"
LETTERS = [
    ("b10", "Émile Zola", -5, "rain fell on the mill " * 300),
    ("b9", "Ann o-hara-s Lee", 1900, "rain fell on the barn " * 20),
    ("c", "Ann O’Hara’s Lee", None, "snow lay on the hill " * 4),
    (HOSTILE, HOSTILE, -40, f"snow {HOSTILE} lay on the town"),
]
WIDTHS = 400, 820, 1024, 1280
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


def index_records(tt, records):
    Path("r.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    tt("index", "r.jsonl", "--id-field", "id")


def test_searching_finds_a_document_by_its_name_fields_or_words(tab, letters):
    tab.open(letters)
    for typed, found in [
        ("b9", ["b9"]),  # and not b10, whose nearest it is
        ("emile", ["b10"]),
        ("LEE hill", ["c"]),
        ("Lee, 1900", ["b9"]),
        ("Zola’s", ["b10"]),
        ("O'Hara's", ["b9", "c"]),
        ("</script>", [HOSTILE]),
        (".*", []),
        (" ", ["b10", "b9", "c", HOSTILE]),
    ]:
        tab.type(SEARCH, typed)
        assert tab.texts(IDS) == found
        assert tab.texts("#finder output") == [f"{len(found)} of 4"]


def test_chinese_is_found_and_whole_words_of_a_name_come_first(tt, tab):
    texts = {"Giant": "big", "Ant colony": "nest", "Ant": "six legs", "学校": "教育 很 重要"}
    index_records(tt, [{"id": name, "text": text} for name, text in texts.items()])
    tt("report", "-o", "page.html")
    tab.open("page.html")
    tab.type(SEARCH, "Ant")
    assert tab.texts(IDS) == ["Ant", "Ant colony", "Giant"]
    tab.type(SEARCH, "教育")
    assert tab.texts(IDS) == ["学校"]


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
    assert any(text.startswith(HOSTILE[:12]) for text in tab.texts(".trend text"))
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


# The characters of an element as they stand on the screen: by rows, and in each from the left.
ON_SCREEN = """{
  const walker = document.createTreeWalker(e, NodeFilter.SHOW_TEXT), range = new Range(), seen = [];
  while (node = walker.nextNode()) for (const {index, 0: letter} of node.data.matchAll(/\\S/gu)) {
    range.setStart(node, index); range.setEnd(node, index + letter.length);
    const box = range.getBoundingClientRect();
    seen.push([box.y + box.height / 2, box.x + box.width / 2, letter]);
  }
  seen.sort((a, b) => Math.abs(a[0] - b[0]) > 9 ? a[0] - b[0] : a[1] - b[1]);
  const rows = [];
  seen.forEach(([y, x, letter], n) => n && y - seen[n - 1][0] < 9 ? rows.push(rows.pop() + letter)
    : rows.push(letter));
  return rows;
}"""


def test_a_line_reads_in_order_in_every_script_and_at_every_width(tt, tab):
    wide = "MOMENTUM WORMWOOD MAMMOTH MEMORANDUM WOMEN"  # too wide for one row at 820 px
    texts = {
        "wraps": f"{wide} bank/river flows",
        "chinese": "他们在河边坐了很久，看着“银行”门口的人来来往往。",
        "arabic": "ذهب رجل في صباح يوم جميل نحو مصرف قريب من بيته ثم عاد",
        "hebrew in english": "the old sign on the door said בית ספר גדול in red letters",
        "english in arabic": "قرأت في صحيفة يومية عن big river fish ثم نمت حتى صباح",
    }
    index_records(tt, ({"id": name, "text": text} for name, text in texts.items()))
    tt("report", "--word", "(bank | 银行 | مصرف | ספר | fish)", "-o", "page.html")
    for width in WIDTHS:
        tab.open("page.html", width)
        assert tab.value("document.documentElement.scrollWidth") <= width
        wraps, chinese, arabic, hebrew, english = tab.each(".lines .quote", ON_SCREEN)
        assert "".join(wraps) == texts["wraps"].replace(" ", "")
        assert "".join(chinese) == texts["chinese"]
        assert "".join(row[::-1] for row in arabic) == texts["arabic"].replace(" ", "")
        if width > 400:
            assert hebrew == ["theoldsignonthedoorsaid" + "ביתספרגדול"[::-1] + "inredletters"]
            assert english == ["ثمنمتحتىصباح"[::-1] + "bigriverfish" + "قرأتفيصحيفةيوميةعن"[::-1]]
            first, second, *_ = tab.boxes(".lines mark")
            assert first["left"] == pytest.approx(second["left"], abs=1)
        if width == 820:
            assert tab.boxes(".lines .before")[0]["height"] > 30  # it does wrap


def test_a_wide_table_and_long_labels_fit_and_uneven_dates_stay_apart(tt, tab):
    months = "2019-01", "2019-02", "2019-03", "2019-04", "2019-05", "2022-11"
    records = (
        {"id": f"{'a-long-name-' * 3}{n}", "text": "tax " * (n + 1) + "law " * 9, "date": month}
        | {f"field{k}": f"{'Wide' * 3}{n % (k + 2)}x{k}" for k in range(4)}
        for n, month in enumerate(months)
    )
    index_records(tt, records)
    tt("report", "--word", "tax", "--by", "doc", "-o", "bars.html")
    for width in WIDTHS:
        tab.open("bars.html", width)
        assert tab.value("document.documentElement.scrollWidth") <= width
        (panel,), bars = tab.boxes(".trend"), tab.boxes(".trend path[style*='fill: #1f77b4']")
        shown = bars + tab.boxes(".trend text")
        assert all(panel["left"] <= box["left"] < box["right"] <= panel["right"] for box in shown)
        scale = bars[0]["width"] / (1 / 10)
        rates = [n / (n + 9) for n in range(1, 7)]
        assert [bar["width"] / scale for bar in bars] == pytest.approx(rates, rel=0.01)
    assert tab.each(".documents tbody tr", "getComputedStyle(e).display")[0] == "table-row"
    tt("report", "--word", "tax", "--by", "date:month", "-o", "months.html")
    tab.open("months.html", 400)
    ticks = tab.boxes(".trend [id^=xtick] text")
    assert len(ticks) > 1 and all(a["right"] < b["left"] for a, b in pairwise(ticks))


def test_a_group_is_found_by_number_or_label_and_back_leaves_the_box_true(tt, tab, letters):
    tt.index(["wool sheep loom\nship sail mast\n" * 35], "--split", "line")
    tt("report", "-o", "page.html")
    tab.open("page.html")
    label = tab.texts(".heat tbody bdi")[1]
    for typed, group in ("Group 1", "1"), (label, "2"):
        tab.type(SEARCH, typed)
        assert tab.texts(".documents .group") == [group] * 35
    tab.open(letters)
    tab.back()
    assert len(tab.texts(IDS)) == (35 if tab.each(SEARCH, "e.value")[0] else 70)
