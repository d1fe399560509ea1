"""Nearest words and documents, and the source lines behind their scores."""
