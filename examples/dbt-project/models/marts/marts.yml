models:
  - name: ticket_sales
    columns:
      - name: ticket_id
        data_tests: [unique, not_null]
  - name: film_takings
    versions:
      - v: 2

exposures:
  - name: weekly_report
    type: dashboard
    owner: {name: Programming}
    depends_on:
      - ref('film_takings')
