from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import words_of
from matplotlib.figure import Figure

import termtool
from termtool.index.index import Index
from termtool.questions.counts.counts import count_hits, count_hits_by
from termtool.questions.counts.queries import Queries
from termtool.report.charts import dispersion
from termtool.report.charts import rates as charts
from termtool.report.charts.dispersion import draw_dispersion
from termtool.report.charts.rates import draw_frequencies

TEXTS = ["war and war. Peace", "no war here, peace peace", "calm calm war peace", "war peace"]
TABLE = "id,year,side\n0.txt,1901,$x$ <b>\n1.txt,1909,up\n2.txt,1920,up\n3.txt,,up\n"


@pytest.fixture
def index(tt):
    Path("meta.csv").write_text(TABLE)
    tt.index(TEXTS, "--metadata", "meta.csv")
    return Index("termtool-out/index.npz")


def texts(path="chart.svg"):
    return [element.text for element in ElementTree.parse(path).iter() if element.text]


@pytest.mark.parametrize(("by", "label"), [("year", "1909"), ("side", "$x$ <b>")])
def test_a_chart_keeps_its_labels_as_text(tt, index, by, label):
    tt("freq", "war", "_peace", "--by", by, "-o", "chart.svg")
    assert {"war", "_peace", label} <= set(texts())


def test_a_chart_names_its_filters_and_says_how_to_make_it_again(tt, index):
    tt("freq", "war", "--by", "year", "--where", "side=up", "--interval", "-o", "chart.svg")
    said, first = " ".join(texts()), Path("chart.svg").read_bytes()
    assert "3 documents with side=up (11 tokens)" in said and "no value are left out" in said
    assert f"termtool {termtool.__version__}" in said and index.archive.meta["digest"] in said
    (command,) = (text for text in texts() if text.startswith("termtool freq"))
    Path("chart.svg").unlink()
    tt(*words_of(command)[1:])
    assert Path("chart.svg").read_bytes() == first


def test_a_png_has_the_same_metadata(tt, index):
    tt("freq", "*", "--by", "match", "-o", "chart.PNG")
    data = Path("chart.PNG").read_bytes()
    assert data.startswith(b"\x89PNG") and b"--by match" in data
    assert index.archive.meta["digest"].encode() in data


def test_lines_show_the_shares_and_their_intervals(index):
    rows = count_hits_by(index, ["war", "peace"], "year:10", share=True, interval=True)
    axes = Figure().add_subplot()
    remarks = draw_frequencies(axes, rows, "year:10")
    assert [list(line.get_ydata()) for line in axes.lines] == [[0.5, 0.5]] * 2
    interval, none = axes.collections[0].get_segments()
    assert list(interval[:, 1]) == [rows[0].low, rows[0].high] and not len(none)
    assert "A figure from one unit has none." in remarks


def test_a_cross_table_is_drawn_along_its_field_of_numbers(index):
    axes = Figure().add_subplot()
    draw_frequencies(axes, count_hits_by(index, "war", "side,year"), "side", "year")
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["$x$ <b>", "up"]
    assert list(axes.lines[1].get_xdata()) == [1901, 1909, 1920]
    np.testing.assert_equal(axes.lines[1].get_ydata(), [np.nan, 200_000, 250_000])


def test_totals_with_intervals_are_bars(index):
    axes, rows = Figure().add_subplot(), count_hits(index, ["war", "calm"], interval=True)
    draw_frequencies(axes, rows)
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([5e6 / 15, 2e6 / 15])
    drawn = [list(segment[:, 0]) for segment in axes.collections[0].get_segments()]
    assert drawn == [[row.low, row.high] for row in rows]


def test_strips_show_where_the_hits_lie(index):
    figure = Figure()
    draw_dispersion(figure, Queries(index.where("year=1901"), ["war", "peace"], (), "line", "all"))
    steps = [axes.patches[-1].get_data() for axes in figure.axes]
    filled = [np.flatnonzero(each.values != each.baseline).tolist() for each in steps]
    assert filled == [[*range(25), *range(50, 75)], [*range(75, 100)]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("war", "the 2 of 4 documents"),
        ("war --by doc", "the 2 highest of 4 groups"),
        ("* --by year,match", "the 3 highest of 6 series"),
    ],
)
def test_a_chart_says_what_it_has_no_room_for(tt, index, monkeypatch, arguments, message):
    for module in charts, dispersion:
        monkeypatch.setattr(module, "MAX_BARS", 2)
    monkeypatch.setattr(charts, "MAX_SERIES", 3)
    assert message in tt("freq", *arguments.split(), "-o", "chart.svg").err
    assert message in " ".join(texts())


def test_too_many_strips_are_refused(tt, index):
    assert "limit of 10" in tt("freq", *"abcdefghijk", "-o", "chart.svg", code=2).err


@pytest.mark.parametrize("options", ["", "--by match", "--by year,match", "--by year --share"])
def test_a_chart_of_no_hits_is_empty(tt, index, options):
    tt("freq", "zebra", *options.split(), "-o", "chart.svg")
    assert "4 documents (15 tokens)" in " ".join(texts())
