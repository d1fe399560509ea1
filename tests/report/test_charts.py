from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import words_of, write_files
from matplotlib.figure import Figure

import termtool
from termtool import Index
from termtool.questions.corpus import Corpus
from termtool.questions.counts.freq import Freq
from termtool.questions.counts.terms import Terms
from termtool.questions.question import ask
from termtool.report.charts.files import chart_svg, draw

TEXTS = ["war and war. Peace", "no war here, peace peace", "calm calm war peace", "war peace"]
TABLE = "id,year,side\n0.txt,1901,$x$ <b>\n1.txt,1909,up\n2.txt,1920,up\n3.txt,,up\n"


@pytest.fixture
def index(tt):
    Path("meta.csv").write_text(TABLE)
    tt.index(TEXTS, "--metadata", "meta.csv")
    return Index("termtool-out/index.npz")


def drawn(index, question):
    """The chart's panels, its caption, and the rows."""
    figure, answer = Figure(), ask(question, Corpus.of(index))
    answer.rows = list(answer.rows)
    caption = draw(figure, question, answer)
    return figure.axes, caption, answer.rows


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
    tt(*words_of(command)[1:], "-o", "chart.svg")
    assert Path("chart.svg").read_bytes() == first


@pytest.mark.parametrize(("name", "start"), [("chart.PNG", b"\x89PNG"), ("chart.pdf", b"%PDF")])
def test_a_png_and_a_pdf_have_the_same_metadata(tt, index, name, start):
    tt("freq", "*", "--by", "match", "-o", name)
    data = Path(name).read_bytes()
    assert data.startswith(start) and b"--by match" in data
    assert index.archive.meta["digest"].encode() in data


def test_a_chart_names_no_folder(tt, index):
    folder = write_files("private", {"arms.txt": "war\n", "ids.txt": "0.txt\n1.txt\n"}).resolve()
    options = "--lexicon", folder / "arms.txt", "--where", f"doc=@{folder / 'ids.txt'}"
    tt("freq", *options, "--by", "year", "-o", folder / "chart.svg")
    said = " ".join(texts(folder / "chart.svg"))
    assert "--lexicon arms.txt" in said and "private" not in said


@pytest.mark.parametrize(
    ("by", "label"),
    [("year:10", "1900–1909"), ("year:2.5", "1907.5–1910"), ("year:10,year:20", "1920–1939")],
)
def test_a_bin_is_labelled_by_its_range(index, by, label):
    question = Freq(patterns=["war"], by=by)
    assert f">{label}<" in chart_svg(question, ask(question, Corpus.of(index)))[0]


def test_a_ranked_list_is_bars(index):
    (axes,), _, _ = drawn(index, Terms(top=3))
    assert [text.get_text() for text in axes.get_yticklabels()] == ["peace", "war", "calm"]
    assert [bar.get_width() for bar in axes.patches] == [5, 5, 2] and axes.get_xlabel() == "count"


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("terms", "count"),
        ("collocates war --min-count 1", "logdice"),
        ("keywords --a side=up --min-count 1 --min-docs 1", "score"),
        ("similar war", "score"),
        ("search calm", "score"),
    ],
)
def test_any_ranked_list_is_drawn_with_its_command(tt, index, line, label):
    tt("ppmi")
    tt(*line.split(), "-o", "chart.svg")
    assert label in texts() and f"The rows of: termtool {line.split()[0]}" in " ".join(texts())


@pytest.mark.parametrize("line", ["kwic war", "info", "terms --lines war", "terms --no-header"])
def test_other_rows_have_no_chart(tt, index, line):
    assert "chart" in tt(*line.split(), "-o", "x.svg", code=2).err and not Path("x.svg").exists()


def test_threads_draw_the_charts_that_one_does(index):
    def chart(question):
        return chart_svg(question, ask(question, Corpus.of(index)))

    questions = [Terms(top=2), Freq(patterns=["war"], by="side")]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(chart, questions)) == list(map(chart, questions))


def test_lines_show_the_shares_and_their_intervals(index):
    question = Freq(patterns=["war", "peace"], by="year:10", share=True, interval=True)
    (axes,), remarks, rows = drawn(index, question)
    assert [list(line.get_ydata()) for line in axes.lines] == [[0.5, 0.5]] * 2
    interval, none = axes.collections[0].get_segments()
    assert list(interval[:, 1]) == [rows[0].low, rows[0].high] and not len(none)
    assert "A figure from one unit has none." in remarks


def test_a_cross_table_is_drawn_along_its_field_of_numbers(index):
    (axes,), _, _ = drawn(index, Freq(patterns=["war"], by="side,year"))
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["$x$ <b>", "up"]
    assert list(axes.lines[1].get_xdata()) == [1901, 1909, 1920]
    np.testing.assert_equal(axes.lines[1].get_ydata(), [np.nan, 200_000, 250_000])


def test_totals_with_intervals_are_bars(index):
    (axes,), _, rows = drawn(index, Freq(patterns=["war", "calm"], interval=True))
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([5e6 / 15, 2e6 / 15])
    intervals = [list(segment[:, 0]) for segment in axes.collections[0].get_segments()]
    assert intervals == [[row.low, row.high] for row in rows]


def test_strips_show_where_the_hits_lie(index):
    panels, _, _ = drawn(index, Freq(patterns=["war", "peace"], where=["year=1901"]))
    steps = [axes.patches[-1].get_data() for axes in panels]
    filled = [np.flatnonzero(each.values != each.baseline).tolist() for each in steps]
    assert filled == [[*range(25), *range(50, 75)], [*range(75, 100)]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("*", "the 60 of 61 documents"),
        ("* --by doc", "the 60 highest of 61 groups"),
        ("* --by folder,match --top 11", "the 10 highest of 11 series"),
    ],
)
def test_a_chart_says_what_it_has_no_room_for(tt, arguments, message):
    tt.index({f"{n % 2}/{n}.txt": f"w{n}" for n in range(61)})
    assert message in tt("freq", *arguments.split(), "-o", "chart.svg").err
    assert message in " ".join(texts())


def test_too_many_strips_are_refused(tt, index):
    assert "limit of 10" in tt("freq", *"abcdefghijk", "-o", "chart.svg", code=2).err


@pytest.mark.parametrize("options", ["", "--by match", "--by year,match", "--by year --share"])
def test_a_chart_of_no_hits_is_empty(tt, index, options):
    tt("freq", "zebra", *options.split(), "-o", "chart.svg")
    assert "4 documents (15 tokens)" in " ".join(texts())
