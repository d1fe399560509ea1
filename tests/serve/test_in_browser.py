"""The page as a reader uses it, in a real Chromium."""

import csv
import shutil

import pytest
from browser import chromium
from serve.served import serving

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def shows(tab, selector, text):
    tab.wait(f"document.querySelector({selector!r})?.textContent.includes({text!r})")


def test_a_study_by_keyboard_alone(tab, tales):
    with serving("-d", tales) as server:
        tab.open(server.address)
        assert tab.value("location.href") == f"{server.origin}/"
        tab.press(*"watch", "Enter")
        shows(tab, "#lines .command", "termtool kwic watch")
        hits = tab.each(".line", "JSON.parse(e.dataset.hit)")
        tab.press("j")
        shows(tab, "#text .command", f"--at {hits[1][1]} ")
        assert "watch" in tab.texts("#text .here mark")[0].lower()
        tab.press("c", *"guard", "Enter")
        shows(tab, "#codes", "guard")
        tab.press("x", "1", "2")
        shows(tab, '#codes [data-key="2"]', "2")
        with open("codes/kwic-watch.csv", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        assert [row["code"] for row in rows[:5]] == ["", "guard", "guard", "2", ""]
        assert len(rows) == len(server.ask("/kwic.jsonl?q=watch").rows) - 1
        tab.open(tab.value("location.href"))  # the address holds the whole state
        assert tab.each(".line", "JSON.parse(e.dataset.code)")[:5] == [
            "",
            "guard",
            None,
            "guard",
            "2",
        ]
        assert tab.each(".line:has([aria-current])", "e.dataset.number") == ["5"]
        assert not tab.seen("Runtime.exceptionThrown") and not tab.seen("Log.entryAdded")
        assert {
            r["request"]["url"].split("/")[2]
            for r in tab.seen("Network.requestWillBeSent")
            if "//" in r["request"]["url"]
        } == {f"127.0.0.1:{server.port}"}


def test_a_count_opens_its_lines_and_back_returns(tab, tales):
    with serving("-d", tales) as server:
        tab.open(f"{server.origin}/freq?q=king&by=folder&interval=true&token={server.token}")
        tab.wait("document.querySelector('.chart svg')")
        count = "#rows tbody tr:first-child td:nth-child(2) a"
        (hits,) = tab.texts(count)
        tab.click(count)
        shows(tab, "#lines .pager", hits)
        tab.click(".heads .right a")
        shows(tab, "#lines .command", "--sort right")
        assert len({round(box["x"]) for box in tab.boxes(".line .centre")}) == 1
        tab.value("history.go(-2)")
        tab.wait("!document.querySelector('.line')")
        assert tab.texts(count) == [hits]


def test_the_text_scrolls_through_a_whole_book(tt, tab):
    tt.index(["\n\n".join(f"Paragraph {n} of the book." for n in range(1, 201))])
    with serving() as server:
        tab.open(f"{server.origin}/kwic?q=100&token={server.token}")
        for end, side in ("1e6", "last"), ("0", "first"):
            link = f"document.querySelector('article > .more:{side}-child')"
            tab.wait(f"(document.querySelector('article').scrollTop = {end}, !{link})")
        assert tab.texts("article p") == [f"Paragraph {n} of the book." for n in range(1, 201)]


@pytest.mark.parametrize("width", [400, 1400])
def test_lines_align_in_any_script_and_nothing_overflows(tt, tab, width):
    tt.index(
        {
            "ar.txt": "لكل فرد حق في الحياة. ولكل إنسان حق التمتع بها",
            "zh.txt": "人人有权享有生命。他有权",
        }
    )
    with serving() as server:
        for word, edge in ("حق", "right"), ("权", "left"):
            tab.open(f"{server.origin}/kwic?q={word}&token={server.token}", width)
            hits, before = tab.boxes(".line .centre"), tab.boxes(".line .left")
            assert len(hits) == 2 and abs(hits[0][edge] - hits[1][edge]) < 1
            assert (before[0]["x"] > hits[0]["x"]) == (edge == "right")
            assert tab.value("document.documentElement.scrollWidth") <= width
