shop:
  target: dev
  outputs:
    dev: {type: postgres, host: pg, user: etl, password: s3cr3tProfile, dbname: app, schema: dw}
