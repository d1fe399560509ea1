import inspect
import pickle
import subprocess
import sys
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLES, write_files, zipf_texts

import termtool
from termtool.cli.group import load_command


def test_the_api_writes_the_commands_bytes_and_rows_and_prints_nothing(tt, tales, capsys):
    options = termtool.IndexOptions(metadata=SAMPLES / "tales/metadata.csv")
    index = termtool.build_index(SAMPLES / "tales", "out/index.npz", options)
    termtool.build_tfidf(index, "out/tfidf.npz")
    ppmi = termtool.build_ppmi(index, "out/ppmi.npz")
    neighbours = list(map(asdict, termtool.similar_words(ppmi, "fool")))
    assert capsys.readouterr() == ("", "")
    assert neighbours == tt.rows("similar", "fool", "-d", tales)
    for name in "index.npz", "tfidf.npz", "ppmi.npz":
        assert Path("out", name).read_bytes() == (tales / name).read_bytes()
    with pytest.raises(termtool.DataError, match="did you mean fool"):
        list(termtool.similar_words(ppmi, "foole"))


@pytest.mark.parametrize(
    "command", "index tfidf ppmi svd search duplicates contrast report".split()
)
def test_options_have_the_commands_names_and_defaults(command):
    options = getattr(termtool, f"{command.title().removesuffix('s')}Options")
    given = load_command(command).make_context(command, [], resilient_parsing=True).params
    for field in fields(options):
        if field.name != "names" and field.default is not None:
            assert field.default == given[field.name]


def test_every_public_name_says_what_it_is():
    assert all(inspect.getdoc(getattr(termtool, name)) for name in termtool.__all__)
    assert not hasattr(termtool, "nothing_of_the_kind")


def test_a_script_with_workers_needs_no_main_guard():
    write_files("texts", zipf_texts(4, 100))
    Path("script.py").write_text(
        "import termtool, termtool.indexing.dispatch\n"
        "termtool.indexing.dispatch._WORTH_WORKERS = 0\n"
        "index = termtool.build_index('texts', 'i.npz', runtime=termtool.Runtime(jobs=2))\n"
        "print(len(index.documents))\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "4\n"


@pytest.fixture
def opened(tales):
    models = [termtool.open_model(tales / f"{kind}.npz") for kind in ("tfidf", "ppmi")]
    return termtool.Index(tales / "index.npz"), *models


def test_terms_and_documents_are_sequences(tt):
    tt.index(["c a", "b d"])
    index = termtool.Index("termtool-out/index.npz")
    assert index.terms == ["a", "b", "c", "d"]
    assert (index.terms[-1], index.terms[1:3], index.terms.index("c")) == ("d", ["b", "c"], 2)
    assert list(reversed(index.documents)) == ["1.txt", "0.txt"]
    with pytest.raises(IndexError):
        index.terms[4]


def test_a_negative_top_is_refused(opened):
    index, tfidf, ppmi = opened
    for call in (
        lambda: termtool.similar_words(ppmi, "fool", top=-1),
        lambda: termtool.similar_documents(tfidf, "*", top=-1),
        lambda: termtool.explain_words(ppmi, "fool", top=-1),
        lambda: termtool.frequent_terms(index, top=-1),
        lambda: termtool.collocates(ppmi, "fool", top=-1, no_names=True),
        lambda: termtool.find_relations(index, "king", top=-1),
        lambda: termtool.explain_duplicates(index, passages=-1),
    ):
        with pytest.raises(termtool.UsageError, match=r"cannot be (negative|-1)"):
            list(call())


def test_an_argument_of_the_wrong_kind_is_refused_with_the_remedy(opened):
    index, tfidf, _ = opened
    for call, remedy in (
        (lambda: termtool.build_ppmi("index.npz", "p.npz"), r"termtool.Index\(path\)"),
        (lambda: termtool.search(tfidf, "king"), r"termtool.Index\(path\)"),
        (lambda: termtool.similar_words(index, "fool"), r"termtool.open_model\(path\)"),
        (lambda: termtool.build_tfidf(index, "t.npz", termtool.PpmiOptions()), "TfidfOptions"),
        (lambda: list(termtool.similar_documents(tfidf, "*", method="mean")), "centroid, delta"),
        (lambda: termtool.count_hits_by(index, "king", ["folder"]), "type str, not list; see help"),
        (lambda: termtool.find_collocates(index, termtool.E("king", 2)), "type str, not E;"),
        (lambda: termtool.find_keywords(index, index), r"help\(termtool.find_keywords\)"),
        (
            lambda: termtool.find_keywords(index, "folder=war", termtool.ContrastOptions()),
            "the b of",
        ),
    ):
        with pytest.raises(termtool.UsageError, match=remedy):
            call()
    assert pickle.loads(pickle.dumps(termtool.search)) is termtool.search


def test_one_listed_file_is_not_a_list_of_letters():
    write_files("texts", ["fool"])
    assert termtool.build_index([], "i.npz", files="texts/0.txt").documents == ["texts/0.txt"]


def test_options_take_numpy_integers(opened):
    for name, window in ("a.npz", 2), ("b.npz", np.int64(2)):
        termtool.build_ppmi(opened[0], name, termtool.PpmiOptions(window=window))
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()


def test_an_index_and_a_result_show_what_they_are(tales):
    index = termtool.Index(tales / "index.npz").where("folder=war")
    assert "7 documents, 3,496 tokens; where folder=war; fields folder" in repr(index)
    rows = termtool.erase(index, "E(the,0)")
    shown = repr(rows).splitlines()
    assert (
        shown[1].split() == ["doc", "file", "line", "start", "end", "text"] and shown[-1] == "..."
    )
    assert next(rows).doc == shown[2].split()[0]
    assert 1 + len(list(rows)) == len(list(termtool.erase(index, "E(the,0)"))) > 100
    assert "no rows left" in repr(rows)


def test_an_array_or_none_will_do_for_a_list_of_strings(opened):
    index = opened[0]
    assert termtool.count_hits(index, np.array(["king"])) == termtool.count_hits(index, "king")
    assert termtool.find_keywords(index, ["folder=war"], None) == termtool.find_keywords(
        index, "folder=war"
    )
    assert termtool.open_model(opened[1].archive.path, "tfidf").kind == "tfidf"
