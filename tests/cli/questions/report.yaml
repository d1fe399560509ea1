questions:
  - --word king --where folder=court -o out/page.html
values:
  eraser: E(fool,2)
  by: narrator
  title: Tales
