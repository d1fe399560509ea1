"""Lists of terms, n-grams and collocates."""
