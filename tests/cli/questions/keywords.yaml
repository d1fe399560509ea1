questions:
  - --a folder=court --top 0
  - --a folder=court --ngram 2 --why --top 0 --min-count 8
  - --a folder=court --reference other/index.npz --top 0
values:
  a: doc!=court/notes.txt
  b: folder=war
  reference: other/index.npz
  ngram: 2
  unit: year
  lines: [king, the king]
