"""Nearest words, documents and styles, and how well vectors agree with ratings."""
