clickhouse-client --password s3cr3tClient --query "insert into dw.from_clickhouse select id from ods.u
  union all select id from mysql('db:3306', 'shop', 'orders', 'etl', 's3cr3tEngine')"
