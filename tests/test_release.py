"""A program that was written against release 1.0.0 still works, and gets the same rows."""

import json
import shlex

import numpy as np
import pytest
import release
from conftest import ROOT

from termtool.cli.main import execute

RECORDED = ROOT / "tests/fixtures/release-1.0.0"


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text())


def roughly(cell):
    """Clusters and SVD vectors are in single precision, whose rounding varies by machine."""
    return pytest.approx(cell, rel=1e-4, abs=1e-9) if type(cell) is float else cell


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    out = tmp_path_factory.mktemp("fresh")
    for stage in release.STAGES:
        assert execute([*map(str, stage), "-q", "-d", str(out)]) == 0
    return out


def test_commands_keep_their_flags_keys_and_defaults():
    current = release.commands()
    for command, parameters in recorded("commands").items():
        for key, old in parameters.items():
            new, where = current[command][key], f"{command} {key}"
            for fact in "spellings", "choices":
                assert set(old[fact]) <= set(new[fact]), where
            assert new["required"] <= old["required"] and new["many"] >= old["many"], where
            assert all(new[f] == old[f] for f in ("argument", "flag", "default")), where


def test_public_names_take_the_calls_that_they_took():
    current = release.signatures()
    for name, parameters in recorded("signatures").items():
        by_name = {new[0]: new for new in current[name]}
        for number, (key, kind, default) in enumerate(parameters):
            new = by_name.pop(key)
            assert new[1] == kind and default in (None, new[2]), f"{name} {key}"
            assert kind == "KEYWORD_ONLY" or current[name][number] == new, f"{name} {key}"
        assert all(default is not None for _, _, default in by_name.values()), name


@pytest.mark.parametrize("line", release.LINES)
def test_rows_are_those_of_the_release_on_its_files_and_on_fresh_ones(tt, fresh, line):
    expected = recorded("rows")[line]
    assert expected
    for folder in RECORDED, fresh:
        rows = tt.rows(*shlex.split(line), "-d", folder)
        assert list(map(list, rows)) == list(map(list, expected))
        assert rows == [{key: roughly(cell) for key, cell in row.items()} for row in expected]


@pytest.mark.parametrize("kind", ["index", "tfidf", "ppmi"])
def test_stages_write_the_arrays_that_the_release_wrote(fresh, kind):
    with np.load(RECORDED / f"{kind}.npz") as old, np.load(fresh / f"{kind}.npz") as new:
        assert set(old.files) == set(new.files)
        for name in set(old.files) - {"meta"}:
            assert old[name].dtype == new[name].dtype, name
            if old[name].dtype.kind == "f":
                np.testing.assert_allclose(new[name], old[name], rtol=1e-6, err_msg=name)
            else:
                np.testing.assert_array_equal(new[name], old[name], name)
