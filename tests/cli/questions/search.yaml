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
unproven: [queries]  # it takes the place of the words
