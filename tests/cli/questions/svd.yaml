questions:
  - --dims 5 -o out/svd.npz
unproven: [seed]  # the start moves only the last digits of a converged answer
