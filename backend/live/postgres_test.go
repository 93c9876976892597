package live_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/databasetest"
)

func TestPostgres(t *testing.T) {
	server, app := databasetest.Postgres(t), loadSample(t, "postgres")
	server.Create(t, "app", app.setup())
	// The reader has no right to any table.
	server.Run(t, "", "CREATE ROLE reader LOGIN PASSWORD '"+password+"'; ALTER ROLE reader SET log_statement = 'all'; ALTER ROLE reader SET log_min_messages = log")

	t.Run("lineage", func(t *testing.T) {
		f := newFixture(t)
		f.ingest(server.URL(reader, "app"))
		f.wantLineage(app, f.lineage(""))
		f.same("a policy uses a column", slices.ContainsFunc(f.jobs(), func(job *graph.Job) bool {
			return job.Name == "public/policies/events/mine.sql" && slices.ContainsFunc(job.Uses, func(use graph.Use) bool { return use.Table == "postgres:app.public.users" })
		}), true)
	})
	t.Run("only the catalog is read", func(t *testing.T) {
		f := newFixture(t)
		f.ingest(server.URL(reader, "app"))
		log, err := os.ReadFile(filepath.Join(filepath.Dir(server.Socket), "log"))
		f.must(err)
		f.wantOnlyCatalog(strings.Split(string(log), "LOG:  statement: ")[1:], "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", `^(pg_|unnest$|\(|'$)`)
	})
	t.Run("logins", func(t *testing.T) {
		f := newFixture(t)
		t.Setenv("PGPASSFILE", filepath.Join(f.dir, "pgpass"))
		f.write("pgpass", "*:*:app:reader:"+password+"\n")
		f.ingest(server.URL("reader", "app"))
		f.write("pgpass", "")
		t.Setenv("PGPASSWORD", password)
		f.ingest(server.URL("reader", "app"))
		f.wantRefusal(server.URL("reader:wrong-"+password, "app"), `password authentication failed for user "reader"`)
	})
	t.Run("metastore", func(t *testing.T) {
		f, hive := newFixture(t), loadSample(t, "metastore")
		server.Create(t, "hive", hive.setup())
		f.ingest(server.URL("", "hive"))
		f.wantLineage(hive, strings.ReplaceAll(f.lineage(""), "public/", ""))
	})
	testEitherServer(t, server)
}
