"""The lossless positional index, and how it is built."""
