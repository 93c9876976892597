package sql

import (
	"slices"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func TestDetect(t *testing.T) {
	for want, scripts := range map[string][]string{
		"hive": {
			"",
			"insert into o select a from t",
			"-- engine=InnoDB, lifecycle 7\nselect 'on duplicate key update', \"'connector' = 'kafka'\" from t",
			"select lifecycle, serial, engine, owner, conflict, nolock, auto_increment, a[i].b[j] from t",
			"create table t (serial string, jsonb string, datetime2 string) stored as orc",
			"alter table t set owner user ann",
			`select "a" as "b", extract(year from "2020-01-01") from t where c = "d"; import table t from "/in"`,
			"create procedure p(a int) as begin insert into o select replace(a, 'x', '') from t; end",
			"create table event (schedule int)",
			"insert overwrite table o select date_parse(a), sysdate, getdate() from t",
		},
		"spark": {"create table t (a int) using delta", "cache table t", "create temp view v as select 1"},
		"odps":  {"--odps sql \nselect 1", "create table t (a string) lifecycle 7", "@a := select 1", "set odps.sql.x=1"},
		"flink": {"create table t (a int) with ('connector' = 'kafka')", "begin statement set; end", "set 'pipeline.name' = 'a'"},
		"trino": {
			"select a from t cross join unnest(b) u (c)", "create table t with (partitioned_by = array['a']) as select 1",
			`insert into "dw"."o" select a from t`, `select t."a" from t`, `select "a" from "t"`,
		},
		"mysql": {
			"create table t (a int auto_increment) engine=InnoDB", "insert into t values (1) on duplicate key update a = 2", "/*!40101 set a=1 */",
			"create procedure `p`(in a varchar(9)) begin insert into o select a from t; end", "create definer = ann view v as select 1",
			"create trigger g after insert on t for each row insert into o values (new.a)", "create event e on schedule every 1 day do call p()",
			"replace into o select a from t", "insert ignore into o select a from t",
		},
		"postgres":   {"create table t (a serial)", "select a::text from t", "insert into t values (1) on conflict do nothing", `set search_path to a; select t."a" from "t"`},
		"doris":      {"create table t (a int) duplicate key (a) distributed by hash (a) buckets 4", "create table t (a int) engine=OLAP"},
		"snowflake":  {"use warehouse w", "select f.value from t, lateral flatten(input => a) f", "create table t (a variant)"},
		"bigquery":   {"select a from `my-project.d.t`", "select safe_cast(a as int64) from t", "#standardSQL\nselect 1"},
		"redshift":   {"create table t (a int) distkey (a)", "copy t from 's3://b' iam_role default"},
		"databricks": {"create or refresh streaming table t", "-- Databricks notebook source\nselect 1"},
		"clickhouse": {"create table t (a UInt8) engine = ReplacingMergeTree order by a", "select a from t array join b"},
		"duckdb":     {"select a from read_parquet('f')", "install httpfs"},
		"teradata":   {"sel a from t", ".logon h/u", "create multiset table t (a int) primary index (a)"},
		"impala":     {"invalidate metadata t", "create table t (a int) stored as kudu"},
		"starrocks":  {"create materialized view v refresh async as select 1"},
		"oracle": {"create procedure p is v number(3); begin null; end", "select sysdate from dual",
			"create table t (a varchar2(9))", "select a from t, u where b = c(+)"},
		"sqlserver": {`bulk insert t from 'C:\in\' with (firstrow = 2)`, "select top 5 a from dbo.t",
			"select a from [dbo].[t]", "select a from t with (nolock)", "set nocount on", "declare @a int = 1"},
	} {
		for _, script := range scripts {
			if got := Detect(script).Name; got != want {
				t.Errorf("%q is taken for %s, want %s", script, got, want)
			}
		}
	}
}

func TestDialectNames(t *testing.T) {
	for name, want := range map[string]*engine.Engine{"Presto": engine.Trino, "maxcompute": engine.ODPS, "HIVE": engine.Hive, "db2": nil} {
		if got, ok := engine.Named(name); got != want || ok != (want != nil) {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestParseName(t *testing.T) {
	for text, want := range map[string]Name{
		"`A`.[b].c": {"a", "b", "c"}, `"a.b".C`: {"a.b", "c"}, "${a.B}.T_{{ x.Y }}": {"${a.B}", "t_{{ x.Y }}"}, " ": nil,
	} {
		if got := ParseName(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
