questions:
  - --top 0
  - --ngram 2 --top 0
  - --in E(king,9) --top 0
  - --in 'E(the []{0,4} the|king,1)' --top 0
  - --doc notes --top 0
  - --near king --top 0
# The hits of a single word never nest, and --doc leaves out numbers anyway.
redundant: [hits, no-numbers]
values:
  lines: king
  doc: the-calm
  near: fool
  in: E(fool,3)
  ngram: 2
