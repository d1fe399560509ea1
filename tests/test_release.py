"""A program that was written against an earlier release still works, and gets the same rows."""

import json
import shlex

import pytest
import release
from conftest import ROOT

FIXTURES = ROOT / "tests/fixtures"
FOLDERS = [(version, place) for version, places in release.RELEASES.items() for place in places]
LINES = [
    (version, place, line)
    for version, place in FOLDERS
    for line in release.lines_of(release.RELEASES[version][place][1])
]


def recorded(version, name):
    return json.loads((FIXTURES / f"release-{version}/{name}.json").read_text())


def roughly(cell):
    """Clusters and SVD vectors are in single precision, whose rounding varies by machine."""
    return pytest.approx(cell, rel=1e-4, abs=1e-9) if type(cell) is float else cell


@pytest.mark.parametrize(("version", "place", "line"), LINES)
def test_rows_are_the_releases_on_its_files(tt, version, place, line):
    expected = recorded(version, "rows")[line]
    assert expected
    rows = tt.rows(*shlex.split(line), "-d", FIXTURES / f"release-{version}" / place)
    assert list(map(list, rows)) == list(map(list, expected))
    if line.startswith("documents"):  # the sources do not lie where they lay
        rows, expected = ([{**row, "file": ""} for row in each] for each in (rows, expected))
    assert rows == [{key: roughly(cell) for key, cell in row.items()} for row in expected]


@pytest.mark.parametrize(("version", "place"), FOLDERS)
def test_every_file_of_the_release_verifies(tt, version, place):
    folder = FIXTURES / f"release-{version}" / place
    result = tt("info", "--verify", "-d", folder)
    assert result.out.count("\tverified\ttrue") == len(list(folder.glob("*.npz")))
