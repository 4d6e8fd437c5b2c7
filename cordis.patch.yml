- insert:
    - id: pi2dsh
      name: '@pi2dsh/plugin'
