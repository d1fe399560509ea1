# An index, its matrices and a few look-ups on the sample tales. It needs no network:
#   termtool run configs/tales.yaml
# Paths are relative to this file. A section's keys are its command's long options.
dir: ../termtool-out

index:
  sources: [../sample_corpora/tales]  # its metadata.csv gives title, year and narrator, for --where

tfidf:  # an empty section runs with the defaults

# A list runs a command more than once; `output` and `input` wire one run to another.
ppmi:
  - window: 4
  - where: [folder=voyage]
    decay: linear
    min-count: 3
    stop-words: [a, and, of, the, to]
    output: ../termtool-out/voyage.npz

similar:
  - words: [fool]
    top: 5
  - words: [ship]
    input: ../termtool-out/voyage.npz
    output: ../termtool-out/ship.tsv
