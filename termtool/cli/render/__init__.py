"""How rows, explanations and messages are written out."""
