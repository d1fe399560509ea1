questions:
  - tales -o out/config.yaml
unproven: [force]
