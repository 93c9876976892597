package dbt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers"
	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func TestArchives(t *testing.T) { repotest.Run(t) }

func project(vars map[string]string, pairs ...string) []*resolve.Job {
	files := []parsers.File{{Path: "dbt_project.yml", Text: "{name: shop, profile: shop}"}}
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, parsers.File{Path: pair[0], Text: pair[1]})
	}
	var options repo.Options
	options.Vars = vars
	return repo.Plan(files, options).Jobs
}

const profile = "shop: {outputs: {prod: {type: spark, schema: dw}, qa: {type: spark, schema: qa}}}"

func TestTheUserChoosesTargetAndVariables(t *testing.T) {
	model := []string{"models/a.sql", "select 1 as n from raw.{{ var('t', 'plain') }}{{ '_all' if var('full', true) }}"}
	for want, vars := range map[string]map[string]string{
		"raw.plain_all -> dw.a": nil,
		"raw.given -> qa.a":     {"target.name": "qa", "t": "given", "full": "false"},
		"raw.plain_all -> x.a":  {"target.schema": "x"},
	} {
		rt.Want(t, rt.Tables(project(vars, append(model, "profiles.yml", profile)...)), want)
	}
	unnamed := []string{"raw.plain_all -> ${target.schema}.a", "gap unknown_variable line 1"}
	rt.Want(t, rt.Tables(project(nil, append(model, ".dbt/profiles.yml", profile)...)), unnamed...)
	rt.Want(t, rt.Tables(project(map[string]string{"target.name": "typo"}, append(model, "profiles.yml", profile)...)), append(unnamed, "gap missing_file line 1")...)
}

func TestWithoutAnAdapterAllModelsGetOneDialect(t *testing.T) {
	jobs := project(map[string]string{"target.schema": "dw"},
		"seeds/s.csv", "v\n", "models/b.sql", "select n from {{ ref('a') }}",
		"models/a.sql", "select f.value:n::int as n from {{ ref('s') }}, lateral flatten(input => v) f")
	rt.Want(t, rt.Tables(jobs), "file:/seeds/s.csv -> snowflake:dw.s", "snowflake:dw.s -> snowflake:dw.a", "snowflake:dw.a -> snowflake:dw.b", "gap uncertain_dialect line 1")
}

func TestSettingsUnderUnknownTestsAreNotGuessed(t *testing.T) {
	jobs := project(nil, "profiles.yml", profile,
		"models/a.sql", "{{ config(enabled=var('u') == 'x', schema='p' if var('u') else 'q') }} select 1 as n from raw.t")
	rt.Want(t, rt.Tables(jobs), "raw.t -> dw_${schema}.a", "gap unknown_variable line 1")
}

func TestAVariableThatMayHoldSQLIsAGap(t *testing.T) {
	for model, gaps := range map[string][]string{
		"select id,\n{{ var('columns') }} from raw.t":                           {"gap unsupported line 2"},
		`{{ config(post_hook="{{ var('hook') }}") }} select id from raw.t`:      {"gap unsupported line 1"},
		"select id from raw.t where day = '{{ var('day') }}' -- {{ var('x') }}": nil,
	} {
		rt.Want(t, rt.Tables(project(nil, "profiles.yml", profile, "models/a.sql", model)), append(gaps, "raw.t -> dw.a")...)
	}
}

func TestTestsUseTheirColumns(t *testing.T) {
	var uses []string
	for _, result := range resolve.Analyze(resolve.Options{Uses: true}, project(nil, "profiles.yml", profile,
		"models/a.sql", "select 1 as id, 2 as b_id, 3 as n, 4 as m, 5 as free", "models/b.sql", "select 1 as id",
		"tests/t.sql", "select 1 from {{ ref('a') }} where m < 0", "models/a.yml", `
models:
  - name: a
    tests: [{dbt_utils.expression_is_true: {expression: n > 0}}]
    columns:
      - {name: id, tests: [unique]}
      - {name: b_id, data_tests: [{relationships: {arguments: {to: ref('b'), field: id}}}]}
      - {name: free}`)...) {
		for _, use := range result.Job.Uses {
			for _, column := range use.Columns {
				if use.Target == "" {
					uses = append(uses, fmt.Sprintf("%s:%d %s.%s", use.File, use.Line, use.Table, column.Name))
				}
			}
		}
	}
	slices.Sort(uses)
	rt.Want(t, uses, "models/a.yml:3 dw.a.id", "models/a.yml:3 dw.a.b_id", "models/a.yml:3 dw.a.n", "models/a.yml:7 dw.b.id", "tests/t.sql:1 dw.a.m")
}

func TestABrokenProfileIsNamed(t *testing.T) {
	rt.Want(t, rt.Tables(project(map[string]string{"target.schema": "dw", "target.type": "spark"}, "profiles.yml", "shop:\n\toutputs:")), "gap unreadable line 2")
}

func TestASeedsColumnWithNoNameHasALetter(t *testing.T) {
	rt.Want(t, rt.Lines(project(nil, "profiles.yml", profile, "seeds/s.csv", "id,\n1,2")), "file:/seeds/s.csv.id -> dw.s.id identity", "file:/seeds/s.csv.b -> dw.s.b identity")
}

// usesOf lists the columns that the jobs of some files name, and their gaps.
func usesOf(jobs []*resolve.Job, files ...string) (uses []string) {
	for _, result := range resolve.Analyze(resolve.Options{Uses: true}, jobs...) {
		if name := result.Job.Name; slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(name, file) }) {
			for _, use := range result.Job.Uses {
				for _, column := range use.Columns {
					uses = append(uses, fmt.Sprintf("%s %s.%s", name, use.Table, column.Name))
				}
			}
			for _, gap := range result.Job.Gaps {
				uses = append(uses, name+" gap "+gap.Code)
			}
		}
	}
	slices.Sort(uses)
	return slices.Compact(uses)
}

var twoModels = []string{
	"profiles.yml", profile, "models/a.sql", "select 1 as id, 2 as n, 3 as m, 4 as `order`, 5 as free",
	"models/e.sql", "{{ config(materialized='ephemeral') }} select n as doubled from {{ ref('a') }}", "models/b.sql", "select 1 as id, 2 as total, 3 as rank",
}

func TestAnalysesUseTheirColumns(t *testing.T) {
	rt.Want(t, usesOf(project(nil, append(twoModels, "analyses/a.sql", "select m from {{ ref('a') }}",
		"analyses/off.sql", "{{ config(enabled=false) }} select free from {{ ref('a') }}")...), "analyses"), "analyses/a.sql dw.a.m")
}

func TestUnitTestsUseTheColumnsOfTheirFixtures(t *testing.T) {
	rt.Want(t, usesOf(project(nil, append(twoModels, "models/off.sql", "{{ config(enabled=false) }}", "tests/fixtures/deep/rows.csv", "m,order\n1,2", "models/u.yml", `
unit_tests:
  - name: one
    model: b
    given:
      - {input: ref('a'), rows: [{}, {id: 1}]}
      - {input: ref('e'), format: csv, rows: "doubled\n1"}
      - {input: this, rows: [{id: 1}]}
    expect: {rows: [{total: 1}]}
  - {name: off, model: off, given: [{input: "ref('a')", rows: [{free: 1}]}]}
  - name: two
    model: b
    given: [{input: "ref('a')", format: csv, fixture: rows}, {input: "ref('a')", format: csv, fixture: lost}]
    expect: {format: sql, rows: select cast(1 as int) as rank}`)...), "models/u.yml"),
		"models/u.yml#unit_test.one dw.a.id", "models/u.yml#unit_test.one dw.a.n", "models/u.yml#unit_test.one dw.b.id", "models/u.yml#unit_test.one dw.b.total",
		"models/u.yml#unit_test.two dw.a.m", "models/u.yml#unit_test.two dw.a.order", "models/u.yml#unit_test.two dw.b.rank", "models/u.yml#unit_test.two gap missing_file")
}

func TestMacrosThatNothingCallsAreOperations(t *testing.T) {
	rt.Want(t, usesOf(project(nil, append(twoModels, "models/c.sql", "select 1 as x {{ by_a_model('x') }}", "macros/m.sql", `
{% macro purge(day) %}{% do send("delete from " ~ ref('a') ~ " where n = '" ~ day ~ "'") %}{% endmacro %}
{% macro send(sql) %}{% do run_query(sql) %}{% endmacro %}
{% macro plain() %}{% call statement() %}delete from raw.log where seen{% endcall %}{% endmacro %}
{% macro by_a_model(column) %}{% do run_query("delete from " ~ ref('a') ~ " where " ~ column) %}{% endmacro %}
{% macro any_table(name) %}{% do run_query("truncate table " ~ name) %}{% endmacro %}`)...), "macros"),
		"macros/m.sql#macro.plain raw.log.seen", "macros/m.sql#macro.purge dw.a.n")
}

func TestColumnsPassDownALongChainOfIntrospection(t *testing.T) {
	files := []string{"profiles.yml", profile, "models/m0.sql", "select 1 as a, 2 as b"}
	for i := range 40 {
		files = append(files, fmt.Sprintf("models/m%d.sql", i+1), fmt.Sprintf("select {{ dbt_utils.star(ref('m%d'), suffix='x') }} from {{ ref('m%[1]d') }}", i))
	}
	last := "dw.m39.b" + strings.Repeat("x", 39) + " -> dw.m40.b" + strings.Repeat("x", 40) + " identity"
	if lines := rt.Lines(project(nil, files...)); len(lines) != 80 || !slices.Contains(lines, last) {
		t.Error(lines)
	}
}

func FuzzProject(f *testing.F) {
	f.Add("{{ config(alias=this.name, pre_hook=var('v')) }} select {{ dbt_utils.star(ref('a')) }} {{ x() }} from {{ source('s', 't') }}",
		"sources: [{name: s, tables: [{name: t}]}]\nmodels: [{name: a, versions: [{v: 1}], tests: [x: {to: ref('a')}]}]")
	f.Fuzz(func(t *testing.T, model, properties string) {
		jobs := project(nil, "models/a.sql", model, "macros/m.sql", model, "models/p.yml", properties, "profiles.yml", properties)
		if slices.Contains(rt.Lines(jobs), "gap limit line 0") {
			t.Error("a gap has no place")
		}
	})
}
