questions:
  - "'king []?'"
  - "'king []?' --sort right"
  - "'king []?' --sample 5"
values:
  sort: left
  context: 2
  sample: 2
