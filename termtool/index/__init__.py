"""Reading the lossless positional index."""
