questions:
  - --threshold 0.01
  - --threshold 0.01 --why
values:
  max-docs: 2
  passages: 1
  shingle: 5
