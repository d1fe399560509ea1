"""How parts of a corpus compare: keywords, changed words and shared wording."""
