"""The terms of one command's rows are the next one's queries."""

import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, SAMPLES, needs_posix


def counts(rows):
    return [row.get("count") or row["hits"] for row in rows]


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_stems_are_counted_as_they_were_listed_in_any_format(tt, format):
    tt.index(["Only on on on, only increase; considerable, consider consider"], "--stem", "english")
    piped = tt("terms", "--format", format).out
    assert counts(tt.rows("freq", "-", stdin=piped)) == counts(tt.rows("terms")) == [3, 2, 2, 1, 1]


def test_matches_and_neighbours_can_be_piped_too(tt, tales):
    line = "freq", "king*", "--by", "match", "-d", tales
    assert counts(tt.rows("freq", "-", "-d", tales, stdin=tt(*line).out)) == counts(tt.rows(*line))
    piped = tt("terms", "--top", 1, "-d", tales).out
    result = tt("similar", "-", "--top", 1, "--no-header", "-d", tales, stdin=piped)
    assert result.out.startswith("the\t1\t") and not result.err


def test_terms_of_another_layer_are_refused(tt):
    tt("index", SAMPLES / "tagged")
    piped = tt("terms", "--layer", "lemma").out
    assert "add --layer lemma" in tt("freq", "-", stdin=piped, code=2).err
    assert not tt("freq", "-", "--layer", "lemma", stdin=piped).err


@needs_posix("/dev/stdin")
def test_a_file_on_stdin_is_an_input(tales):
    Path("words.tsv").write_text("king\n")
    with open("words.tsv") as words:
        line = [*PROGRAM, "freq", "-", "-o", "words.tsv", "-d", tales]
        assert subprocess.run(line, stdin=words, capture_output=True).returncode == 2
    assert Path("words.tsv").read_text() == "king\n"
