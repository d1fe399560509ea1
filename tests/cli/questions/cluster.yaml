questions:
  - watch
  - watch --summary
  - watch --no-passages
  - --k 3
  - --k 3 --summary
  - --relation 'E(the,5) >= E(king,0)'
  - --relation 'E(a,5) >= E(king,0)' --summary
unproven: [passages]  # the tales are long, so it is the default
values:
  relation: E(a,3) >= E(fool,0)
  k: 4
  seed: [1, 2, 3]
