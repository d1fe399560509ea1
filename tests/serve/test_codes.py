"""No code that the page has confirmed is lost."""

import csv
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import needs_posix, write_files
from serve.served import serving

LINES = "/kwic?q=bank"
SET = Path("codes/kwic-bank.csv")
TEXTS = {
    "a.txt": "We sat on the bank of the river. Later a bank lent us money for the boat.",
    "b.txt": "Planes bank when they turn. The old bank closed on Friday at noon.",
}


@pytest.fixture
def server(tt):
    tt.index(TEXTS)
    with serving() as running:
        yield running


def saved():
    with open(SET, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def save_as_a_spreadsheet(rows):
    """Sorted another way, with its columns moved, semicolons and a byte-order mark."""
    with open(SET, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, sorted({name for row in rows for name in row}), delimiter=";")
        writer.writeheader()
        writer.writerows(reversed(rows))


def give(server, number, code):
    reply = server.code(server.page(LINES), number, code)
    assert reply.status == 200, reply.text


def test_codes_and_drops_are_a_table_that_from_reads_and_the_page_counts(tt, server):
    for number, code in [(0, "shore"), (1, "money"), (2, None), (3, " money ")]:
        give(server, number, code)
    server.process.kill()
    counted = tt.rows("freq", "--from", SET, "--by", "code")
    assert [(row["group"], row["hits"]) for row in counted] == [("money", 2), ("shore", 1)]
    with serving() as again:
        assert again.codes(LINES) == ["shore", "money", None, "money"]
        assert again.ask("/freq.jsonl?from=kwic-bank&by=code").rows == counted
        chips = [" ".join(chip.text.split()) for chip in again.page(LINES).select("#codes .chip")]
        assert chips[:2] == ["1 shore 1", "2 money 2"]
        assert again.codes(f"{LINES}&sort=right") == ["money", "money", "shore", None]


def test_two_tabs_lose_nothing_of_each_other(server):
    first, second = server.page(LINES), server.page(LINES)
    with ThreadPoolExecutor(3) as pool:
        replies = pool.map(lambda number: server.code(first, number, f"c{number}"), range(3))
        assert [reply.status for reply in replies] == [200] * 3
    late = server.code(second, 0, "other")
    assert (late.status, late.json["code"]) == (409, "c0")
    assert server.code(second, 3, "c3").status == 200
    assert [row["code"] for row in saved()] == ["c0", "c1", "c2", "c3"]


def test_edits_in_a_spreadsheet_and_on_the_page_both_stay(server):
    give(server, 0, "shore")
    opened = saved()
    give(server, 1, "money")
    give(server, 2, "verb")
    opened[0] |= {"code": "edge", "note": "unsure"}
    opened[2]["code"] = "tilt"
    save_as_a_spreadsheet(opened[:3])
    give(server, 0, "edge")  # any change first brings the file up to date
    assert server.codes(LINES) == ["edge", "money", "verb", None]
    by_code = {row["code"]: row for row in saved()}
    assert (by_code["edge"]["note"], by_code["verb"]["code_in_spreadsheet"]) == ("unsure", "tilt")
    give(server, 0, None)
    give(server, 0, "")
    assert [row["note"] for row in saved() if not row["code"]] == ["unsure"]


def test_a_stale_save_is_mended_with_no_request_and_a_later_edit_stands(server):
    give(server, 0, "shore")
    opened = saved()
    give(server, 1, "money")
    save_as_a_spreadsheet(opened)
    assert any(b",money," in SET.read_bytes() or time.sleep(0.1) for _ in range(600))
    save_as_a_spreadsheet([row | {"code": row["code"].replace("money", "")} for row in saved()])
    give(server, 3, "firm")
    assert server.codes(LINES) == ["shore", "", "", "firm"]


def test_codes_follow_their_words_through_a_rebuild(tt, server):
    stale = server.page(LINES)
    give(server, 1, "money")
    time.sleep(4 if os.name == "nt" else 0)  # until it has let go of the files
    tt.index({"a.txt": f"A bank holiday came first. {TEXTS['a.txt']}"})
    assert "reload" in server.code(stale, 0, "shore").json["error"]
    assert server.codes(LINES) == [None, "", "money", "", ""]
    give(server, 1, "shore")
    assert [row["code"] for row in saved()] == ["shore", "money", "", ""]


@needs_posix("limits on a file's size")
def test_a_full_disk_confirms_nothing_and_keeps_what_was_saved(server):
    import resource

    give(server, 0, "shore")
    before = SET.read_bytes()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    reply = server.code(server.page(LINES), 1, "money")
    assert reply.status >= 400 and "bug" not in reply.text and SET.read_bytes() == before


def test_a_set_that_cannot_be_read_is_never_written_over(server):
    give(server, 0, "shore")
    page = server.page(LINES)
    SET.write_text("document,code\na.txt,shore\n")
    assert "no column doc" in server.code(page, 1, "money").json["error"]
    assert "no column doc" in server.page(LINES).select_one(".error").text
    assert SET.read_text() == "document,code\na.txt,shore\n"


def test_the_codes_are_never_a_source_and_are_as_private_as_the_index(tt):
    write_files(".", TEXTS)
    Path("a.txt").chmod(0o600)
    with serving(".") as server:
        give(server, 0, "shore")
    assert os.name == "nt" or SET.stat().st_mode & 0o077 == 0
    assert "codes" not in tt("run", ".").err
    assert [row["doc"] for row in tt.rows("documents")] == list(TEXTS)


def test_a_folder_of_other_tables_is_not_taken_for_codes(tt):
    tt.index(TEXTS | {"more.csv": "id,text\n1,a bank\n"})
    with serving("--codes", "texts") as server:
        assert "--codes" in server.code(server.page(LINES), 0, "shore").json["error"]
    assert sorted(os.listdir("texts")) == ["a.txt", "b.txt", "more.csv"]


def test_too_many_lines_are_refused_and_a_sample_of_them_is_not(tt):
    tt.index(["bank " * 10_001])
    with serving() as server:
        assert "take a sample" in server.code(server.page(LINES), 0, "x").json["error"]
        assert server.code(server.page("/terms?lines=bank&kwic.sample=5"), 0, "x").status == 200
    (path,) = Path("codes").glob("*.csv")
    assert len(tt.rows("kwic", "--from", path)) == 5


def test_the_lines_of_a_codes_count_are_coded_in_their_own_set(server):
    give(server, 0, "shore")
    give(server, 2, "shore")
    opened = "/freq?from=kwic-bank&by=code&share=true&lines=shore"
    assert server.codes(opened) == ["shore", "shore"]
    assert server.code(server.page(opened), 1, "verb").status == 200
    assert [row["code"] for row in saved()] == ["shore", "", "verb", ""]
    assert list(Path("codes").glob("*.csv")) == [SET]
