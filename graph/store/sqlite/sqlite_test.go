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
	return storetest.Database{Open: func() (store.Store, error) { return sqlite.Open(t.Context(), path) }, Rounds: 200}
}

func TestConformance(t *testing.T) { storetest.Run(t, emptyFile) }

func BenchmarkStore(b *testing.B) { storetest.Benchmark(b, emptyFile(b)) }
