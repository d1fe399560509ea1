# The 38 plays: `make demo` fetches them and runs this file.
# Paths are relative to this file. A section's keys are its command's long options.
dir: ../termtool-out

index:
  sources: [../sample_corpora/shakespeare]
  # Only what is spoken. Left in, the label **KING LEAR** makes "lear" a neighbour of "fool".
  exclude:
    - '^\*\*.*\*\*'     # speaker labels
    - '_[^_\s][^_]*_'   # stage directions, which may run over a line end
    - '^\*[^*]+\*'      # the same in Edward III
    - '\[.*?\]'         # asides
    - '^#.*'            # titles, acts and scenes

tfidf:

# The recipe for good neighbours, which docs/formulas.md explains.
ppmi:
  window: 5
  decay: harmonic      # near contexts count for more
  boundary: sentence
  direction: split     # "poor fool" is not "fool, poor"
  discount: 1          # a pair seen once or twice may be chance
  adjust: true         # hold back words that are close to everything, or belong to one play
  min-count: 5

# A look-up that has its arguments runs after the stages.
similar:
  words: [fool]
  top: 10
