package dbt

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// An adapter states how one of dbt's differs from the plain case: three names, each in quotes.
type adapter struct {
	product  string // if it is not the adapter's name
	parent   string // whose macros it falls back on
	twoNames bool   // its database is left out, or repeats the schema
	unquoted bool
	schema   string // of a profile that names none
}

var adapters = map[string]adapter{
	"snowflake": {unquoted: true}, "redshift": {parent: "postgres"}, "duckdb": {schema: "main"}, "databricks": {parent: "spark"},
	"spark": {twoNames: true, unquoted: true}, "glue": {product: "spark", twoNames: true, unquoted: true},
	"fabricspark": {product: "spark", twoNames: true, unquoted: true}, "athena": {product: "trino"},
	"fabric": {product: "sqlserver"}, "synapse": {product: "sqlserver", parent: "fabric"}, "sqlserver": {parent: "fabric"},
	"hive": {twoNames: true, unquoted: true}, "impala": {twoNames: true, unquoted: true}, "maxcompute": {unquoted: true},
	"oracle": {twoNames: true, unquoted: true}, "teradata": {twoNames: true}, "clickhouse": {twoNames: true, schema: "default"},
	"mysql": {twoNames: true}, "mysql5": {product: "mysql", twoNames: true}, "mariadb": {twoNames: true}, "tidb": {twoNames: true},
	"doris": {twoNames: true}, "starrocks": {twoNames: true}, "greenplum": {parent: "postgres"}, "alloydb": {product: "postgres", parent: "postgres"},
	"postgres": {}, "bigquery": {}, "trino": {}, "": {unquoted: true},
}

// findAdapter serves a project whose profile does not tell. All its models must get one dialect, or a table would be
// one node for the model that builds it and another for those that read it.
func (p *project) findAdapter(job parsers.Builder) {
	if required := p.requiredAdapter(job); required != "" {
		p.target.setKind(required)
		return
	}
	guess, shown := p.likeliestAdapter(job)
	p.target.setKind(guess)
	p.target.kind = "" // so that templates still take every adapter's arm
	if shown {
		p.report(graph.Gap{
			Code: graph.GapUncertainDialect, Subject: guess,
			Message: "no profile names the adapter, and the SQL is most like " + guess + "'s; --var target.type=ADAPTER says which it is",
		})
	}
}

var adapterName = lazyRegexp(`(?:dbt[-_]|dialect\s*[=:]\s*["']?)([a-z]+)`)

// requiredAdapter finds the adapter that the repository installs or lints for, or gives "".
func (p *project) requiredAdapter(job parsers.Builder) string {
	for _, folder := range p.foldersAround() {
		counts := map[string]int{"": 0}
		for _, name := range []string{"requirements.txt", "requirements.in", "pyproject.toml", "Pipfile", "setup.py", "environment.yml", "Dockerfile", ".sqlfluff"} {
			file, _ := job.Head(join(folder, name))
			for _, match := range adapterName().FindAllStringSubmatch(file.Text, -1) {
				if _, ok := adapters[match[1]]; ok {
					counts[match[1]]++
				}
			}
		}
		if found := commonest(counts); found != "" {
			return found
		}
	}
	return ""
}

// commonAdapters are in the order that settles a tie.
var commonAdapters = []string{"snowflake", "bigquery", "postgres", "databricks", "redshift", "duckdb", "trino", "clickhouse", "sqlserver", "mysql", "oracle"}

// surveyedModels bounds the files that every model then depends on.
const surveyedModels = 100

var anyTag = lazyRegexp(`(?s)\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}`)

// likeliestAdapter gives the one that the SQL of most models fits. If they show nothing, it is one of the warehouse.
func (p *project) likeliestAdapter(job parsers.Builder) (best string, shown bool) {
	var surveys []sql.Survey
	for i := 0; i < len(p.entries); i += 1 + len(p.entries)/surveyedModels {
		if e := p.entries[i]; e.kind == model && strings.HasSuffix(e.file, ".sql") {
			file, _ := job.Head(e.file)
			surveys = append(surveys, sql.SurveyOf(anyTag().ReplaceAllLiteralString(file.Text, " t ")))
		}
	}
	scoreOf := func(name string) (score int) {
		e, _ := engine.Named(name)
		for _, survey := range surveys {
			if survey.Fits.Has(e) {
				score += 3
			}
			if survey.Likely.Has(e) {
				score++
			}
		}
		return score
	}
	best = slices.MaxFunc(append([]string{"spark"}, commonAdapters...), func(a, b string) int { return scoreOf(a) - scoreOf(b) })
	return best, best != "spark"
}
