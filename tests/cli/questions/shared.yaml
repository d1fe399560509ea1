# Values to try for the options of any command. A command's own file may give others. Of a list,
# one value must change the answer. Flags, choices and numbers need no entry unless a guess fails.
values:
  fields: year
  input: [other/index.npz, other/tfidf.npz, other/ppmi.npz]
  layer: lemma
  min-count: [9, 15]
  min-docs: 5
  output: out/rows.tsv
  stop-file: stop.txt
  stop-list: english
  stop-words: the,king,fool,watch,a,ship
  text: the old king and the fool had a gold watch. The king was a poor fool
  top: 1
  where: year<1603
