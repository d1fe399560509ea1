import random
from contextlib import suppress

import pytest
from naive_matcher import random_pattern

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_GAP, MAX_SLOTS
from termtool.erasers.algebra import E
from termtool.erasers.evaluation import kept
from termtool.erasers.parser import parse
from termtool.indexing.transient import index_text
from termtool.patterns.reading import parse_pattern


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("on  the other hand,1", '"on the other hand",1'),
        ('"new" "york",1', '"new york",1'),
        ("woman,2,0", "woman,2,0"),
        ("woman,2,2", "woman,2"),
        ("*ness,1", "*ness,1"),
        ('"*ness",1', '"*ness",1'),
        ("a [ ] { , 3 } b []? c []{2,2},1", "a []{0,3} b []{0,1} c []{2},1"),
        ("[]{2},1", "[]{2},1"),
        ("have to | must,1", "(have to | must),1"),
        ('("a"|"b"){1,} []{0,} [pos=X]{0,1} (c){1},1', '("a" | "b")+ []* [pos=X]? (c),1'),
        (
            '<s> @[!!!( pos=A|pos=B)&!pos=C] "," within <s/>;,1',
            '<s> @[!(pos=A | pos=B) & pos!=C] "," within s,1',
        ),
        ("a b within s,1", "a b within s,1"),
        ("a within sentence,1", '"a within sentence",1'),
        ("[] within sentence,1", "[] within s,1"),
        ("@[],1", "@[],1"),
        ("[feats=Tense=Past],1", "[feats=Tense=Past],1"),
        ("[ POS = ADJ | NOUN ],1", "[pos=ADJ|NOUN],1"),
        ("[pos=ADJ|lemma!=go&word=“a,b)”],1", '[pos=ADJ | lemma!=go & word="a,b)"],1'),
        ("[word='a\"b' %c],1", '[word="a\\"b"%c],1'),
        ('[word=="a.b"],1', '[word="a\\.b"],1'),
    ],
)
def test_spellings(typed, printed):
    assert str(parse(f"E({typed})")) == f"E({printed})"
    assert parse(f"E({typed})") == parse(f"E({printed})")


@pytest.mark.parametrize("word", ["[king]", "colou?r", "c++", "{a}", "a::b", "x;", "@[a"])
def test_a_lone_word_in_an_eraser_is_literal(word):
    assert parse(f"E({word},1)") == E(word, 1)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("", 1, "expected a word"),
        ("very? good", 5, "no meaning in a bare word"),
        ("king OR queen", 6, "king | queen"),
        ("king NOT queen", 6, "~E(a,5) >> E(b,0)"),
        ("*,000", 2, "[word=*,000]"),
        ("a + b", 2, "as in (a)+"),
        ("a []{3,1} b", 3, "least count"),
        ("a []{x} b", 5, "how often"),
        ("a []{,} b", 5, "how often"),
        (f"a []{{0,{MAX_GAP + 1}}} b", 3, "at most 1,000"),
        ("[pos=DET]?", 1, "no token at all"),
        ("(a | []*) <s>", 1, "no token at all"),
        ("a (b c){200}", 3, "written out"),
        ("a (([]{2,9}){2,900}){2,900}", 4, "written out"),
        ("(" * 30 + "a", 21, "levels deep"),
        ("[" + "(" * 30, 21, "levels deep"),
        ("a (b | c", 9, "to close the '(' at column 3"),
        ("a (b | ) c", 7, "expected a word"),
        ("(un)?known", 1, "whole tokens"),
        ("colo(u)r", 5, "whole tokens"),
        ("@[] a @[]", 7, "only one slot"),
        ("MU(meet a b -3 3)", 1, "`meet`"),
        ('"a" within <text_id/>', 5, "`within`"),
        ('"a" [] "b" within 10;', 12, "`within`"),
        ('"a" cut 10', 5, "`cut`"),
        ('<np> "the"', 1, "structures"),
        ('a:[] "b"', 1, "labels"),
        ('"a" :: match.text_id="b"', 5, "global constraints"),
        ("{go}", 1, "[lemma=go]"),
        ('[!(pos="N"]', 11, "to close the '(' at column 3"),
        ('[lemma contains "a"]', 2, "`contains`"),
        ('[word="a"%d]', 10, "flag %d"),
        ("[pos=ADJ", 9, "to close the '[' at column 1"),
        ("[pos=]", 6, "expected a value"),
        ('[pos="N]', 6, "closing quote"),
        ("the king%c", 5, "after a quoted value"),
        ("[king]", 2, "expected a test"),
        ("E(king,5)", 1, "this is an eraser"),
    ],
)
def test_refusals_name_the_construct_and_its_column(text, column, message):
    with pytest.raises(UsageError) as caught:
        parse_pattern(text)
    first, _, caret = str(caught.value).split("\n")
    assert first.startswith(f"column {column} of the pattern") and message in first
    assert caret == " " * (column + 1) + "^"


def test_columns_inside_an_eraser_count_from_its_start():
    with pytest.raises(UsageError, match="column 16 of the expression"):
        parse("E(a,1) | E(b []{+ c,1)")


def test_a_number_with_a_comma_is_not_taken_for_a_width():
    with pytest.raises(UsageError, match="goes in quotes"):
        parse("E(1,000,5)")


def test_slots_are_limited():
    assert parse_pattern("a* " * MAX_SLOTS)
    for text in "a* " * 100_000, "[" + "word=a & " * 100_000:
        with pytest.raises(UsageError, match=f"at most {MAX_SLOTS}"):
            parse_pattern(text)


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
def test_damaged_patterns_are_refused_or_survive_a_round_trip():
    rng, index, survivors = random.Random(1), index_text("a ab ba é"), 0
    pieces = [*"[]{}(),\"'“\\*|&!=%?+;:<@ -.9٣\n\0\ud800İ", "%c", "within s", "", "", ""]
    for _ in range(400):
        text = list(random_pattern(rng)[0].replace("lemma", "word").replace("pos", "word"))
        for _ in range(rng.randint(1, 2)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        for read in (lambda t: E(parse_pattern(t), 1)), (lambda t: parse(f"E({t},1)")):
            with suppress(UsageError):
                eraser = read("".join(text))
                survivors += 1
                try:
                    assert parse(str(eraser)) == eraser
                except UsageError as error:
                    pytest.fail(f"{text}: {error}")
                if survivors % 8 == 0:
                    kept(index, eraser)
    assert survivors > 125
