# The worked examples of Jurafsky and Martin, from tables of counts instead of texts:
#   termtool run configs/textbook.yaml
dir: ../termtool-out/textbook

tfidf:
  counts: ../sample_corpora/textbook/plays.csv

ppmi:
  counts: ../sample_corpora/textbook/words.csv
  alpha: 1  # the book's first table has no context smoothing

terms:
  - doc: Henry V
  - near: cherry
