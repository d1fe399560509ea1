questions:
  - ""
  - ppmi
