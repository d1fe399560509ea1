import inspect
import subprocess
import sys
from dataclasses import asdict, fields
from pathlib import Path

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
        "import termtool, termtool.index.build\n"
        "termtool.index.build._WORTH_WORKERS = 0\n"
        "index = termtool.build_index('texts', 'i.npz', runtime=termtool.Runtime(jobs=2))\n"
        "print(len(index.documents))\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"]) == b"4\n"
