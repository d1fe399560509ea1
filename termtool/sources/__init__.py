"""From paths to documents: finding files, archives, decoding and tables."""
