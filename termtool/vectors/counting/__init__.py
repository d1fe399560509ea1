"""The raw counts that tf-idf and PPMI weight, from an index or from a user's table."""
