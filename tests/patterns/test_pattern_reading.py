import random
from contextlib import suppress

import pytest
from naive_patterns import random_pattern

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_GAP, MAX_SLOTS
from termtool.erasers.algebra import E
from termtool.erasers.evaluation import kept, pattern_eraser
from termtool.erasers.parser import parse, parse_pattern
from termtool.index.building.transient import index_text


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
        ('[pos="N.*"]+', 12, "only [] can repeat"),
        ('"very"* "good"', 7, "only [] can repeat"),
        ("[pos=ADJ]{1,3} man", 10, "only [] can repeat"),
        ("[pos=DET]? man", 10, "only [] can repeat"),
        ("very? good", 5, "no meaning in a bare word"),
        ("a + b", 2, "only [] can repeat"),
        ("a []* b", 5, "endless"),
        ("a []{2,} b", 5, "endless"),
        ("a []{3,1} b", 3, "least length"),
        ("a []{x} b", 5, "length of the gap"),
        (f"a []{{0,{MAX_GAP + 1}}} b", 3, "at most 1,000"),
        ("a []{0,3}", 3, "on each side"),
        ('"a" "b" within s', 9, "`within`"),
        ("a b within <s/>", 5, "`within`"),
        ('"a" [] "b" within 10;', 12, "`within`"),
        ('"a" cut 10', 5, "`cut`"),
        ('<s> "the"', 1, "structures"),
        ('a:[] "b"', 1, "labels"),
        ('"a" @[pos=X]', 5, "labels"),
        ('"a" :: match.text_id="b"', 5, "global constraints"),
        ('("a"|"b") "c"', 1, "groups"),
        ('"a"|"b"', 4, "single bare words"),
        ("{go}", 1, "[lemma=go]"),
        ('[!(pos="N")]', 2, "not supported in a test"),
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
        parse("E(a,1) | E(b []+ c,1)")


def test_slots_are_limited():
    assert parse_pattern("a* " * MAX_SLOTS)
    for text in "a* " * 100_000, "[" + "word=a & " * 100_000:
        with pytest.raises(UsageError, match=f"at most {MAX_SLOTS}"):
            parse_pattern(text)


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
def test_damaged_patterns_are_refused_or_survive_a_round_trip():
    rng, index, survivors = random.Random(1), index_text("a ab ba é"), 0
    pieces = [*"[]{}(),\"'“\\*|&!=%?+;:<@ -.9٣\n\0\ud800İ", "%c", "within s", "", "", ""]
    for _ in range(800):
        text = list(random_pattern(rng)[0].replace("lemma", "word").replace("pos", "word"))
        for _ in range(rng.randint(1, 2)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        for read in (lambda t: pattern_eraser(t, 1)), (lambda t: parse(f"E({t},1)")):
            with suppress(UsageError):
                eraser = read("".join(text))
                survivors += 1
                try:
                    assert parse(str(eraser)) == eraser
                except UsageError as error:
                    pytest.fail(f"{text}: {error}")
                if survivors % 8 == 0:
                    kept(index, eraser)
    assert survivors > 250
