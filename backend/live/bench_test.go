package live_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/internal/databasetest"
)

// BenchmarkTenThousandTables times a first ingest of 10,000 tables of 16 columns, and 1,000 views.
func BenchmarkTenThousandTables(b *testing.B) {
	for name, start := range map[string]func(testing.TB) *databasetest.Server{"postgres": databasetest.Postgres, "mariadb": databasetest.MariaDB} {
		b.Run(name, func(b *testing.B) {
			server, columns := start(b), "id int"
			server.Run(b, "", "CREATE DATABASE big")
			for i := range 15 {
				columns += fmt.Sprintf(", c%d varchar(20)", i)
			}
			for batch := range 100 {
				var ddl strings.Builder
				for i := batch * 100; i < batch*100+100; i++ {
					if fmt.Fprintf(&ddl, "CREATE TABLE t%d (%s);", i, columns); i%10 == 0 {
						fmt.Fprintf(&ddl, "CREATE VIEW v%d AS SELECT id, concat(c1, c2) AS c FROM t%[1]d;", i)
					}
				}
				server.Run(b, "big", ddl.String())
			}
			for b.Loop() {
				db, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "store.db"))
				if err != nil {
					b.Fatal(err)
				}
				summary, err := ingest.Run(b.Context(), db, ingest.Paths().WithDatabases(b.Context(), server.URL("", "big")), ingest.Options{})
				if err != nil || summary.Written != 11_000 {
					b.Fatal(summary, err)
				}
				_ = db.Close()
			}
		})
	}
}
