"""How an index is written: shards from workers, joined into one file."""
