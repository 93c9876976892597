cinema:
  target: dev
  outputs:
    dev: {type: duckdb, path: dev.duckdb, schema: scratch}
    prod: {type: duckdb, path: cinema.duckdb, schema: main}
