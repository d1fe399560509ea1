"""How often things occur: patterns, documents, terms and n-grams."""
