questions:
  - --top 0
  - --ngram 2 --top 0
  - --in E(king,9) --top 0
  - --doc notes --top 0
  - --near king --top 0
  - --near king --measure logdice --top 0
  - --near king --measure logdice --why --top 0
values:
  doc: the-calm
  near: fool
  in: E(fool,3)
  ngram: 2
