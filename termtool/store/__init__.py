"""The .npz container, its labels and provenance, and the scratch files behind it."""
