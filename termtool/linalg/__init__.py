"""Linear algebra that knows nothing of text: sparse rows, tiles, Lanczos, k-means and top-k."""
