questions:
  - E(king,5) E(fool,9)
  - E(king,5) E(fool,9) --per-doc
  - E(king,5) E(fool,9) --why
