// A store of format 1 that holds storetest.FullJob.
// $detail = 8601f085720047494e5345525420494e544f2064772e73616c65732053454c45435420746f5f63656e747328e98791e9a29d292046524f4d206f64732e6f726465727320574845524520706169641d494e5345525420494e544f2064772e6c6f672056414c554553202831290a5b22e4bbbbe58aa1225d0007ffffffffffffffffff01011c2c00004967
// $outline = c6a9a160ff163713b402001165746c2f6461696c792f6c6f61642e7368057368656c6c0d6461696c792f6c6f61642e73680973716c2f622e73716c0973716c2f612e73716c046869766508746f5f63656e74730c73686f702e546f43656e747312686466733a2f6c69622f73686f702e6a61720864772e73616c6573047669657706e99480e594ae0e686466733a2f64772f73616c6573086462313a333330360563656e747306626967696e7408696e2063656e747302647406737472696e6706696e7365727405737061726b0a6f64732e6f726465727306e98791e9a29d0e7472616e73666f726d6174696f6e10746f5f63656e747328e98791e9a29d2904706169640666696c7465720664772e6c6f67077761726e696e6710756e6b6e6f776e5f7661726961626c650f6e6f2076616c756520666f722064620264621e01f6d1c38cc9c6aad90f13190227313b018ba9c6b106048bcccbb10604030440490156176972777e018d0101020d96019c01a30100ac01af01000125b60127ac02bd0169014011c3010ece019601d501e401f50100fa0100b601000100810200000e1931070388029002a102b1020169
CREATE CONSTRAINT riverhead_store IF NOT EXISTS FOR (s:Riverhead) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT riverhead_job IF NOT EXISTS FOR (j:Job) REQUIRE j.id IS UNIQUE;
CREATE CONSTRAINT riverhead_table IF NOT EXISTS FOR (t:Table) REQUIRE t.name IS UNIQUE;
CREATE CONSTRAINT riverhead_function IF NOT EXISTS FOR (f:Function) REQUIRE f.name IS UNIQUE;
CREATE INDEX riverhead_table_short_name IF NOT EXISTS FOR (t:Table) ON (t.shortName);
CREATE INDEX riverhead_job_file IF NOT EXISTS FOR (j:Job) ON (j.file);
CREATE INDEX riverhead_job_calls IF NOT EXISTS FOR (j:Job) ON (j.callCount);
CREATE INDEX riverhead_job_gaps IF NOT EXISTS FOR (j:Job) ON (j.gapCount);
CREATE INDEX riverhead_location IF NOT EXISTS FOR ()-[d:DECLARES]-() ON (d.location);
CALL db.awaitIndexes();
CREATE
  (n0:Riverhead {format: 1, name: "store", sequence: 1, settled: 3871997256184665043, version: 3871997256184665043}),
  (n1:Table {kind: "table", name: "dw.log", shortName: "log"}),
  (n2:Table {comment: "销售", hosts: ["db1:3306"], kind: "view", location: "hdfs:/dw/sales", name: "dw.sales", shortName: "sales"}),
  (n3:Table {kind: "table", name: "ods.orders", shortName: "orders"}),
  (n4:Column {comment: "in cents", name: "cents", position: 1, type: "bigint"}),
  (n5:Column {name: "dt", partition: true, position: 2, type: "string"}),
  (n6:Column {name: "paid"}),
  (n7:Column {name: "金额"}),
  (n8:Job {callCount: 2, calls: ["sql/b.sql", "sql/a.sql"], detail: $detail, dialect: "hive", file: "daily/load.sh", firstSeen: datetime("2024-05-01T01:02:03.000000004Z"), gapCount: 1, id: "etl/daily/load.sh", key: 7030681366749686204, kind: "shell", lastSeen: datetime("2024-05-02T01:02:03.000000004Z"), name: "daily/load.sh", outline: $outline, runs: 3, source: "etl"}),
  (n9:Step {dialect: "spark", file: "sql/b.sql", kind: "insert", line: 300, position: 1, sql: "INSERT INTO dw.sales SELECT to_cents(金额) FROM ods.orders WHERE paid"}),
  (n10:Step {kind: "insert", line: 1, position: 2, sql: "INSERT INTO dw.log VALUES (1)"}),
  (n11:Function {name: "to_cents"}),
  (n12:RiverheadChange {jobs: ["etl/daily/load.sh"], sequence: 1, version: 3871997256184665043}),
  (n2)-[:HAS_COLUMN]->(n4),
  (n2)-[:HAS_COLUMN]->(n5),
  (n3)-[:HAS_COLUMN]->(n6),
  (n3)-[:HAS_COLUMN]->(n7),
  (n8)-[:DECLARES {location: "hdfs:/dw/sales"}]->(n2),
  (n8)-[:HAS_STEP]->(n9),
  (n9)-[:WRITES]->(n2),
  (n8)-[:HAS_STEP]->(n10),
  (n10)-[:WRITES]->(n1),
  (n9)-[:CALLS]->(n11),
  (n9)-[:READS]->(n3),
  (n7)-[:FEEDS {job: 7030681366749686204, kind: "transformation"}]->(n4),
  (n6)-[:FEEDS {job: 7030681366749686204, kind: "filter"}]->(n2);
