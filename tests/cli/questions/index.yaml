questions:
  - tales -o out/index.npz
  - mixed -o out/index.npz
files:
  mixed/a.xml: <TEI><text><p>A <choice><sic>teh</sic><corr>the</corr></choice> cat<note>sic</note></p></text></TEI>
  mixed/b.csv: "id,name,text,body,date\n1,one,Bees swarm in the café,Rain falls,28/02/2005\n"
  mixed/c.vrt: "dogs\tNNS\tdog\n"
  mixed/d.dat: Some more words
  mixed/e.txt: the/DT man/NN
values:
  files-from: files.txt
  glob: the-*.txt
  read-as: txt
  root: .
  metadata: tales/metadata.csv
  exclude: king
  split: paragraph
  token-pattern: '\w\w+'
  stem: english
  lemma: english
  name-fields: (?P<first>\w+)-
  date-format: '%d/%m/%Y'
  clean: urls
  drop: note
  element-fields: remark=note
  encoding: latin-1
  text-field: body
  id-field: name
  columns: word,tag,stem
  tag: no-such-model
# These concern faults that this corpus does not have, the cache, and a model that may be missing.
unproven: [encoding, strict, skip-unreadable, force, tag]
redundant: [id-field]  # the tales' table is joined on the one column that fits
