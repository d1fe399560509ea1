"""How erasers stand to one another in one corpus."""
