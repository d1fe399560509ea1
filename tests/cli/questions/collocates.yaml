questions:
  - king --top 0 --min-count 1
  - "'the []{0,4} the|king' --why --top 0"
  - king fool --top 0 --min-count 1
values:
  span: 1,2
  only: s*
unproven: [hits]  # it acts only on patterns with repeats
