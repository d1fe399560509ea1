"""How often patterns occur, in all, by group and by document, and how sure those figures are."""
