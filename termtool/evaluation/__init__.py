"""Scoring word vectors against people's ratings."""
