questions:
  - "court/notes"
  - "court/notes --at 2"
  - "court/notes --mark 'pay|example|12 []{1,4}'"
  - "--from out-of-kwic.csv"
values:
  line: 3
  at: 20
  end: 18
  paragraphs: 2-3
  mark: the
  from: out-of-kwic.csv
