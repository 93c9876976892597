#!/usr/bin/env bash
# How this folder was made: make.sh BINARY CHECKOUT, both of commit 8646c80, under `scripts/neo4j.sh run`.
# neo4j.json.gz lists the nodes and relationships that this leaves in the server. None of the files is ever rewritten.
set -euo pipefail
riverhead=$1 examples=$2/examples here=$(cd "$(dirname "$0")" && pwd)
export NEO4J_PASSWORD=riverhead-test
mkdir /tmp/format1 && cd /tmp/format1
cp -r "$examples"/{warehouse,maxcompute,hive-log,trino,openlineage} .
mkdir loose removed
cat >loose/keys.sql <<'SQL'
insert into dw.keys select aes_decrypt(a, 's3cr3t1') p, 's3cr3t2' as phone from ods.u where b = 's3cr3t3@example.org';
insert into dw.names select id from (select id, nickname from ods.people) p;
select age from ods.people;
SQL
echo "insert into dw.gone select $(seq -s, -f 'c%g' 3000), 's3cr3t4' x from ods.u" >removed/gone.sql
cat >tasks.csv <<'CSV'
task_catalog,task_type,inst_id,status,start_time,end_time,input_tables,output_tables,operation_text,ext_node_name
crm,SQL,i1,Terminated,2024-05-01 02:00:00,2024-05-01 02:01:00,[],[],"insert into vip select id, 42 n from users where name = 's3cr3t5';",vip
CSV
for store in riverhead.db "$RIVERHEAD_TEST_NEO4J"; do
	export RIVERHEAD_STORE=$store
	for path in warehouse loose removed tasks.csv maxcompute/* hive-log/* trino/events.jsonl openlineage/*; do "$riverhead" ingest "$path"; done
	"$riverhead" ingest warehouse
	"$riverhead" remove removed
done
export RIVERHEAD_STORE=riverhead.db
"$riverhead" backup "$here/backup.jsonl.gz"
"$riverhead" export --format columns | gzip -9n >"$here/columns.csv.gz"
gzip -9n <riverhead.db >"$here/riverhead.db.gz"
