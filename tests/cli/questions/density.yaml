questions:
  - E(king,10) E(fool,10) -o out/density.npz
values:
  by: folder
