questions:
  - "'was []{0,9} the'"
  - "'was []{0,9} the' --by folder"
  - "'was []{0,9} the' --by match"
values:
  by: narrator
