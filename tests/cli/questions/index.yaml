questions:
  - tales -o out/index.npz
values:
  files-from: files.txt
  glob: the-*.txt
  root: .
  metadata: tales/metadata.csv
  exclude: king
  split: paragraph
  token-pattern: '\w\w+'
  stem: english
  lemma: english
  name-fields: (?P<first>\w+)-
  clean: urls
  drop: note
  encoding: latin-1
  text-field: body
  id-field: name
  columns: word,pos
# These concern formats that this corpus lacks, or faults that it does not have.
unproven: [drop, encoding, text-field, id-field, columns, reading, strict, tagged]
