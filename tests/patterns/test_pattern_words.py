"""Which tokens a word, a mark or a test means, and what is said when that may surprise."""

import pytest

from termtool.base.errors import DataError, UsageError
from termtool.index.index import Index
from termtool.indexing.transient import index_text
from termtool.patterns.matching import walk
from termtool.patterns.options import MatchOptions
from termtool.patterns.query import bind_pattern

# ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL, and MISC if no space follows.
TREEBANK = """
1 We we PRON PRP Case=Nom|PronType=Int,Prs 4 nsubj
2-3 don't
2 do do AUX VBP Mood=Ind|Tense=Pres 4 aux
3 n't not PART RB _ 4 advmod
4 take take VERB VB _ 0 root
5 her she PRON PRP$ _ 6 nmod
6 saw saw NOUN NN;VV _ 4 obj SpaceAfter=No
7 . . PUNCT . _ 4 punct

1-2 Du
1 De de ADP IN _ 3 case
2 le le DET DT _ 3 det
3 pain pain NOUN NN _ 4 obj
4 saw see VERB VBD Mood=Ind|Tense=Past 0 root
5 du du DET DT _ 4 dep
6 de de ADP IN _ 4 dep
7 le le DET DT _ 4 dep
8 dit dire VERB VBD _ 4 dep SpaceAfter=No
9 -il il PRON PRP _ 8 nsubj
10 jusqu' jusque ADP IN _ 4 dep SpaceAfter=No
11-12 au
11 à à ADP IN _ 4 dep
12 le le DET DT _ 4 dep
13 do do AUX VBP _ 4 dep
14 n't not PART RB _ 4 dep
"""


def conllu(text):
    def line(cells):
        return "\t".join([*[*cells, *"______"][:8], "_", *(cells[8:] or "_")]) if cells else ""

    return "\n".join(line(each.split()) for each in text.splitlines()) + "\n"


@pytest.fixture
def treebank(tt):
    tt.index({"a.conllu": conllu(TREEBANK)})
    return Index("termtool-out/index.npz")


def spans(index, pattern, boundary=None):
    found = bind_pattern(index, pattern, MatchOptions(boundary=boundary)).matches()
    return list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))


def test_a_word_is_found_as_it_was_written(treebank):
    for boundary in "document", "punctuation":
        assert spans(treebank, "don’t take", boundary) == [(1, 4)]  # and not "do n't"
        assert spans(treebank, "du", boundary) == [(6, 8), (10, 11)]  # and not "de le"
        assert spans(treebank, "dit-il|au", boundary) == [(13, 15), (16, 18)]
        assert spans(treebank, "jusqu'au", boundary) == [(15, 18)]
    assert spans(treebank, "de le") == [(6, 8), (11, 13)]
    assert spans(treebank, "[word=du]") == [(10, 11)]
    assert spans(treebank.on_layer("lemma"), "don't") == [(1, 3)]


@pytest.mark.parametrize(
    ("pattern", "starts"),
    [
        ('[xpos="PRP$"]', [4]),
        ('[word="^pain$"]', [8]),
        ("[xpos=VV]", [5]),
        ('[feats="Tense=Past"]', [9]),
        ("[feats=Mood=Ind & feats!=Tense=Past]", [1]),
        ('[feats="PronType=Prs"]', [0]),
        ("[deprel=obj & head.lemma=take]", [5]),
        ("[head.head.lemma=take]", [4]),
        ("[pos=VERB & head.pos!=VERB]", [3, 9]),  # a root has no head that is a verb
        ('[form="[A-Z].*"]', [0, 6]),
        ('[form="le"]', [7, 12, 17]),
        ('[form="au"]', [16]),
    ],
)
def test_tests_on_a_treebank(treebank, pattern, starts):
    assert [start for start, _ in spans(treebank, pattern)] == starts


def test_an_index_without_heads_or_features_is_to_be_built_again(tt):
    tt.index({"a.conllu": conllu("1 go go VERB VB _ _ root")})
    for pattern in "[head.lemma=go]", '[feats="Tense=Past"]':
        with pytest.raises(DataError, match="build it again"):
            bind_pattern(Index("termtool-out/index.npz"), pattern)


def test_a_word_has_its_commonest_label_and_not_its_first(tt):
    rows = ["1 left go VERB", "2 left leave ADJ", "3 left leave ADJ", "4 left side NOUN"]
    rows += ["5 saw see VERB", "6 saw see VERB", "7 saw saw NOUN"]
    tt.index({"a.conllu": conllu("\n".join(rows))})
    lemmas = Index("termtool-out/index.npz").on_layer("lemma")
    assert spans(lemmas, "left") == [(1, 2), (2, 3)]
    assert spans(lemmas, "saw") == [(6, 7)]


def test_a_lemma_that_exists_means_itself(tt):
    rows = ["1 found find VERB", "2 found find VERB", "3 founded found VERB", "4 NY new+york X"]
    tt.index({"a.conllu": conllu("\n".join(rows)).replace("+", " ")})
    lemmas = Index("termtool-out/index.npz").on_layer("lemma")
    assert spans(lemmas, "found") == [(2, 3)] and spans(lemmas, "new york") == [(3, 4)]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("国王给了骑士", [(0, 4), (6, 9)]),
        ("王给", [(0, 2), (6, 8)]),
        ("士", [(3, 4), (8, 9)]),
        ("国王", [(0, 1), (6, 7)]),
        ("骑士一匹马", [(3, 6)]),
    ],
)
def test_chinese_is_found_however_a_tagger_has_cut_it(tt, pattern, found):
    sentences = ["国王 给 了 骑士 一匹 马".split(), "国王 给了 骑士们".split()]
    rows = [
        [f"{n} {w} {w} X X _ 0 dep SpaceAfter=No" for n, w in enumerate(s, 1)] for s in sentences
    ]
    tt.index({"a.conllu": conllu("\n\n".join(map("\n".join, rows)))})
    index = Index("termtool-out/index.npz")
    assert spans(index, pattern) == found
    assert index.tokenizer.terms("国王给了骑士") == ["国王", "给了", "骑士"]


@pytest.mark.parametrize("options", [[], ["--stem", "english", "--fold"], ["--compact"]])
@pytest.mark.parametrize(
    ("pattern", "starts"),
    [
        ('[form="US"]', [0]),
        ("[form=US|Us]", [0, 2]),
        ('[form="us"%c]', [0, 1, 2]),
        ('[form="\\p{Lu}.*"]', [0, 2, 3, 4]),
        ('[form="É.*" & form!="Étés"]', [4]),
        ('[form="(?!US).*s"]', [1, 2, 3, 5]),
        ("[form=*ings]", [5]),
    ],
)
def test_the_form_is_the_token_as_written(tt, options, pattern, starts):
    tt.index(["US us, Us Étés E\u0301te\u0301 " + "long" * 20 + "ings"], *options)
    assert [start for start, _ in spans(Index("termtool-out/index.npz"), pattern)] == starts


@pytest.mark.parametrize(
    ("pattern", "counts"),  # within a document, a sentence, and punctuation
    [
        ('"#" apple', (1, 1, 1)),
        ('so "."', (2, 2, 1)),  # as in CQP, "..." is another mark
        ('so "\\?"', (1, 1, 1)),
        ('"." but', (2, 0, 0)),
        ("<s> but", (3, 3, 2)),
        ('<s> "\\“" but', (1, 1, 1)),
        ("so </s>", (4, 4, 1)),
        ('so "?" "\\”" </s>', (1, 1, 1)),
        ("<p> *", (2, 2, 1)),
        ("* </line>", (3, 3, 2)),
        ("well-met", (2, 2, 2)),
        ("apple, *", (1, 1, 1)),
        ('"met, (and"', (1, 1, 1)),
        ("well met", (2, 2, 1)),
        ("so []* but", (0, 0, 0)),
        ("so but within s", (0, 0, 0)),
    ],
)
@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
def test_marks_and_edges_in_plain_text(pattern, counts):
    index = index_text(
        "#apple apple, so. But so?” “But so... But well-met,\nwell\xa0met, (and\n\nso"
    )
    boundaries = "document", "sentence", "punctuation"
    assert tuple(len(spans(index, pattern, boundary)) for boundary in boundaries) == counts


def test_a_quotation_is_a_token_where_the_index_has_such_tokens(tt):
    tt.index(["so , so, so"], "--tokenizer", "whitespace")
    assert spans(Index("termtool-out/index.npz"), 'so ","') == [(0, 2)]


def test_a_symbol_and_a_star_find_the_tokens_that_keep_the_symbol(tt):
    tt.index(["#a b #c"], "--token-pattern", r"#?\w+")
    assert spans(Index("termtool-out/index.npz"), "#*") == [(0, 1), (2, 3)]


def test_time_does_not_grow_with_the_ways_to_match(monkeypatch):
    index = index_text("a " * 60 + "b")
    assert spans(index, "(a a | a){1,40} ((a)+ | a a)+ b") == [(0, 61)]
    monkeypatch.setattr(walk, "MAX_GAP", 10)
    assert len(spans(index_text("A a a a b. " * 20), "([] [])+ b")) == 20
    with pytest.raises(UsageError, match="give it a bound"):
        spans(index, "(a a)+ b")


SYMBOLS = "C, C++ or C#; (C+) #apple # apple. A+ a + b. However, we, however «so» AT&T at t $5 5"


@pytest.mark.parametrize(
    ("pattern", "starts"),
    [
        ("C", [0, 1, 3, 4]),
        ("C++", [1]),
        ("C+", [4]),
        ("C++|C#", [1, 3]),
        ("C++ or", [1]),
        ("C# or", []),
        ("#apple", [5]),
        ("#*", [5]),
        ("#* apple", [5]),
        ("a # b", []),
        ("apple # apple", [5]),
        ("a+", [7]),
        ("however,", [10]),
        ("we, however", [11]),
        ("however, so", []),
        ("«so»", [13]),
        ('"AT&T"', [14]),
        ("$5", [18]),
    ],
)
def test_characters_typed_with_a_word_are_tested(pattern, starts):
    assert [start for start, _ in spans(index_text(SYMBOLS), pattern)] == starts


TEXT = "Have to, must. However, however C# or #apple apple US us 1984 f(x) word. Big big cat"


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ('[word="US"]', 'write [form="US"], and for any letter case, [word="US"%c]'),
        ('"US" []', 'write [form="US"]'),
        ('[word="[A-Z]+"]', "has capitals"),
        ('[word="[[:upper:]]+"]', "has capitals"),
        ("^big", '[word="^big"]'),
        ("big$", '[word="big$"]'),
        ("/big/", '[word="big"]'),
        ("big OR cat", "write 'big | cat'"),
        ("big NEAR/5 cat", "E(a,5) >> E(b,0)"),
        ('"19.."', '[word="19.."]'),
        ('"(un)known"', "goes in brackets"),
        ('us "[.?]"', '("." | "?")'),
        ("[lemma!=word]", "cannot compare two layers"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(tt, pattern, message):
    tt.index([TEXT], "--lemma", "english")
    assert message in tt("kwic", pattern, code=2).err


@pytest.mark.parametrize(
    "pattern",
    ["C#", '[word="us"]', "US", '"Have"', '[word="US"%c]', '[word="\\W*\\p{L}s"]', '"f(x)"'],
)
def test_nothing_is_said_when_the_answer_is_as_asked(tt, pattern):
    result = tt("kwic", pattern, "--text", TEXT, "--no-header", "--format", "tsv")
    assert result.out and not result.err


def test_a_full_stop_and_a_star_are_refused_with_both_meanings():
    with pytest.raises(UsageError, match=r"write .word\*., and .*, .word\. \*.$"):
        spans(index_text(TEXT), "word.*")
    assert spans(index_text(TEXT), "word. *") == [(14, 16)]


def test_a_test_for_a_contraction_is_told_its_tokens(tt, treebank):
    assert "write it as à le" in tt("freq", '[word="au"]').err


def test_a_pattern_that_needs_only_a_mark_is_told_to_need_a_token(treebank):
    with pytest.raises(UsageError, match=r"write \+ for \*"):
        spans(treebank, '<s> []* "." </s>')
