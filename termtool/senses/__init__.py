"""The order relations around a word, and the groups of documents that they reveal."""
