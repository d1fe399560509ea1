NGRAMS_STAY_INSIDE = "changes nothing, as an n-gram never crosses the end of a sentence; drop it"
