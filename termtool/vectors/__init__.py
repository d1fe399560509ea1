"""Labelled matrices: counting, tf-idf, PPMI, SVD, and nearest rows."""
