# Dense word vectors, for a corpus of millions of words.
#
#   termtool run configs/word-vectors.yaml --source texts/
#   termtool similar king --model svd
#
# Without --source it reads the sample tales, which are too few to fill 500 dimensions.

index:
  sources:
    - ../sample_corpora/tales/court
    - ../sample_corpora/tales/voyage
    - ../sample_corpora/tales/war

ppmi:
  textbook: true # plain counts suit the SVD better than the settings for sparse neighbours do
  window: 5      # narrower favours words that are alike, and wider words that are related
  decay: linear
  alpha: 1
  shift: 0.5     # below 1, it keeps pairs that are a little rarer than chance
  min-count: 5

svd:
  dims: 500
  power: 0.25    # below 0.5, the first few dimensions count for less
