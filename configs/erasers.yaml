# The paper's example, in which "Bush" follows "George" in some documents and "Kate" in others:
#   termtool run configs/erasers.yaml
# Paths are relative to this file. A section's keys are its command's long options.
dir: ../termtool-out/erasers

# A name stands for its expression, here and on a command line with -c configs/erasers.yaml.
erasers:
  president: 'E(george,2)'
  singer: 'E(kate,2)'
  surname: 'E(bush,1)'
  person: 'president | singer'
  plant: '~E("george bush",0) & ~E("kate bush",0) >> E(bush,4)'

index:
  sources: [../sample_corpora/bush]

# A list runs a command more than once. With a view such as `kwic`, `output` holds rows instead.
erase:
  - expression: 'E(bush,6)'
    output: ../termtool-out/erasers/near-bush.npz  # an index with gaps
  - expression: plant
    kwic: true

tfidf:
  input: ../termtool-out/erasers/near-bush.npz

compare-erasers:
  - expressions: [president, surname]
  - expressions: [president, singer, person, surname]
    output: ../termtool-out/erasers/pairs.npz  # one array a column
  - expressions: [president, surname]
    per-doc: true
    output: ../termtool-out/erasers/by-document.npz
