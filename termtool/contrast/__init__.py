"""Comparing two parts of a corpus."""
