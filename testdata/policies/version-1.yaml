version: 1
topics:
  - match: '.*\.dlq'
    order: irrelevant
  - match: orders|payments
    keyed: true
    scheme: java
    partitions: 12
    sequence: value:/version
    failOn: [hot-key, skewed]
    owner: team-payments
