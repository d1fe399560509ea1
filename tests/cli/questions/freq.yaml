questions:
  - "'was []{0,9} the' king"
  - "'was []{0,9} the' king --by folder --interval"
  - "'was []{0,9} the' king --by match --share"
  - "'was []{0,9} the' king --by folder,match"
  - --from kings.csv --by match
values:
  from: kings.csv
  lines: king
  by: narrator
  unit: narrator
  lexicon: stop.txt
stages:
  - [kwic, "king*|paid", -o, kings.csv]
