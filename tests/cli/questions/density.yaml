questions:
  - E(king,10) E(fool,10) -o out/density.npz
  - "'E(king []?,0)' E(fool,10) -o out/density.npz"
redundant: [hits]  # a single word has one match under every rule
values:
  by: folder
