"""A new file is no more readable than its sources, and a replaced one keeps its mode."""

import os
import stat
from pathlib import Path

import pytest
from conftest import needs_posix, write_files

from termtool.store.scratch import scratch_folder

pytestmark = needs_posix("permission bits")


@pytest.fixture(autouse=True)
def texts(scratch):
    umask = os.umask(0o022)
    write_files("texts", {"a.txt": "the fool and the king " * 5, "more/b.txt": "the knave " * 5})
    yield
    os.umask(umask)


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def modes_in(folder):
    return {mode_of(path) for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("path", "mode", "expected"),
    [
        ("texts/a.txt", 0o664, 0o644),
        ("texts/a.txt", 0o600, 0o600),
        ("texts/a.txt", 0o640, 0o640),
        ("texts/more", 0o700, 0o600),
        ("texts", 0o750, 0o640),
        (".", 0o700, 0o644),  # it guards the output as well
    ],
)
def test_the_stages_are_as_private_as_the_most_private_source(tt, path, mode, expected):
    os.chmod(path, mode)
    tt("run", "texts")
    assert modes_in("termtool-out") == {expected}


def test_so_is_a_metadata_table_and_the_file_behind_a_link(tt):
    write_files("private", {"years.csv": "id,year\na,1\n", "c.txt": "a secret"}).chmod(0o700)
    tt("index", "texts", "--metadata", "private/years.csv", "-o", "table.npz")
    Path("texts/c.txt").symlink_to("../private/c.txt")
    tt("index", "texts", "-o", "link.npz")
    assert mode_of("table.npz") == mode_of("link.npz") == 0o600


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can choose any group")
def test_another_group_gains_nothing_and_a_replaced_file_keeps_its_own(tt):
    os.chown("texts/a.txt", -1, 4321)
    os.chmod("texts/a.txt", 0o640)
    tt("index", "texts", "-o", "i.npz")
    assert mode_of("i.npz") == 0o600
    os.chown("i.npz", -1, 4321)
    tt("index", "texts", "-o", "i.npz")
    assert os.stat("i.npz").st_gid == 4321


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o440])
@pytest.mark.parametrize("line", ["index texts -o out.npz", "kwic king -o out.csv"])
def test_a_replaced_file_keeps_its_mode(tt, line, mode):
    tt("index", "texts")
    tt(*line.split())
    os.chmod(line.split()[-1], mode)
    tt(*line.split())
    assert mode_of(line.split()[-1]) == mode


def test_scratch_is_private():
    with scratch_folder(Path("out.npz")) as folder:
        assert mode_of(folder) == 0o700


@pytest.mark.parametrize(
    "line",
    [
        "kwic king -o out/lines.csv",
        "kwic king -o out/lines.npz",
        "show a --format table -o out/a.txt",
        "erase E(king,1) -o out/erased.npz",
        "similar fool -o out/words.tsv",
        "freq king --by doc -o out/chart.svg",
        "export ppmi -o out/ppmi.mtx",
        "export index -o out/counts.tsv",
        "report -o out/report.html",
    ],
)
def test_a_result_is_as_private_as_its_index(tt, line):
    os.chmod("texts/a.txt", 0o600)
    tt("run", "texts")
    tt(*line.split())
    assert modes_in("out") == {0o600}
