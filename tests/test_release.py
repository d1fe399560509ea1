"""The files of an earlier release give the rows that it gave, if asked as CHANGELOG.md says."""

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


def with_steps(command, words):
    """A command line of 1.x, with the flags that bring back the old defaults."""
    steps = {}
    if command in ("kwic", "freq") or "--kwic" in words:
        steps |= {"--boundary": ["document"], "--hits": ["all"]}
    if (command == "kwic" or {"--kwic", "--sort"} & {*words}) and "--punctuation" not in words:
        steps["--no-punctuation"] = []
    if command == "search":
        steps["--exact"] = []
    if "--passages" in words:
        steps["--document-weight"] = ["0"]
    elif command in ("search", "cluster", "relations") and not words[0].startswith("--"):
        steps["--no-passages"] = []
    added = [word for flag, more in steps.items() if flag not in words for word in (flag, *more)]
    return [command, *words, *added]


def take(words, flag):
    """Remove an option from the words, and give its value."""
    place = words.index(flag)
    return [words.pop(place), words.pop(place)][1]


def rows_today(ask, line):
    """The rows of a command line of 1.x, from the commands and columns that have them now."""
    command, *words = shlex.split(line)
    if command == "terms" and "--measure" in words:
        measure, eraser = words[words.index("--measure") + 1], f"E({take(words, '--near')},5)"
        more = [] if "--boundary" in words else ["--boundary", "document"]
        rows = ask("collocates", "--in", eraser, *words, *more, "--hits", "all")
        return [row | {"score": row[measure]} for row in rows]
    if command == "contrast" and "frequency" in words:
        take(words, "--by")
        top, a = int(take(words, "--top")), take(words, "--a")
        b = take(words, "--b") if "--b" in words else a.replace("=", "!=")
        rows = [
            {"side": side, "score": row["ll"]}
            | {k: row[k] for k in ("term", "log_ratio")}
            | {
                f"{name}_{old}": row[f"{name}_{new}"]
                for name in ("count", "docs")
                for old, new in zip(order, "ab", strict=True)
            }
            for side, order, sides in (("a", "ab", (a, b)), ("b", "ba", (b, a)))
            for row in ask("keywords", "--a", sides[0], "--b", sides[1], "--measure", "ll", *words)
        ]
        rows = [
            row | {"log_ratio": -row["log_ratio"]} if row["side"] == "b" else row for row in rows
        ]
        return sorted(rows, key=lambda row: -row["score"])[:top]
    rows = ask(*with_steps(command, words))
    if command == "terms" and "side" in rows[0]:
        return [row | {"term": f"{row['side']}:{row['term']}"} for row in rows]
    return rows


@pytest.mark.parametrize(("version", "place", "line"), LINES)
def test_rows_are_the_releases_on_its_files(tt, version, place, line):
    folder, expected = FIXTURES / f"release-{version}" / place, recorded(version, "rows")[line]
    rows = rows_today(lambda *words: tt.rows(*words, "-d", folder), line)
    columns = set(expected[0])
    if line.startswith("documents"):  # the sources do not lie where they lay
        columns -= {"file"}
    if line.startswith("keywords") and "--ngram" in line:  # 1.2.0's were per million n-grams
        columns -= {"per_million_a", "per_million_b"}
    if not ("--measure" in line or "frequency" in line):
        assert [name for name in rows[0] if name in expected[0]] == list(expected[0])
    assert [{name: row[name] for name in columns} for row in rows] == [
        {name: roughly(row[name]) for name in columns} for row in expected
    ]


@pytest.mark.parametrize(("version", "place"), FOLDERS)
def test_every_file_of_the_release_verifies(tt, version, place):
    folder = FIXTURES / f"release-{version}" / place
    result = tt("info", "--verify", "-d", folder)
    assert result.out.count("\tverified\ttrue") == len(list(folder.glob("*.npz")))
