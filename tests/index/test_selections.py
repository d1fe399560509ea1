"""One command's answer is the next one's selection."""

import json
import zipfile
from pathlib import Path

import pytest
from conftest import write_files

from termtool import DataError, Index, UsageError
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, SelectionQuestion, ask

TEXTS = {
    "a.txt": "king fool",
    "b.txt": "king king ship",
    "old/Smith, J..txt": "fool ship sea",
    "=d.txt": "sea king",
}
TABLE = 'id,topic,user\na,apple,@anna\nb,google,bo\n"old/Smith, J..txt",apple|google,cy\n'


@pytest.fixture(autouse=True)
def corpus(tt):
    Path("meta.csv").write_text(TABLE)
    tt.index(TEXTS, "--metadata", "meta.csv")


def chosen(tt, *filters, **more):
    flags = [word for each in filters for word in ("--where", each)]
    return {row["doc"] for row in tt.rows("erase", "E(king,0)", "--count", *flags, **more)}


def test_a_bar_is_or_unless_a_value_is_spelt_so(tt):
    assert chosen(tt, "topic=google|APPLE") == {"a.txt", "b.txt"}
    assert chosen(tt, "topic!=google|apple") == {"old/Smith, J..txt", "=d.txt"}
    assert chosen(tt, "topic=apple|google") == {"old/Smith, J..txt"}
    assert chosen(tt, "user=@anna") == {"a.txt"}
    assert "did you mean google" in tt("terms", "--where", "topic=apple|gogle", code=1).err


@pytest.mark.parametrize(
    "text",
    [
        "a.txt\nold/Smith, J..txt\n",
        "\ufeffA.TXT\r\n\r\n  smith, j.  \r\n",
        'a\n"old/Smith, J..txt"\n',
        "./a.txt\nold\\Smith, J..txt",
        "My picks\n\nRank;Doc\n1;a.txt\n2;old/Smith, J..txt\n",
        'id\na.txt\n"old/Smith, J..txt"\n',
        '{"doc": "a.txt"}\n{"doc": "old/Smith, J..txt", "n": 1}\n',
    ],
)
def test_a_list_as_people_save_it(tt, text):
    Path("list.txt").write_bytes(text.encode())
    assert chosen(tt, "doc=@list.txt") == {"a.txt", "old/Smith, J..txt"}
    assert chosen(tt, "doc!=@-", stdin=text) == {"b.txt", "=d.txt"}


@pytest.mark.parametrize("extension", ["tsv", "csv", "jsonl", "npz"])
def test_our_own_rows_select_their_documents(tt, extension):
    tt("kwic", "king", "-o", f"hits.{extension}")
    assert chosen(tt, f"doc=@hits.{extension}") == {"a.txt", "b.txt", "=d.txt"}


def test_the_other_columns_can_be_tested_too(tt):
    rows = "doc\tcluster\na.txt\t1\nb.txt\t2\n=d.txt\t2\n=d.txt\t1\n"
    assert chosen(tt, "doc=@-", "cluster=1", stdin=rows) == {"a.txt", "=d.txt"}


def test_what_matches_nothing_is_counted_and_a_missing_column_is_named(tt):
    err = tt("terms", "--where", "doc=@-", stdin="a.txt\nx.txt\ny.txt\n").err
    assert "lists 2 values that no document has" in err and "x.txt, y.txt" in err
    assert "no column doc" in tt("terms", "--where", "doc=@-", stdin="a\tb\n1\t2\n", code=1).err
    assert "no document has" in tt("terms", "--where", "doc=@-", stdin="x\n", code=1).err
    assert "nowhere.txt" in tt("terms", "--where", "doc=@nowhere.txt", code=1).err


def test_a_stage_keeps_the_documents_of_a_list_that_has_changed(tt):
    Path("list.txt").write_text("a.txt\nb.txt\n")
    Path("termtool.yaml").write_text("tfidf: {where: doc=@list.txt}")
    tt("run")
    Path("list.txt").write_text("a.txt\n=d.txt\n")
    assert tt.rows("terms", "--doc", "b", "--no-names")[0]["term"] == "ship"
    assert "up to date" not in tt("run").err


def test_file_is_a_path_that_opens_from_wherever_one_asks(tt, monkeypatch):
    with zipfile.ZipFile("more.zip", "w") as archive:
        archive.writestr("z.txt", "king zip")
    write_files("second", {"e.txt": "king too"})
    tt("index", "texts", "second", "more.zip")
    monkeypatch.chdir("second")
    rows = tt.rows("erase", "E(king,0)", "--count", "--fields", "file", "-d", "../termtool-out")
    paths = {row["doc"]: row["file"] for row in rows}
    assert (paths.pop("e.txt"), paths.pop("z.txt")) == ("e.txt", "../more.zip")
    assert {doc: Path(path).read_text() for doc, path in paths.items()} == TEXTS


def test_fields_join_the_rows_of_a_model(tt):
    tt("tfidf")
    assert tt.rows("similar", "--doc", "a", "--with", "b", "--fields", "user")[0]["user"] == "bo"


def test_a_file_that_has_moved_earns_a_warning_and_a_pipe_does_not(tt):
    Path("texts").rename("moved")
    assert "only a name for 4 files" in tt("kwic", "king", "--fields", "file").err
    tt("index", "-", stdin="a king")
    assert not tt("kwic", "king", "--fields", "file").err


def test_a_document_may_be_named_by_its_file_or_stem(tt):
    tt("index", "texts", "--split", 2)
    assert chosen(tt, "doc=b") == chosen(tt, "doc=b.txt") == {"b.txt#1", "b.txt#2"}
    assert chosen(tt, "doc=B#2") == chosen(tt, "doc=@-", stdin="B#2") == {"b.txt#2"}
    for name in "b", "b.txt":
        assert chosen(tt, "doc=@-", stdin=name) == {"b.txt#1", "b.txt#2"}


def test_a_list_that_leaves_nothing_out_says_so(tt):
    assert "lists 1 value that no document has" in tt("terms", "--where", "doc!=@-", stdin="x").err


def test_paths_as_grep_lists_them_select_by_the_field_file(tt):
    paths = f"{Path('texts/a.txt').resolve()}\n./texts/old/../b.txt\n"
    assert "file=@-" in tt("terms", "--where", "doc=@-", stdin=paths, code=1).err
    assert chosen(tt, "file=@-", stdin=paths) == {"a.txt", "b.txt"}


def test_a_skipped_file_is_not_among_those_that_have_moved(tt):
    Path("texts/broken.docx").write_bytes(b"no archive")
    tt("index", "texts", "--skip-unreadable")
    Path("texts").rename("moved")
    assert "only a name for 4 files" in tt("kwic", "king", "--fields", "file").err


def ids(*filters):
    part = Index("termtool-out/index.npz").where(*filters)
    return {name for name, is_in in zip(part.documents, part.selected, strict=True) if is_in}


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
@pytest.mark.parametrize(
    "equal", ["doc=b", "doc=A.TXT|b", "doc=*.txt", "topic=", "topic=apple", "user=nobody", "doc=z9"]
)
def test_unequal_keeps_exactly_what_equal_does_not(equal):
    assert ids(equal.replace("=", "!=")) == set(TEXTS) - ids(equal)


@pytest.mark.parametrize("condition", ["topic!=gogle", "topic=apple|Gooogle", "doc!=smith, k."])
def test_a_near_value_is_refused_with_a_way_to_insist(condition):
    with pytest.raises(DataError, match=r"did you mean (google|Smith, J.)\? If not"):
        ids(condition)
    assert ids(f"{condition}*")


def test_with_no_near_value_the_filter_stands(tt):
    tt.index({"act1/a.txt": "king", "paid/a.txt": "king"})
    everything = ids()
    assert ids("folder!=act2") == ids("folder!=unpaid") == ids("folder!=spam") == everything
    result = tt("kwic", "king", "--where", "folder=spam")
    assert len(result.out.splitlines()) == 1 and "values of folder are act1, " in result.err
    assert "no document has folder=spam" in tt("tfidf", "--where", "folder=spam", code=1).err
    assert "could be a.txt, act1/a.txt" in tt("terms", "--where", "doc!=a", code=1).err


@pytest.mark.parametrize("piped", ["", "\n", "doc\tscore\n"])
def test_an_empty_piped_selection_gives_a_header_and_no_rows(tt, piped):
    result = tt("kwic", "king", "--where", "doc=@-", stdin=piped)
    assert result.out.startswith("doc\t") and result.out.count("\n") == 1 and not result.err


def test_a_recorded_filter_selects_what_it_did_when_it_was_recorded():
    index = Index("termtool-out/index.npz")
    assert index.where_recorded(["doc!=b", "topic!=gogle"]).selected.all()
    part = index.where("doc!=b")
    assert (index.where_recorded(part.stored_filters).selected == part.selected).all()


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_odd_ids_come_through_a_pipe(tt, format):
    odd = ["a\tb", "c\u202ad", "e\\tf", "g\\\x1bh", "i\nj", '"k"', '"l', 'm"', "=n"]
    rows = [json.dumps({"id": name, "text": "king"}) for name in [*odd, "other"]]
    Path("odd.jsonl").write_text("\n".join(rows))
    tt("index", "odd.jsonl")
    piped = tt("kwic", "king", "--where", "doc!=other", "--format", format).out
    result = tt("kwic", "king", "--where", "doc=@-", "--format", format, stdin=piped)
    assert result.out == piped and not result.err


def test_coded_hits_are_no_field_of_their_documents(tt):
    Path("coded.csv").write_text("doc,start,end,code\nb.txt,0,1,title\n")
    err = tt("freq", "king", "--where", "doc=@coded.csv", "--by", "code", code=2).err
    assert "termtool freq --from coded.csv --by code" in err
    assert ids("doc=@coded.csv", "code=title") == {"b.txt"}


class Selected(SelectionQuestion):
    def answer(self, corpus):
        return Answer(int, [self.selection(corpus).document_count])


@pytest.mark.parametrize("source", ["list.txt", "-", "termtool-out/index.npz"])
def test_a_question_opens_no_file_unless_its_caller_allows_that(source):
    Path("list.txt").write_text("a.txt\n")
    corpus = Corpus(Path("termtool-out"))
    with pytest.raises(UsageError, match="cannot read a file here"):
        ask(Selected(where=f"doc=@{source}"), corpus)
    assert ask(Selected(where="doc=@list.txt"), corpus, opens_files=True).rows == [1]
    assert ask(Selected(where='doc=@["a", "b"]'), corpus).rows == [2]


def test_filters_in_a_list_are_refused_with_the_way_to_give_them():
    with pytest.raises(UsageError, match="give each as a string"):
        Index("termtool-out/index.npz").where(["user=bo"])
