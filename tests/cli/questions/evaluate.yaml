questions:
  - pairs.tsv
  - pairs.tsv --why
values:
  rating-field: 4
