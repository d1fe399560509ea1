from pathlib import Path

import pytest

from termtool.base.errors import DataError, TermtoolWarning
from termtool.questions.search.query_files import read_queries

CLEAN = "1\tking, queen\n2\tcafé\n"


def read(content):
    Path("queries").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_queries("queries")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        "\n     1\tking, queen\t\t\n\t\t\n     2\t café",
        f"id\ttext\n{CLEAN}",
        f"My topics\t\t\n\nQuery ID\tQUERY\n{CLEAN}",
        "Query\tNotes\tNo.\nking, queen\thard\t1\ncafé\t\t2\n",
        "\t_id\ttitle\ttext\n\t1\tx\tking, queen\n\t2\ty\tcafé\n",
        '"1"\t"king, queen"\n"2"\t"café"\n',
        '1,"king, queen"\n2,café\n',
        'Topics, second round\n,\nqid,question\n1,"king, queen"\n2,café\n',
        "sep=;\nID;Text\n1;king, queen\n;\n2;café\n",
        "1;king, queen\n2;café\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read(content) == {"1": "king, queen", "2": "café"}


@pytest.mark.parametrize("top", ["My topics", "Nummer\tFrage", "0 a space for a tab"])
def test_an_unknown_first_line_is_skipped_aloud(top):
    with pytest.warns(TermtoolWarning, match="line 1 is skipped"):
        assert read(f"{top}\n{CLEAN}") == {"1": "king, queen", "2": "café"}


def test_a_stray_quote_swallows_no_line():
    assert read('1\t"old king\n2\tnails of 5"\n') == {"1": '"old king', "2": 'nails of 5"'}


def test_ids_may_be_words_and_a_query_may_look_like_a_header():
    assert read("royal\tking\nclowns\tfool\n") == {"royal": "king", "clowns": "fool"}
    assert read("1\tking\ntopic\tquestion\n") == {"1": "king", "topic": "question"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n\n", "has no rows"),
        ("id\ttext\n", "holds no query"),
        ("old king\nfool\n", "has no ids"),
        ("1 old king\n2 fool\n", "has no ids"),
        ("king, queen\nfool, knave\n", "line 1: this does not start with an id"),
        ("old king\t1\nfool\t2\n", "line 1: this does not start with an id"),
        ('{"_id": "1", "text": "king"}\n', "looks like JSON"),
        ("1\tking\n2 old fool\n", "line 2: this is not an id and a text"),
        ("1\tking\n\tfool\n", "line 2: there is no id"),
        ("1\tking\n1\tfool\n", "line 2: the id 1 is repeated"),
        ("1\teasy\tking\n", "line 1: 3 cells where 2 are expected"),
        ("id,text\n1,king, queen\n", "line 2: 3 cells under a header of 2"),
        (b"PAR1\x00\x00", "is binary"),
    ],
)
def test_a_doubtful_layout_is_refused(content, message):
    with pytest.raises(DataError, match=message):
        read(content)
