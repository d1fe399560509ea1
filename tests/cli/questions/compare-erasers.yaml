questions:
  - E(king,5) E(fool,9)
  - E(king,5) E(fool,9) --per-doc
  - E(king,5) E(fool,9) --why
  - "'E(king []?,0)' E(fool,9)"
redundant: [hits]  # a single word has one match under every rule
