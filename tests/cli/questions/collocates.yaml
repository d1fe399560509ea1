questions:
  - king --top 0 --min-count 1
  - "'the []{0,4} the|king' --why --top 0"
  - "'the @[]' --top 0"
  - --in E(king,9) --top 0 --min-count 1
  - king fool --top 0 --min-count 1
  - see --by relation -i sights/index.npz --top 0 --min-count 1
  - see hear --by relation -i sights/index.npz --top 0 --min-count 1
  - --from out-of-kwic.csv --top 0 --min-count 1
values:
  from: out-of-kwic.csv
  lines: the
  span: 1,2
  in: E(fool,3)
  only: s*
  layer: [lemma, pos]
redundant: [boundary, hits]  # for a single word, whose hits neither nest nor cross anything
stages:
  - [index, sights.conllu, -d, sights]
files:
  sights.conllu: |
    1	Quince	Quince	PROPN	_	_	3	nsubj	_	_
    2	then	then	ADV	_	_	3	advmod	_	_
    3	sees	see	VERB	_	_	0	root	_	_
    4	ships	ship	NOUN	_	_	3	obj	_	_

    1	1960s	1960s	NOUN	_	_	2	nsubj	_	_
    2	see	see	VERB	_	_	0	root	_	_
    3	kings	king	NOUN	_	_	2	obj	_	_

    1	men	man	NOUN	_	_	2	nsubj	_	_
    2	hear	hear	VERB	_	_	0	root	_	_
    3	bells	bell	NOUN	_	_	2	obj	_	_
