"""A program that was written against an earlier release still works, and gets the same rows."""

import json
import shlex
from functools import cache

import numpy as np
import pytest
import release
from conftest import ROOT

from termtool.cli.main import execute
from termtool.store.archive import Archive

FIXTURES = ROOT / "tests/fixtures"
FOLDERS = [(version, place) for version, places in release.RELEASES.items() for place in places]
LINES = [
    (version, place, line)
    for version, place in FOLDERS
    for line in release.lines_of(release.RELEASES[version][place][1])
]
each_release = pytest.mark.parametrize("version", release.RELEASES)


def recorded(version, name):
    return json.loads((FIXTURES / f"release-{version}/{name}.json").read_text())


def roughly(cell):
    """Clusters and SVD vectors are in single precision, whose rounding varies by machine."""
    return pytest.approx(cell, rel=1e-4, abs=1e-9) if type(cell) is float else cell


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """A function that gives a release's folder, built anew by today's code."""

    @cache
    def built(version, place):
        out = tmp_path_factory.mktemp("fresh")
        for stage in release.RELEASES[version][place][0]:
            assert execute([*map(str, stage), "-q", "-d", str(out)]) == 0
        return out

    return built


@each_release
def test_commands_keep_their_flags_keys_and_defaults(version):
    current = release.commands()
    for command, parameters in recorded(version, "commands").items():
        for key, old in parameters.items():
            new, where = current[command][key], f"{command} {key}"
            for fact in "spellings", "choices":
                assert set(old[fact]) <= set(new[fact]), where
            assert new["required"] <= old["required"] and new["many"] >= old["many"], where
            assert all(new[f] == old[f] for f in ("argument", "flag", "default")), where


@each_release
def test_public_names_take_the_calls_that_they_took(version):
    current = release.signatures()
    for name, parameters in recorded(version, "signatures").items():
        by_name = {new[0]: new for new in current[name]}
        for number, (key, kind, default) in enumerate(parameters):
            new = by_name.pop(key)
            assert new[1] == kind and default in (None, new[2]), f"{name} {key}"
            assert kind == "KEYWORD_ONLY" or current[name][number] == new, f"{name} {key}"
        assert all(default is not None for _, _, default in by_name.values()), name


@pytest.mark.parametrize(("version", "place", "line"), LINES)
def test_rows_are_the_releases_on_its_files_and_on_fresh_ones(tt, fresh, version, place, line):
    expected = recorded(version, "rows")[line]
    assert expected
    for folder in FIXTURES / f"release-{version}" / place, fresh(version, place):
        rows = tt.rows(*shlex.split(line), "-d", folder)
        assert list(map(list, rows)) == list(map(list, expected))
        assert rows == [{key: roughly(cell) for key, cell in row.items()} for row in expected]


@pytest.mark.parametrize("kind", ["index", "tfidf", "ppmi"])
@pytest.mark.parametrize(("version", "place"), FOLDERS)
def test_stages_write_the_arrays_that_the_release_wrote(fresh, version, place, kind):
    """Members may be added. Compressed ones are compared unpacked, since Zstandard may change."""
    folders = FIXTURES / f"release-{version}" / place, fresh(version, place)
    with Archive(folders[0] / f"{kind}.npz") as old, Archive(folders[1] / f"{kind}.npz") as new:
        old.verify()
        assert old.meta["format"] == new.meta["format"]
        for name in set(old.names) - {"meta"}:
            assert old[name].dtype == new[name].dtype, name
            if old[name].dtype.kind == "f":
                np.testing.assert_allclose(new[name], old[name], rtol=1e-6, err_msg=name)
            else:
                np.testing.assert_array_equal(new[name], old[name], name)
