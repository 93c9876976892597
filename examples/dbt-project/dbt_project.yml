name: cinema
profile: cinema

vars:
  payment_methods: [card, cash]

models:
  cinema:
    staging:
      +schema: staging
    marts:
      +schema: marts
      +materialized: table
