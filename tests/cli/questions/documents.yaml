questions:
  - ""
  - "--count 'was []{0,9} the'"
  - --by folder
  - --skipped
values:
  lines: notes
  by: narrator
  count: king
  lexicon: stop.txt
