snapshots:
  - name: film_history
    relation: ref('films')
    config:
      schema: history
      unique_key: id
      strategy: check
      check_cols: [rating]
      snapshot_meta_column_names: {dbt_valid_from: rated_from, dbt_valid_to: rated_until}
