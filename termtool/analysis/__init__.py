"""Questions asked of the files: search, duplicates, contrast, evaluation and export."""
