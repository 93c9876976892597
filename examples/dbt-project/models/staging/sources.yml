sources:
  - name: box_office
    tables:
      - name: tickets
        description: One row for each seat that was sold.
      - name: screenings
