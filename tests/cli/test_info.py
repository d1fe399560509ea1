def test_a_stop_list_is_named_and_its_words_are_left_out(tt):
    tt.index(["the king", "the fool"])
    tt("tfidf", "--stop-list", "english")
    shown = tt("info", "tfidf").out
    assert "english" in shown and "yourselves" not in shown
