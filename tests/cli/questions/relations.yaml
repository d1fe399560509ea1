questions:
  - watch
unproven: [passages]  # the tales are long, so it is the default
