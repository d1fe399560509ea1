questions:
  - "'king []?'"
  - "'king []?' --sort right"
  - "'king []?' --sample 5"
  - "--from out-of-kwic.csv"
stages:
  - [kwic, king, -o, out-of-kwic.csv]
values:
  sort: left
  context: 2
  sample: 2
  from: out-of-kwic.csv
