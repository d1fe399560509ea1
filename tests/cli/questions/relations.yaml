questions:
  - watch
