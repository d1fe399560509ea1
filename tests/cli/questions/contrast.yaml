questions:
  - --a folder=court --top 0 --min-count 3
  - the --a folder=court --top 0
  - the --a folder=court --why --top 0
values:
  b: folder=war
  a: folder=war
  lines: [for, king]
  where: doc!=war/the-last-man-counted.txt
