"""Readers of files that mark their own tokens, with lemmas and tags."""
