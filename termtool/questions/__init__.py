"""The questions that an index or a model answers. Every view asks them here."""
