"""Every stored file opens with a value for each of today's options, and can be made again."""

import shutil

import numpy as np
import pytest
from conftest import ROOT

import termtool
from termtool.store.archive import Archive

FIXTURES = ROOT / "tests/fixtures"
FILES = sorted(path.relative_to(FIXTURES).as_posix() for path in FIXTURES.rglob("*.npz"))
OPTIONS = {
    "index": termtool.IndexOptions,
    "tfidf": termtool.TfidfOptions,
    "ppmi": termtool.PpmiOptions,
    "svd": termtool.SvdOptions,
    "density": termtool.DensityOptions,
}
PATHS = {"root", "stop_file"}  # no file records these


@pytest.mark.parametrize("name", [name for name in FILES if "rows" not in name])
def test_no_option_is_left_to_todays_default(name):
    archive = Archive(FIXTURES / name)
    declared = {field.name for field, _ in OPTIONS[archive.kind].declared()}
    assert declared - PATHS <= archive.meta["options"].keys(), "add a row to absent_keys.py"


@pytest.mark.parametrize("name", [n for n in FILES if not n.endswith(("index.npz", "rows.npz"))])
def test_the_command_that_mends_a_file_makes_what_it_was(tt, name):
    shutil.copytree((FIXTURES / name).parent, "stored")
    old = Archive(f"stored/{name.rpartition('/')[2]}")
    tt(*old.command, "-i", old.input_path, "-o", "new.npz")
    new = Archive("new.npz")
    for member in set(old.names) - {"meta"}:
        if old[member].dtype.kind == "f":
            np.testing.assert_allclose(new[member], old[member], atol=1e-3, err_msg=member)
        else:
            np.testing.assert_array_equal(new[member], old[member], err_msg=member)
