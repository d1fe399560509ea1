questions:
  - ""
  - "--count 'was []{0,9} the'"
  - --skipped
values:
  count: king
  lexicon: stop.txt
