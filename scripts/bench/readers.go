package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// A repository is made of units, each of which fills one table from that of an earlier unit. In a unit's files, #
// stands for its number, and @ for that of the earlier one.
type repository struct {
	title     string
	once      map[string]string
	unit      map[string]string
	questions []question
}

const totals = "SELECT id, kind, SUM(amount) AS amount FROM dw.t@ WHERE kind <> 'test' GROUP BY id, kind"

var repositories = []repository{
	{
		title: "dbt models",
		once: map[string]string{
			"dbt_project.yml":  "name: bench\nprofile: bench\n",
			"models/t0.sql":    "select 1 as id, 'a' as kind, 2 as amount",
			"macros/cents.sql": "{% macro cents(c) %}round({{ c }} * 100){% endmacro %}",
		},
		unit: map[string]string{"models/t#.sql": `{{ config(materialized='table') }}
select {% for c in ['id', 'kind'] %}{{ c }}, {% endfor %}sum({{ cents('amount') }}) as amount from {{ ref('t@') }} group by id, kind`},
	},
	{title: "PySpark programs", unit: map[string]string{"jobs/t#.py": `from pyspark.sql import functions as F
rows = spark.table("dw.t@").select("id", "kind", "amount").filter(F.col("amount") > 0)
rows.groupBy("id", "kind").agg(F.sum("amount").alias("amount")).write.saveAsTable("dw.t#")
`}},
	{title: "Scala programs", unit: map[string]string{"src/Load#.scala": `object Load# {
  def main(args: Array[String]): Unit = spark.sql(s"INSERT INTO dw.t# ` + totals + `")
}
`}},
	{title: "Airflow DAGs", unit: map[string]string{"dags/d#.py": `from airflow import DAG
from airflow.providers.apache.hive.operators.hive import HiveOperator
with DAG("d#") as dag:
    load = HiveOperator(task_id="load", hql="INSERT INTO dw.t# ` + totals + `")
    check = HiveOperator(task_id="check", hql="SELECT count(*) FROM dw.t#")
    load >> check
`}, questions: []question{asking("races among them", "order --check --format json", "", "workflows")}},
	{title: "stored procedures", unit: map[string]string{"p#.sql": `CREATE OR REPLACE PROCEDURE dw.load_#(p_kind VARCHAR2) AS
  v_count NUMBER;
BEGIN
  SELECT count(*) INTO v_count FROM dw.t@ WHERE kind = p_kind;
  IF v_count > 0 THEN
    INSERT INTO dw.t# (id, kind, amount) ` + totals + `;
  END IF;
  dw.note('t#');
END;
/
`}, once: map[string]string{"note.sql": "CREATE OR REPLACE PROCEDURE dw.note(p VARCHAR2) AS BEGIN INSERT INTO dw.notes (name) VALUES (p); END;\n/\n"},
		questions: []question{asking("calls of one that all call", "calls note --format json", "", "load_1")}},
	{title: "Hive statements in shell scripts", unit: map[string]string{"bin/t#.sh": "#!/bin/sh\ndb=dw\nhive -e \"INSERT INTO $db.t# " + totals + "\"\n"}},
}

func numbered(text string, unit int) string {
	if rest, isScript := strings.CutPrefix(text, "#!"); isScript {
		return "#!" + numbered(rest, unit)
	}
	return strings.NewReplacer("#", strconv.Itoa(unit), "@", strconv.Itoa(unit/2)).Replace(text)
}

func (r repository) write(dir string, units int) (err error) {
	save := func(name, text string) {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600))
	}
	for name, text := range r.once {
		save(name, text)
	}
	for unit := 1; unit <= units && err == nil; unit++ {
		for name, text := range r.unit {
			save(numbered(name, unit), numbered(text, unit))
		}
	}
	return err
}

// A reading measures the first ingest of one kind of input, of one size, into SQLite.
type reading struct {
	program
	units  int
	record recorder
}

func measureReaders(ctx context.Context, results *table) error {
	dir, err := os.MkdirTemp("", "riverhead-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for size := range strings.SplitSeq(*units, ",") {
		units, err := strconv.Atoi(size)
		if err != nil || units < 20 {
			return fmt.Errorf("-units: %q is not a number of 20 or more", size)
		}
		r := reading{program{dir: dir, env: []string{"RIVERHEAD_STORE=readers.db"}}, units, results.column(fmt.Sprint(units))}
		for _, repository := range repositories {
			err = errors.Join(err, r.folder(ctx, repository))
		}
		if err = errors.Join(err, r.commits(ctx), r.live(ctx, postgres), r.live(ctx, mariaDB)); err != nil {
			return err
		}
	}
	return nil
}

func (r reading) folder(ctx context.Context, repository repository) error {
	dir := filepath.Join(r.dir, "repository")
	defer os.RemoveAll(dir)
	if err := repository.write(dir, r.units); err != nil {
		return err
	}
	if err := r.ingest(ctx, repository.title, dir); err != nil {
		return err
	}
	return r.askCommands(ctx, r.record, repository.questions)
}

// ingest starts each run from no store, and checks that the last has an edge for each unit.
func (r reading) ingest(ctx context.Context, title string, args ...string) error {
	timing, err := measure(func() error {
		if err := os.RemoveAll(filepath.Join(r.dir, "readers.db")); err != nil {
			return err
		}
		_, _, err := r.run(ctx, append([]string{"ingest"}, args...)...)
		return err
	}, func() error { return nil })
	if err != nil {
		return err
	}
	r.record("Ingest of so many "+title, "%v", timing)
	exported, _, err := r.run(ctx, "export", "--format", "json")
	var graph struct{ Edges []json.RawMessage }
	if err := errors.Join(err, json.Unmarshal(exported, &graph)); err != nil || len(graph.Edges) < r.units {
		return errors.Join(err, fmt.Errorf("%d %s give %d edges", r.units, title, len(graph.Edges)))
	}
	return nil
}

// commits makes a git repository in which each commit adds one job, and reads its past.
func (r reading) commits(ctx context.Context) error {
	dir := filepath.Join(r.dir, "commits")
	defer os.RemoveAll(dir)
	var stream strings.Builder
	for unit := 1; unit <= r.units; unit++ {
		sql := numbered("INSERT INTO dw.t# "+totals+";\n", unit)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bench <bench@example.org> %d +0000\ndata 3\nAdd\nM 644 inline t%d.sql\ndata %d\n%s\n",
			1_700_000_000+3600*unit, unit, len(sql), sql)
	}
	for _, args := range [][]string{{"init", "-q", "-b", "main", dir}, {"-C", dir, "fast-import", "--quiet"}, {"-C", dir, "reset", "-q", "--hard"}} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Stdin = strings.NewReader(stream.String())
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %v: %w: %s", args, err, output)
		}
	}
	if err := r.ingest(ctx, "commits, with --history", dir, "--history"); err != nil {
		return err
	}
	return r.askCommands(ctx, r.record, []question{
		asking("history of a table among them", "history dw.t1 --readers --format json", "", "Bench"),
		asking("diff of the last ten", "diff --base HEAD~10 commits --store= --format json", "", fmt.Sprint("dw.t", r.units)),
	})
}
