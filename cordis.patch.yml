# DSH's own credentials provider keeps its row and its config, in a realm of its own, and ours stands in front of it.
- id: credentials
  isolate:
    credentials: pi2dsh-stock

- insert:
    - id: pi2dsh-stock-credentials
      name: '@pi2dsh/plugin/credentials-oauth/stock'
      isolate:
        credentials: pi2dsh-stock

    - id: pi2dsh-credentials
      name: '@pi2dsh/plugin/credentials-oauth'

    - id: pi2dsh-login
      name: '@pi2dsh/plugin/credentials-oauth/login'

    - id: pi2dsh
      name: '@pi2dsh/plugin'
