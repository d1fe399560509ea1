from conftest import SAMPLES


def test_two_patterns_with_the_same_hits_are_not_told_to_lower_the_count(tt):
    tt("index", SAMPLES / "tagged")
    err = tt("collocates", "woman", "[lemma=woman]", "--by", "relation", "--min-count", 1).err
    assert "nothing parts them" in err and "--min-count" not in err
