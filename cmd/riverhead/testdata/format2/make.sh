#!/usr/bin/env bash
# How this folder was made: make.sh BINARY CHECKOUT, both of commit 11e41bc, under `scripts/neo4j.sh run`.
# neo4j.json.gz lists the nodes and relationships that this leaves in the server. None of the files is ever rewritten.
set -euo pipefail
riverhead=$1 examples=$2/examples here=$(cd "$(dirname "$0")" && pwd)
export NEO4J_PASSWORD=riverhead-test
mkdir /tmp/format2 && cd /tmp/format2
cp -r "$examples"/{warehouse,dbt-project,maxcompute,hive-log,trino,openlineage} .
mkdir loose
cat >loose/routines.sql <<'SQL'
CREATE OR REPLACE PROCEDURE hr.load_pay AS BEGIN INSERT INTO hr.pay (id, total) SELECT id, base + bonus FROM hr.staff; END;
/
CREATE OR REPLACE PROCEDURE hr.nightly AS BEGIN hr.load_pay; END;
/
SQL
echo "my \$rows = run('select id from hr.pay');" >loose/report.pl
for store in riverhead.db "$RIVERHEAD_TEST_NEO4J"; do
	export RIVERHEAD_STORE=$store
	for path in warehouse dbt-project maxcompute/* hive-log/* trino/events.jsonl openlineage/*; do "$riverhead" ingest "$path"; done
	"$riverhead" ingest loose --dialect oracle
done
export RIVERHEAD_STORE=riverhead.db
"$riverhead" backup "$here/backup.jsonl.gz"
for question in "export --format columns" "export --format csv" "search revenue --limit 50" "search ridr" "gaps --format json" "calls load_pay"; do
	echo "-- $question --"
	# shellcheck disable=SC2086
	"$riverhead" $question 2>/dev/null
done | gzip -9n >"$here/answers.txtar.gz"
gzip -9n <riverhead.db >"$here/riverhead.db.gz"
