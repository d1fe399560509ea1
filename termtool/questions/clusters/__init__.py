"""The order relations around a word, and groups of documents: classes, senses and themes."""
