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

ppmi:

# A look-up that has its arguments runs after the stages.
similar:
  words: [fool]
