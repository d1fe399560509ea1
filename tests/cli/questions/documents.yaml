questions:
  - ""
  - "--count 'was []{0,9} the'"
  - --skipped
values:
  count: king
  lexicon: stop.txt
unproven:
  hits: the matcher does not yet look for the longest match
