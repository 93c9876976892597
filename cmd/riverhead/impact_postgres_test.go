package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/internal/databasetest"
)

var postgresSeeds = flag.Int("postgres.seeds", 3, "how many generated warehouses to compare with PostgreSQL")

const statementsInFile = 10

// Each column and each table is dropped on a real server. The statements that then fail, or give other columns, must
// be exactly its uses.
func TestUsesAreWhatPostgresCannotDoWithout(t *testing.T) {
	conn := databasetest.ConnectPostgres(t)
	for seed := range *postgresSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newSQLGenerator(rand.New(rand.NewPCG(uint64(seed), 1)))
			statements := make([]generatedStatement, 400)
			for i := range statements {
				statements[i] = g.statement()
			}
			db, server := ingestGenerated(t, g.schema(), statements), postgresTrial{t, conn}
			server.must("BEGIN;" + g.schema() + triggerFunction)
			defer server.must("ROLLBACK")
			before := make([]string, len(statements))
			for i, s := range statements {
				if before[i] = server.outcome(s); strings.HasPrefix(before[i], "ERROR") {
					t.Fatalf("%s\n%s", s.sql, before[i])
				}
			}
			compared := 0
			for _, table := range g.tables {
				for _, column := range append([]string{""}, table.columns...) {
					drop := "ALTER TABLE " + table.name + " DROP COLUMN " + column + " CASCADE"
					if column == "" {
						drop = "DROP TABLE " + table.name
					}
					uses := usesByStatement(t, db, table.name, column)
					server.must("SAVEPOINT whole;" + drop)
					for i, s := range statements {
						after := before[i]
						if strings.Contains(s.sql, table.name) {
							after = server.outcome(s)
						}
						switch breaks := after != before[i]; {
						case breaks && uses[i] == "":
							t.Errorf("missed: %s\n%s\n%s", drop, s.sql, after)
						case !breaks && uses[i] != "":
							t.Errorf("invented (%s): %s\n%s", uses[i], drop, s.sql)
						case breaks:
							compared++
						}
					}
					server.must("ROLLBACK TO whole")
				}
			}
			t.Logf("%d uses agree", compared)
			if compared < len(statements) {
				t.Error("the statements use too little to prove anything")
			}
		})
	}
}

type postgresTrial struct {
	t    *testing.T
	conn *pgconn.PgConn
}

func (p postgresTrial) must(sql string) {
	p.t.Helper()
	if err := p.conn.Exec(p.t.Context(), sql).Close(); err != nil {
		p.t.Fatalf("%s: %v", sql, err)
	}
}

// outcome runs a statement and undoes it. It gives the error, or the columns of what the statement gives or makes.
func (p postgresTrial) outcome(s generatedStatement) string {
	defer p.must("ROLLBACK TO trial; RELEASE trial")
	sql := "SAVEPOINT trial;" + s.sql
	if s.makes != "" {
		sql += "; SELECT * FROM " + s.makes
	}
	var columns []string
	results := p.conn.Exec(p.t.Context(), sql)
	for results.NextResult() {
		for _, field := range results.ResultReader().FieldDescriptions() {
			columns = append(columns, field.Name)
		}
		_, _ = results.ResultReader().Close() // the error comes again below
	}
	if err := results.Close(); err != nil {
		return err.Error()
	}
	return "gives " + strings.Join(columns, ", ")
}

func ingestGenerated(t *testing.T, schema string, statements []generatedStatement) store.Store {
	files := map[string]string{"schema.sql": schema}
	for i, s := range statements {
		files[fmt.Sprintf("%d.sql", i/statementsInFile)] += s.sql + ";\n"
	}
	folder, file := t.TempDir(), newStoreFile(t)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	outputOf(t, file, "ingest", "--dialect", "postgres", folder)
	db, err := sqlite.Open(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// usesByStatement gives how each statement, by its place in the list, uses a table or column.
func usesByStatement(t *testing.T, db store.Store, table, column string) map[int]string {
	impact, err := query.Impact(t.Context(), db, query.ImpactQuery{Table: table, Column: column})
	if err != nil {
		t.Fatal(err)
	}
	uses := map[int]string{}
	for _, use := range impact.Uses {
		var file int
		if _, err := fmt.Sscanf(use.File, "%d.sql", &file); err == nil {
			uses[file*statementsInFile+use.Line-1] = string(use.How)
		}
	}
	return uses
}
