"""The stored text: passages and their lines, spellings, and the units that it falls into."""
