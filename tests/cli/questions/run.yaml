questions:
  - run.yaml
values:
  source: tales/war
unproven: [force, skip-unreadable]
