questions:
  - fool
  - fool --why
  - fool --with knave
  - --doc the-calm
  - --doc the-calm --why
  - --doc the-calm --method delta
  - --doc the-calm --method delta --by folder
  - --doc the-calm --method delta --why
values:
  lines: [left:poor, wind]
  doc: the-trial-of-the-gold-watch
  file: stop.txt
  with: [king, the-trial-of-the-gold-watch]
  by: narrator
  features: 9
