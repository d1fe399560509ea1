"""Patterns that are valid, but would count something else than was meant."""

import pytest

ROWS = [
    "1-2 Du _ _ _",
    "1 De de ADP _",
    "2 le le DET Gender=Masc|Number=Sing",
    "3 pain pain NOUN Gender=Masc|Number=Sing",
    "4 --et et PUNCT _",
    *(f"{n} taxes tax NOUN Number=Plur" for n in range(5, 17)),
    "17 taxes taxes NOUN Number=Plur",
]


@pytest.fixture
def treebank(tt):
    cells = (row.split() for row in ROWS)
    lines = ["\t".join([*row[:4], "_", row[4], *"____"]) for row in cells]
    tt.index({"a.conllu": "\n".join(lines) + "\n\n"})


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ('[word=",|pain"]', "cannot match its mark"),
        ("[pos=PUNCT]", "only mistagged words"),
        ('[feats="Gender=Masc|Number=Plur"]', '[feats="Gender=Masc" & feats="Number=Plur"]'),
        ("pain_NOUN", "[word=pain & pos=NOUN]"),
    ],
)
def test_it_is_refused(tt, treebank, pattern, message):
    assert message in tt("freq", pattern, code=2).err


@pytest.mark.parametrize("regex", ["Du", "[Dd]u", "(Du|au)"])
def test_a_contraction_is_found_however_it_is_spelt_out(tt, treebank, regex):
    result = tt("freq", f'[form="{regex}"]', "--no-header")
    assert result.out.split("\t")[1] == "1" and not result.err
    assert "the bare word du" in tt("freq", f'[form="{regex}"] pain', code=2).err


def test_to_rule_out_punctuation_earns_no_warning_but_a_misspelt_tag_does(tt):
    tt.index({"a.conllu": "1\tdogs\tdog\tNOUN\t_\t_\t0\troot\t_\t_\n\n"})
    assert not tt("freq", '[pos!="PUNCT"]').err
    assert '"NUON"] is not in' in tt("freq", '[pos="NOUN|NUON"]').err
    assert "NUON" in tt("freq", '[pos!="NUON"]').err
