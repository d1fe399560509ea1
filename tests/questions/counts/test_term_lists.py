from dataclasses import asdict
from pathlib import Path

import pytest

import termtool
from termtool import TermListOptions

TAGGED = [
    "The/the/DET old/old/ADJ woman/woman/NOUN went/go/VERB home/home/ADV",
    "A/a/DET young/young/ADJ woman/woman/NOUN goes/go/VERB home/home/ADV",
    "The/the/DET part/part/NOUN to/to/PART go/go/VERB",
    "More/more/ADJ women/woman/NOUN",
]


def counts(tt, *options):
    return {row["term"]: row["count"] for row in tt.rows("terms", *options)}


@pytest.fixture
def tagged(tt):
    def row(number, token):
        return "\t".join([str(number), *token.split("/"), *"______"]) + "\n"

    sentences = ("".join(row(*each) for each in enumerate(s.split(), 1)) for s in TAGGED)
    tt.index({"a.conllu": "\n".join(sentences)})


@pytest.mark.parametrize("question", [[], ["--doc", "the-calm"], ["--near", "king"]])
@pytest.mark.parametrize("floors", [(1, 1), (3, 1), (1, 3)])
def test_every_list_takes_the_filters(tt, tales, question, floors):
    everything = tt.rows("terms", "-d", tales, *question, "--top", 0)
    passing = [r for r in everything if r["count"] >= floors[0] and r["docs"] >= floors[1]]
    first, second, *rest = passing
    Path("stops.txt").write_text(second["term"].upper())
    filters = "--min-count", floors[0], "--min-docs", floors[1], "--stop-file", "stops.txt"
    rows = tt.rows("terms", "-d", tales, *question, *filters, "--stop-words", first["term"])
    assert rows == [row for row in rest if row["term"] not in (first["term"], second["term"])][:20]


def test_a_context_with_a_side_is_filtered_by_its_term(tt):
    tt.index(["the poor fool saw Ann and a dog", "x y z"])
    tt("ppmi", "--direction", "split", "--min-count", 1, "--window", 2)
    rows = tt.rows("terms", "--near", "fool", "--stop-list", "english", "--no-names")
    assert {(row["term"], row["side"]) for row in rows} == {("poor", "left"), ("saw", "right")}


def test_a_document_s_telling_words_are_no_numbers_unless_they_are_asked_for(tt):
    tt.index(["In 1862, 1862 and 1862 the war", "In the peace"])
    tt("tfidf", "--min-count", 1)
    assert list(counts(tt, "--doc", "0")) == ["and", "war"]
    assert list(counts(tt, "--doc", "0", "--numbers")) == ["1862", "and", "war"]


def test_layers_are_counted(tt, tagged):
    assert counts(tt, "--layer", "lemma", "--ngram", 2, "--top", 2) == {"go home": 2, "woman go": 2}
    assert counts(tt, "--layer", "pos", "--ngram", 3, "--top", 1) == {"ADJ NOUN VERB": 2}
    assert counts(tt, "--in", "E([lemma=go],0)") == {"go": 1, "goes": 1, "went": 1}
    assert counts(tt, "--layer", "pos", "--stop-list", "english", "--stop-words", "det,verb") == {
        "NOUN": 4,
        "ADJ": 3,
        "ADV": 2,
        "PART": 1,
    }


def test_a_bare_word_is_a_lemma_or_a_tag_if_it_can_be_and_otherwise_a_word(tt, tagged):
    assert counts(tt, "--in", "E(went,0)", "--layer", "lemma") == {"go": 3}
    assert counts(tt, "--in", "E(woman,1,0)", "--layer", "pos") == {"ADJ": 2, "NOUN": 2}
    assert counts(tt, "--in", "E([pos=ADJ] wom*,0)", "--layer", "pos") == {"ADJ": 3, "NOUN": 3}
    assert counts(tt, "--in", "E(noun|adv,0)", "--layer", "pos") == {"NOUN": 4, "ADV": 2}
    assert counts(tt, "--in", "E(part,0)", "--layer", "pos") == {"PART": 1}
    assert counts(tt, "--in", "E([word=part],0)", "--layer", "pos") == {"NOUN": 1}


def test_a_matrix_must_be_of_the_layer_that_is_asked_for(tt, tagged):
    tt("ppmi", "--min-count", 1)
    question = "--near", "home", "--layer", "lemma"
    assert "--layer lemma to `termtool ppmi`" in tt("terms", *question, code=2).err
    tt("ppmi", "--min-count", 1, "--layer", "lemma")
    assert "go" in counts(tt, *question)
    assert "go" not in counts(tt, *question, "--stop-words", "went")


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("--doc the-calm --near king", "does not go with --doc"),
        ("--doc the-calm --in E(king,2)", "--where doc=ID"),
        ("--near king --in E(king,2)", "does not go with --near"),
        ("--doc the-calm --ngram 2", "--where doc=ID"),
        ("--boundary line", "add --in or --ngram"),
        ("--numbers", "is for --doc"),
        ("--near king|queen", "use `termtool collocates"),
        ("--near *king", "use `termtool collocates"),
        ("--near king --ngram 2", "use --in"),
        ("--near king --boundary line", "give it to `termtool ppmi`"),
        ("--near king --where folder=war", "give it to `termtool ppmi`"),
        ("--ngram 21", "limit of 20"),
    ],
)
def test_options_that_do_not_go_together_get_a_remedy(tt, tales, line, remedy):
    assert remedy in tt("terms", "-d", tales, *line.split(), code=2).err


def test_an_eraser_may_be_one_that_the_config_names(tt, tales):
    plain = tt.rows("terms", "-d", tales, "--in", "E(king,2)", "--ngram", 2)
    Path("termtool.yaml").write_text("erasers:\n  royal: E(king,2)\n")
    assert tt.rows("terms", "-d", tales, "--in", "royal", "--ngram", 2) == plain


def test_the_api_gives_the_commands_rows(tt, tales):
    index, options = termtool.Index(tales / "index.npz"), TermListOptions(ngram=2)
    rows = termtool.frequent_terms(index, options, within=termtool.E("king", 3))
    assert list(map(asdict, rows)) == tt.rows(
        "terms", "-d", tales, "--in", "E(king,3)", "--ngram", 2
    )
    with pytest.raises(termtool.UsageError, match="--ngram does not go with --near"):
        termtool.collocates(termtool.open_model(tales / "ppmi.npz"), "king", options)


@pytest.mark.parametrize("line", ["", "--ngram 2", "--in E(the,2)"])
def test_no_numbers_drops_rows_from_every_list(tt, line):
    tt.index(["In 1599 the 2nd fleet sailed home."])
    line = "terms", *line.split(), "--min-count", 1
    rows = tt.rows(*line)
    words = [row for row in rows if not any(map(str.isdigit, row["term"]))]
    assert tt.rows(*line, "--no-numbers") == words != rows


def test_no_names_warns_when_it_takes_the_nouns_too(tt):
    tt.index(["der Hund sieht die Katze und der Hund bellt"])
    assert "drops 33% of the tokens, such as hund, katze" in tt("terms", "--no-names", "-q").err
    tt.index(["the dog sees the cat and so Rex barks"])
    assert not tt("terms", "--no-names").err


def test_a_stop_list_of_another_language_gets_a_warning(tt):
    tt.index(["le chat est dans la maison " * 100])
    assert "drops only 0.0%" in tt("terms", "--stop-list", "english").err
    assert not tt("terms", "--stop-list", "french").err
