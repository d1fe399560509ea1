questions:
  - --a folder=court --top 0 --min-count 3
  - --a folder=court --by frequency --top 0
  - --by frequency --reference other/index.npz --top 0
  - the --a folder=court --top 0
  - the --a folder=court --why --top 0
values:
  b: folder=war
  reference: other/index.npz
  ngram: 2
  a: folder=war
