import json
import random
from collections import Counter
from pathlib import Path

import naive_matcher
import pytest
from conftest import SAMPLES, words_of
from naive_rates import interval

from termtool import Index, UsageError, build_index, count_hits, count_hits_by
from termtool.questions.counts import frequencies, matches

TEXTS = {"a.txt": "war and war. Peace", "b.txt": "no war here at all now", "c.txt": "calm " * 10}
TABLE = 'id,year,"town, land"\na.txt,1901,x\nb.txt,1909,y\nc.txt,1920,y\n'


@pytest.fixture
def wars(tt):
    Path("meta.csv").write_text(TABLE)
    tt.index(TEXTS, "--metadata", "meta.csv")
    return tt


@pytest.fixture
def records(tt):
    """The records that --where 'year<1940' selects of an index of random ones."""
    rng = random.Random(2)
    made = [
        {
            "id": f"d{n}",
            "text": " ".join(
                rng.choices("ab ac ad b c".split(), rng.sample(range(5), 5), k=n % 13)
            ),
            "party": rng.choice(["red", "tory", None]),
            "year": rng.randrange(1900, 1950),
            "author": rng.choice("pqrst"),
        }
        for n in range(60)
    ]
    tt.index({"a.jsonl": "\n".join(map(json.dumps, made))})
    return [record for record in made if record["year"] < 1940]


def values(rows):
    return [tuple(row.values()) for row in rows]


def test_totals_and_dispersion(wars):
    # The documents hold 4, 6 and 10 of the 20 tokens, and 2, 1 and 0 of the 3 hits.
    dp = (abs(2 / 3 - 0.2) + abs(1 / 3 - 0.3) + 0.5) / 2
    assert values(wars.rows("freq", "war", "calm calm", "zebra")) == [
        ("war", 3, 20, 150_000, 2, pytest.approx(dp)),
        ("calm calm", 9, 20, 450_000, 1, 0.5),
        ("zebra", 0, 20, 0, 0, None),
    ]
    assert values(wars.rows("freq", "war", "--where", "year>1905")) == [
        ("war", 1, 16, 62_500, 1, 0.625)
    ]


def test_bins_with_no_hit_have_rows_too(wars):
    assert values(wars.rows("freq", "war", "--by", "year:10")) == [
        ("war", "1900", 3, 10, 300_000, 2),
        ("war", "1920", 0, 10, 0, 0),
    ]


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
@pytest.mark.parametrize("part", [7, 1000])
def test_matches_are_grouped_as_a_counter_groups_them(tmp_path, monkeypatch, part):
    monkeypatch.setattr(matches, "_PART", part)
    rng = random.Random(1)
    documents = naive_matcher.random_treebank(rng, tmp_path / "t.conllu")
    index = build_index(tmp_path / "t.conllu", tmp_path / "index.npz")
    for _ in range(40):
        text, step, is_open = naive_matcher.random_pattern(rng)
        if is_open or "@" in text:
            continue
        hits, docs = Counter(), Counter()
        for sentences in documents:
            symbols = [symbol for sentence in sentences for symbol in sentence]
            tokens = [symbol for symbol in symbols if isinstance(symbol, dict)]
            found = naive_matcher.hits(step, symbols, strict=False, rule="all")
            phrases = [" ".join(t["word"] for t in tokens[start:end]) for start, end in found]
            hits.update(phrases)
            docs.update(set(phrases))
        expected = sorted(((p, n, docs[p]) for p, n in hits.items()), key=lambda r: (-r[1], r[0]))
        for top in 0, 3:
            rows = count_hits_by(index, text, "match", top=top, boundary="document", hits="all")
            assert [(r.group, r.hits, r.docs) for r in rows] == expected[: top or None]


def test_bars_share_a_scale_and_fit_the_terminal(wars, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lines = wars("freq", "calm", "peace", "--by", "year:10", "--format", "table").out.splitlines()
    assert max(map(len, lines)) == 60
    full, tenth = (line.count("█") for line in lines if "█" in line)
    assert tenth == full // 10


def test_top_keeps_the_groups_with_the_most_hits(wars):
    rows = wars.rows("freq", "war|calm", "--by", "year", "--top", 2)
    assert [(row["group"], row["hits"]) for row in rows] == [("1920", 10), ("1901", 2)]
    rows = wars.rows("freq", "peace", "--by", "year", "--top", 2)
    assert [(row["group"], row["hits"]) for row in rows] == [("1901", 1), ("1909", 0)]


def test_a_lemma_by_match_says_how_to_list_its_forms(tt):
    tt("index", SAMPLES / "tagged")
    remedy = tt("freq", "GO", "--layer", "lemma", "--by", "match").err.partition(" count ")[2]
    rows = tt.rows("freq", *words_of(remedy), "--by", "match")
    assert [row["group"] for row in rows] == ["go", "goes", "going", "gone", "went"]


def naive_rows(records, patterns, fields, share, unit, top):
    """The rows of freq --interval, for patterns that are a word or a prefix*."""

    def words(record, pattern):
        return [w for w in record["text"].split() if w.startswith(pattern.rstrip("*"))]

    def value(record, field):
        return record["party"] if field == "party" else str(record["year"] // 20 * 20)

    def lines(pattern, rest, own, match=None):
        """The first field's groups, each parted by the next."""
        found = [w for r in own for w in words(r, pattern) if match in (None, w)]
        if not rest:
            hits = [sum(match in (None, w) for w in words(r, pattern)) for r in own]
            tokens = [len(r["text"].split()) for r in own]
            sizes = [sum(len(words(r, p)) for p in patterns) for r in own] if share else tokens
            x, n = sum(hits), sum(tokens)
            units = zip((r[unit] for r in own), hits, sizes, strict=True)
            shares = [x / sum(sizes) if any(sizes) else None] * share
            usual = x, n, x * 1e6 / n if n else None, sum(map(bool, hits))
            return [(*usual, *shares, *interval(units, 1 if share else 1e6))]
        if rest[0] == "match":
            ranked = sorted(set(found), key=lambda word: (-found.count(word), word))[: top or None]
            return [(w, *line) for w in ranked for line in lines(pattern, rest[1:], own, w)]
        names = sorted({value(r, rest[0]) for r in own}, key=lambda name: (not name, name))
        parts = {name: [r for r in own if value(r, rest[0]) == name] for name in names}
        result = [(n, *line) for n in names for line in lines(pattern, rest[1:], parts[n], match)]
        is_cut = top and len(rest) == 1 and "match" not in fields
        return sorted(result, key=lambda line: -line[1])[:top] if is_cut else result

    return [(p, *line) for p in patterns for line in lines(p, fields, records)]


@pytest.mark.parametrize(("share", "unit", "top"), [(False, "id", 0), (True, "author", 2)])
@pytest.mark.parametrize(
    "by", ["", "party", "match", "party,year:20", "year:20,match", "match,party"]
)
def test_every_figure_is_that_of_the_selected_documents(
    tt, records, monkeypatch, by, share, unit, top
):
    monkeypatch.setattr(matches, "_PART", 50)
    monkeypatch.setattr(frequencies, "_BLOCK", 1)
    options = ["--interval", "--where", "year<1940", *["--share"] * share]
    options += ["--by", by, "--top", top] * bool(by) + ["--unit", unit] * (unit != "id")
    rows = tt.rows("freq", "a*", "b", *options)
    fields = by.split(",") if by else []
    assert list(rows[0]) == [
        *["query", "group", "subgroup"][: 1 + len(fields)],
        *["hits", "tokens", "per_million", "docs", *["dp"] * (not by)],
        *["share"] * share,
        *["low", "high"],
    ]
    expected = naive_rows(records, ["a*", "b"], fields, share, unit, top)
    found = [tuple(value for name, value in row.items() if name != "dp") for row in rows]
    assert found == [pytest.approx(row) for row in expected]


def test_the_rate_of_a_match_is_over_the_selected_tokens(wars):
    rows = wars.rows("freq", "w*", "--by", "match", "--where", "year>1905")
    assert values(rows) == [("w*", "war", 1, 16, 62_500, 1)]


@pytest.mark.parametrize(
    ("options", "hits"), [("--hits all", 3), ("", 2), ("--boundary punctuation", 1)]
)
def test_the_rules_for_hits_hold_in_every_kind_of_count(tt, options, hits):
    tt.index(["not not this but that", "not, then, but"])
    for by in [], ["--by", "folder"], ["--by", "match"]:
        rows = tt.rows("freq", "not []{0,3} but", *by, *options.split())
        assert sum(row["hits"] for row in rows) == hits


def test_matches_that_hold_the_text_many_times_over_are_refused(tt):
    tt.index([("the x " * 400 + "king ") * 10])
    (row,) = tt.rows("freq", "the []+ king", "--by", "match")
    assert (row["hits"], len(row["group"].split())) == (10, 801)
    assert "bound the gap" in tt("freq", "the []+ king", "--by=match", "--hits=all", code=2).err


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("the @[] king", [("old", 2, 2), ("new", 1, 1)]),
        ("king @(of *)? dies", [("(none)", 2, 2), ("of spain", 1, 1)]),
    ],
)
def test_only_a_marked_slot_is_listed(tt, monkeypatch, pattern, expected):
    monkeypatch.setattr(matches, "_PART", 1)
    tt.index(["the old king dies", "the old king of spain dies and the new king dies"])
    rows = tt.rows("freq", pattern, "--by", "match")
    assert [(row["group"], row["hits"], row["docs"]) for row in rows] == expected


def test_one_unit_has_no_interval(wars):
    rows = wars.rows("freq", "war", "--by", "year:10", "--interval")
    assert 0 < rows[0]["low"] < 300_000 < rows[0]["high"] < 1e6
    assert rows[1]["low"] is rows[1]["high"] is None
    assert not wars("freq", "war", "--by", "year:10", "--interval").err
    assert "needs two units" in wars("freq", "war", "--by", "year", "--interval").err


def test_a_lone_pattern_has_no_share_worth_giving(wars):
    assert "only pattern" in wars("freq", "war", "--share").err
    assert not wars("freq", "war|calm", "--share", "--by", "match").err


def test_a_comma_may_be_part_of_the_name_of_a_field(wars):
    rows = wars.rows("freq", "war", "--by", "town, land")
    assert [(row["group"], row["hits"]) for row in rows] == [("x", 2), ("y", 1)]


def test_the_remedy_for_two_by_options_runs(wars):
    remedy = wars("freq", "w*", "--by", "year", "--by", "match", code=2).err.partition(" use ")[2]
    rows = wars.rows("freq", "w*", *words_of(remedy))
    assert [(row["group"], row["subgroup"]) for row in rows] == [("1901", "war"), ("1909", "war")]


def test_a_cross_table_of_too_many_matches_is_refused_with_a_top_that_fits(wars, monkeypatch):
    monkeypatch.setattr(frequencies, "MAX_CROSS_ROWS", 10)
    assert "add --top 3," in wars("freq", "*", "--by", "match,year", code=2).err
    assert len(wars.rows("freq", "*", "--by", "match,year", "--top", 3)) == 9


def test_a_cross_table_with_shares_fits_the_terminal(wars, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    options = "--by", "year:10,match", "--share", "--interval", "--format", "table"
    _, header, first, last = wars("freq", "war|calm", *options).out.splitlines()
    assert header.split() == "group subgroup hits tokens per_million docs share low high".split()
    assert first.split()[:7] == "1900 war 3 10 300000.00 2 1.0000".split() and len(last) <= 80


@pytest.mark.parametrize(
    "stdin",
    [
        "war\nno war\n",
        "\ufeffwar \r\n\r\n\tno war",
        "query\trank\tterm\npeace\t1\twar\npeace\t2\tno war\n",
    ],
)
def test_patterns_come_down_a_pipe(wars, stdin):
    rows = wars.rows("freq", "calm", "-", stdin=stdin)
    assert [(row["query"], row["hits"]) for row in rows] == [
        ("calm", 10),
        ("war", 3),
        ("no war", 1),
    ]


@pytest.mark.parametrize(
    ("stdin", "message"),
    [("\n", "no query"), ("rank\tterm\n", "no query"), ("1\twar\n", "named term")],
)
def test_a_pipe_that_holds_no_patterns_is_refused(wars, stdin, message):
    assert message in wars("freq", "-", stdin=stdin, code=1).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give a word"),
        ("-o x.svg", "give a word"),
        ("war --top 2", "--by match"),
        ("war --unit year", "needs --interval"),
        ("war --by year,Year", "two different"),
        ("war --by year,doc,match", "two different"),
        ("war --by year,", "two different"),
        ("- --text -", "stdin"),
    ],
)
def test_refusals(wars, arguments, message):
    assert message in wars("freq", *arguments.split(), code=2).err


def test_a_unit_needs_an_interval_in_python_too(wars):
    with pytest.raises(UsageError, match="needs --interval"):
        count_hits(Index("termtool-out/index.npz"), "war", unit="year")
