questions:
  - old king
  - old king --model tfidf
  - old king --model density
  - old king --require 'king []{0,20} he'
  - old king --passages
  - old king --passages --why
values:
  queries: queries.tsv
  require: crown
  k1: 2
  b: 0.1
redundant: [exact, model]  # tf-idf has no families, and BM25 is the default
unproven: [queries]  # it takes the place of the words
