package sqlite_test

import (
	"path/filepath"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func emptyFile(t testing.TB) storetest.Database {
	path := filepath.Join(t.TempDir(), "a b?c=#%41.db")
	return storetest.Database{Open: func() (store.Store, error) { return sqlite.Open(t.Context(), path) }, Rounds: 100}
}

func TestConformance(t *testing.T) { storetest.Run(t, emptyFile) }

func BenchmarkStore(b *testing.B) { storetest.Benchmark(b, emptyFile(b)) }

func BenchmarkFiles(b *testing.B) {
	db, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "riverhead.db"))
	if err == nil {
		defer db.Close()
		err = db.PutFiles(b.Context(), "s", storetest.SomeFiles("s", 100_000), nil)
	}
	for err == nil && b.Loop() {
		_, err = db.Files(b.Context(), "s")
	}
	if err != nil {
		b.Fatal(err)
	}
}
