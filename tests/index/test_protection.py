"""-o never replaces a file that the user wrote and a stage read, but it does replace results."""

import shutil
from pathlib import Path

import pytest
from conftest import needs_posix, write_files

import termtool


@pytest.mark.parametrize(
    "command",
    [
        "index texts -o texts/a.txt",
        "ppmi -o termtool-out/index.npz",
        "tfidf -o termtool-out/ppmi.npz",
        "tfidf --counts counts.csv -o counts.csv",
        "svd -o termtool-out/ppmi.npz",
        "erase E(fool,1) -o termtool-out/index.npz",
        "terms -o termtool-out/index.npz",
        "terms -o texts/b.csv",
        "terms -o meta.csv",
        pytest.param("terms -o link.csv", marks=needs_posix("links for every user")),
        "similar fool --format tsv -o texts/a.txt",
        "terms -c c.yaml --format tsv -o c.yaml",
        "export ppmi --to tsv -o texts/d.tsv",
        "report -o texts/c.html",
    ],
)
def test_output_never_replaces_a_source_or_an_input(tt, command):
    texts = {
        "a.txt": "a fool " * 9,
        "b.csv": "id,text\nb,a king\n",
        "c.html": "<p>a knave</p>",
        "d.tsv": "id\ttext\nd\ta queen\n",
    }
    write_files("texts", texts)
    write_files(".", {"meta.csv": "id,year\na,1\n", "counts.csv": "term,x\na,1\n", "c.yaml": ""})
    if "link.csv" in command:
        Path("link.csv").symlink_to("texts/b.csv")
    tt("index", "texts", "--metadata", "meta.csv")
    tt("ppmi", "--min-count", 1)
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert "give -o another name" in tt(*command.split(), code=2).err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


INPUTS = {
    "texts/a.txt": "the fool and the king " * 5,
    "texts/b.txt": "the knave and the queen " * 5,
    "own/meta.csv": "id,year\na,1601\nb,1602\n",
    "own/stop.txt": "# function words\nthe\nand\n",
    "own/counts.csv": "term,hamlet,lear\nfool,1,0\nking,2,5\n",
    "own/list.txt": "texts/a.txt\ntexts/b.txt\n",
    "own/c.yaml": "ppmi:\n  window: 2\n",
}


@pytest.fixture
def project(tt):
    write_files(".", INPUTS)
    tt("index", "--files-from", "own/list.txt", "--metadata", "own/meta.csv")
    tt("ppmi", "--stop-file", "own/stop.txt", "-c", "own/c.yaml")
    tt("tfidf", "--counts", "own/counts.csv")


@pytest.mark.parametrize("name", INPUTS)
def test_an_input_is_spared_by_any_command_however_it_was_edited(tt, project, name):
    Path(name).write_text("something else entirely")
    for command in "terms", "similar fool", "info", "erase E(a,1) --text a":
        assert "another name" in tt(*command.split(), "--format", "csv", "-o", name, code=2).err
    assert "another name" in tt("export", "ppmi", "--to", "tsv", "-o", name, code=2).err
    assert Path(name).read_text() == "something else entirely"


@pytest.mark.parametrize("name", ["texts/a.txt", "own/meta.csv", "own/counts.csv"])
def test_stage_files_alone_still_know_an_input_by_its_content(tt, project, name):
    """Release 1.0.0 kept no ledger."""
    Path("termtool-out/.termtool-inputs").unlink()
    assert "another name" in tt("terms", "--format", "csv", "-o", name, code=2).err


def test_lines_of_the_ledger_that_cannot_be_read_are_passed_over(tt, project):
    with open("termtool-out/.termtool-inputs", "a") as ledger:
        ledger.write('../own/other.txt\n{"gone": "../a.csv"}\n{"stage": "cut sho')
    assert "another name" in tt("terms", "--format", "csv", "-o", "own/stop.txt", code=2).err


@pytest.mark.parametrize("name", ["texts/a.txt", "own/meta.csv", "own/stop.txt", "own/counts.csv"])
def test_what_the_api_has_read_is_spared_too(tt, name):
    write_files(".", INPUTS)
    options = termtool.IndexOptions(metadata="own/meta.csv")
    index = termtool.build_index("texts", "termtool-out/index.npz", options)
    termtool.build_ppmi(
        index, "termtool-out/ppmi.npz", termtool.PpmiOptions(stop_file="own/stop.txt")
    )
    termtool.build_tfidf(termtool.read_counts("own/counts.csv"), "termtool-out/tfidf.npz")
    Path(name).write_text("edited")
    assert "another name" in tt("terms", "--format", "csv", "-o", name, code=2).err


@pytest.mark.parametrize("name", ["stop.tsv", "termtool-out/.termtool-inputs", "ids.tsv"])
def test_a_configs_inputs_a_list_and_the_ledger_are_spared(tt, name):
    tt.index(["a king"])
    config = "terms: {stop-file: stop.tsv}"
    write_files(".", {"stop.tsv": "a\n", "ids.tsv": "0.txt\n", "termtool.yaml": config})
    line = "freq", "king", "--where", "doc=@ids.tsv", "--format", "tsv", "-o", name
    assert "another name" in tt(*line, code=2).err


def test_neither_a_name_nor_the_first_lines_make_a_result_an_input(tt):
    table = "id,a,b,c,d,e\ntweets,1,2,3,4,5\n"
    write_files(".", {"tweets.csv": "id,text\ntweets,the king\n", "meta.csv": table})
    tt("index", "tweets.csv", "--metadata", "meta.csv")
    for _ in range(2):
        tt("kwic", "king", "-o", "out/tweets.csv")
        tt("erase", "E(king,0)", "--count", "--fields", "a,b,c,d,e", "-o", "n.csv")


def test_an_input_is_spared_in_a_moved_project_until_no_stage_reads_it(tt, project):
    for folder in "own", "termtool-out", "texts":
        shutil.move(folder, Path("moved", folder))
    Path("moved/own/meta.csv").write_text("edited")
    line = "terms", "-d", "moved/termtool-out", "-o", "moved/own/meta.csv"
    tt(*line, code=2)
    tt("index", "moved/texts", "-d", "moved/termtool-out")
    tt(*line)


@pytest.mark.parametrize("name", ["out.txt", "elsewhere/stop.txt"])
def test_results_replace_results(tt, project, name):
    write_files(".", {name: "a placeholder"})
    for command in 2 * [
        "terms --format csv",
        "terms --format tsv --no-header",
        "erase E(fool,0) --kwic --context 1 --format tsv",
        "erase E(fool,1) --blanks --format table",
        "terms --doc hamlet --format csv",
        "export tfidf --to tsv",
        "export index --to mtx",
    ]:
        before = Path(name).read_bytes()
        tt(*command.split(), "-o", name)
        assert Path(name).read_bytes() != before


def test_a_document_knows_its_archive_among_several(tt):
    for name, kind in ("a", "zip"), ("b", "gztar"), ("c", "tar"):
        shutil.make_archive(name, kind, write_files(name, {f"{name}.txt": "a king"}))
    tt("index", "a.zip", "b.tar.gz", "c.tar")
    assert [row["file"] for row in tt.rows("documents")] == ["a.zip", "b.tar.gz", "c.tar"]
