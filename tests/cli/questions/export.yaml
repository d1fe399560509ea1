questions:
  - index
  - -i other/ppmi.npz
  - svd -o out/vectors.tsv
