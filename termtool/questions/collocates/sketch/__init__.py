"""The word sketch: a word's collocates by grammatical relation, from an index of parsed text."""
