questions:
  - tales -o out/config.yaml
values:
  encoding: latin-1
  read-as: txt
  text-field: body
  columns: word,pos
  metadata: tales/metadata.csv
unproven: [force, accept]
