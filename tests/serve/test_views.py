"""Each view has the rows of the command that it shows, and each count leads to as many lines."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup
from conftest import needs_posix, words_of
from serve.served import serving

VIEWS = [
    "/kwic?q=the+king",
    "/kwic?q=the&sort=R1,left&fields=folder&page=3",
    "/kwic?q=k*&where=folder%3Dcourt&sample=7&context=9&no-punctuation",
    "/freq?q=king&q=sea&by=folder&interval=true&top=",
    "/freq?q=king&by=folder&lines=court",
    "/collocates?q=king&min-count=2&lines=said",
    "/collocates?q=king&min-count=2&lines=the&kwic.sort=right&kwic.page=2",
    "/keywords?a=folder%3Dwar&measure=LL",
    "/terms?ngram=2&top=0&page=2",
    "/terms?near=king",
    "/terms",
    "/documents?count=king",
    "/documents?by=folder",
    "/search?q=the+old+king",
    "/similar?q=king",
    "/similar?q=king&with=queen&why=true",
    "/erase?q=E(king,2)+%26+~E(old,0)",
    "/erase?q=E(king,2)&count=true",
    "/compare-erasers?q=E(king,3)&q=E(the,1)",
]


@pytest.fixture(scope="module")
def server(tales, tmp_path_factory):
    with serving("-d", tales, cwd=tmp_path_factory.mktemp("serve")) as running:
        yield running


def rows_of(tt, command):
    """What a command line gives, with its pipe if it has one."""
    *earlier, last = (words_of(part)[1:] for part in command.split(" | termtool "))
    name, *words = ["kwic", *last] if earlier else last
    out = tt(name, "--format", "jsonl", *words, stdin=tt(*earlier[0]).out if earlier else "").out
    return [json.loads(line) for line in out.split("\n") if line]


@pytest.mark.parametrize("address", VIEWS)
def test_a_view_has_the_rows_of_its_command(tt, server, address):
    page = server.page(address)
    panes = [pane for pane in page.select(".panes section") if pane.select(".command")]
    assert panes and not page.select(".error")
    for pane in panes:
        rows = rows_of(tt, pane.select_one(".command code").text)
        assert rows and server.ask(pane.find("a", string="jsonl")["href"]).rows == rows
        turned = (
            re.search(r"page=(\d+)", address) if pane is panes[-2:][0] or len(panes) == 3 else None
        )
        first = 50 * (int(turned[1]) - 1) if turned else 0
        if pane["id"] == "lines":
            shown = [
                [cell.text for cell in line.select(".quote > *")] for line in pane(class_="line")
            ]
            assert shown == [[r["left"], r["centre"], r["right"]] for r in rows[first : first + 50]]
        elif pane["id"] == "text":
            assert [p.text for p in pane.select("article p")] == [row["text"] for row in rows]
        elif names := [cell.text for cell in pane.select("thead th")]:
            rows = rows[first : first + 50] if "kwic.page" not in address else rows
            for row, drawn in zip(rows, pane.select("tbody tr"), strict=True):
                for name, cell in zip(names, drawn("td"), strict=True):
                    assert_is_written(row[name], cell.text)


def assert_is_written(value, text):
    if isinstance(value, float):
        assert float(text.replace(",", "")) == pytest.approx(value, abs=0.051)
    elif isinstance(value, int):
        assert text.replace(",", "") == str(value)
    else:
        assert text == (value or "")


@pytest.mark.parametrize(
    "address",
    [
        "/freq?q=king&q=the+sea&by=folder",
        "/collocates?q=king&min-count=2&top=3",
        "/keywords?a=folder%3Dwar&top=3",
        "/terms?top=3&ngram=2",
        "/documents?count=king&where=folder%3Dcourt",
    ],
)
def test_each_count_is_a_link_to_as_many_lines(server, address):
    page = server.page(address)
    names = [cell.text for cell in page.select("#rows thead th")]
    cells = [
        pair for row in page.select("#rows tbody tr") for pair in zip(names, row("td"), strict=True)
    ]
    links = [cell.a for name, cell in cells if cell.select("[data-keeps=rows]") and name != "docs"]
    assert len(links) >= 3
    for link in links:
        opened = server.page(link["href"])
        lines = server.ask(opened.select("#lines a[download]")[-1]["href"]).rows
        assert f"{len(lines):,}" == link.text == opened.select_one("#rows [aria-current]").text


def test_every_link_of_the_first_pages_leads_to_an_answer(server):
    starts = "/", "/freq?q=king&by=year:50", "/similar?q=king&top=2", "/keywords", *VIEWS[-2:]
    links = {a["href"] for start in starts for a in server.page(start).select("a:not([download])")}
    assert len(links) > 60
    for link in sorted(links):
        assert not server.page(link).select(".error"), link


def test_downloads_are_the_commands_own_files(tt, server, tales):
    for format in "csv", "tsv", "jsonl":
        tt("kwic", "said", "-d", tales, "-o", f"k.{format}")
        with open(f"k.{format}", encoding="utf-8", newline="") as file:
            assert server.ask(f"/kwic.{format}?q=said").text == file.read()
    reply = server.ask("/freq.jsonl?q=kign")
    assert reply.rows[0]["hits"] == 0
    assert "king" in json.loads(reply.headers["Termtool-Messages"])[0]


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/kwic.jsonl", 400, "PATTERN"),
        ("/erase.csv", 400, "needs q"),
        ("/kwic.jsonl?q=(king", 400, "expected"),
        ("/kwic.jsonl?q=a&q=b", 400, "no place for q=b"),
        ("/kwic.jsonl?q=a&smaple=3", 400, "did you mean sample"),
        ("/kwic.jsonl?q=a&sample=x", 400, "whole number"),
        ("/kwic.jsonl?q=a&sample=1&sample=2", 400, "one value"),
        ("/kwic.jsonl?q=a&seed=4", 400, "without --sample"),
        ("/kwic.jsonl?q=a&page=2", 400, "all the rows"),
        ("/freq.jsonl?q=a&share=perhaps", 400, "true or false"),
        ("/freq.jsonl?q=a&kwic.sort=left", 400, "choose a row"),
        ("/similar.jsonl?q=zzzz", 422, "zzzz"),
        ("/index.jsonl?q=texts", 404, "no question index"),
    ],
)
def test_an_error_is_a_status_and_an_object(server, address, status, cause):
    reply = server.ask(address)
    assert (reply.status, cause in reply.json["error"]) == (status, True), reply.text


def test_empty_answers_and_errors_say_what_to_do(server):
    assert "king*" in server.page("/kwic?q=zzzz").select_one("#lines .guide").text
    assert "Go to the first" in server.page("/kwic?q=king&page=99").text
    assert "expected" in server.page("/kwic?q=(king", 400).select_one(".error").text
    assert "List the words" in server.page("/collocates").select_one(".guide").text


def test_an_eraser_is_drawn_on_the_text(tt):
    tt.index(["to be or not to be, that is the question"])
    with serving() as server:
        text = server.page("/erase?q=E(is,2)").select_one("article")
        assert [each.text for each in text(class_="erased")] == ["to be or not to"]
        pictures = server.page("/compare-erasers?q=E(is,2)&q=E(that,0)").select(".picture")
        assert [[each.text for each in picture(class_="erased")] for picture in pictures] == [
            ["to be or not to"],
            ["to be or not to be", "is the question"],
            ["to be or not to be", "is the question"],
            ["to be or not to be, that is the question"],
        ]


@needs_posix("a shell that takes backslashes as they are printed")
def test_corpus_text_ids_fields_and_codes_stay_text(tt):
    evil = "<img src=x onerror=alert(1)>'\"&{{7*7}}$(id)|a"
    records = [{"id": f"-{evil}{n}", "who": f"={evil}", "text": f"=1+1 {evil} king"} for n in "12"]
    records.append({"id": "plain", "who": "Ann", "text": "the king"})
    tt.index({"a.jsonl": "\n".join(map(json.dumps, records))})
    with serving() as server:
        assert server.code(server.page("/kwic?q=king"), 0, f"={evil}").status == 200
        starts = "/", "/kwic?q=king&fields=who", "/documents", "/documents?by=who"
        links = {a["href"] for s in starts for a in server.page(s).select("a:not([download])")}
        for link in [*starts, *links, "/freq?from=kwic-king&by=code"]:
            page = BeautifulSoup(server.ask(link).text, "html.parser")
            assert not page.select("img, [onerror]") and len(page("script")) == 1
            assert "has a bug" not in page.text and "49$" not in page.text
        (chip,) = (a for a in server.page("/").select(".fields .chip") if "img" in a.text)
        chosen = server.page(chip["href"])
        assert len(rows_of(tt, chosen.select_one(".command code").text)) == 2
        shown = server.page(f"/show?q={quote(records[0]['id'])}").select_one(".command code").text
        assert rows_of(tt, shown)[0]["text"] == records[0]["text"]
        assert "'=" in server.ask("/kwic.csv?q=king&fields=who").text
        assert [
            r["group"] for r in tt.rows("freq", "--from", "codes/kwic-king.csv", "--by", "code")
        ] == [f"={evil}", None]


def test_eight_clients_each_get_their_own_answers(tt, server, tales):
    words = ["king", "sea", "kign", "the", "watch", "qeen", "fool", "wool"]
    expected = {w: tt.rows("collocates", w, "-d", tales, code=None) for w in words}

    def client(word):
        for _ in range(10):
            reply = server.ask(f"/collocates.jsonl?q={word}")
            messages = (
                reply.headers.get("Termtool-Messages", "") if reply.status == 200 else reply.text
            )
            assert (reply.rows if reply.status == 200 else []) == expected[word]
            assert [w for w in ("kign", "qeen") if w in messages] == [
                w for w in ("kign", "qeen") if w == word
            ]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(client, words))
