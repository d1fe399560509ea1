questions:
  - --word king --word 'was []{0,9} the' --where folder=court -o out/page.html
values:
  eraser: E(fool,2)
  by: narrator
  title: Tales
