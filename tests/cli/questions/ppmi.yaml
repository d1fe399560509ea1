questions:
  - -o out/ppmi.npz
  - --add-k 0.1 --window 2 --min-count 8 -o out/ppmi.npz
  - --textbook -o out/ppmi.npz
  - --counts counts.csv --min-count 4 -o out/ppmi.npz
redundant: [textbook, adjust]
values:
  window: 3
  discount: 3
  contexts: lemma
  counts: counts.csv
