questions:
  - -o out/tfidf.npz
values:
  counts: counts.csv
