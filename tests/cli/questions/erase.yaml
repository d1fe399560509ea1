questions:
  - "'E(king []?,9)'"
  - "'E(king []?,9)' --sample 5"
  - "'E(king []?,9)' --kwic"
  - "'E(king []?,9)' --sort right"
  - "'E(king []?,9)' --count"
  - "'E(king []?,9)' --by folder"
  - "'E(king []?,9)' --total"
  - "'E(king []?,9)' --plot"
  - "'E(king []?,9)' --blanks"
  - "'E(king []?,9)' -o out/erased.npz"
values:
  by: narrator
  sort: left
  context: 2
  sample: 2
redundant: [kwic, count]
