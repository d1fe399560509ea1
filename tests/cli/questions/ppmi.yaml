questions:
  - -o out/ppmi.npz
  - --add-k 0.1 --window 2 --min-count 8 -o out/ppmi.npz
values:
  counts: counts.csv
