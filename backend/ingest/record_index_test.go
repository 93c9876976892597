package ingest

import (
	"context"
	"fmt"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A countingStore counts the records that are loaded from it.
type countingStore struct {
	store.Store
	loaded int
}

func (s *countingStore) FilesIn(ctx context.Context, source string, parts store.FileParts) ([]graph.File, error) {
	files, err := s.Store.FilesIn(ctx, source, parts)
	s.loaded += len(files)
	return files, err
}

func TestOneFileLoadsFewRecords(t *testing.T) {
	const files = 400
	f := newFixture(t, "etl/riverhead.yaml", "database: d")
	for i := range files {
		f.write(fmt.Sprintf("etl/%d.sql", i), fmt.Sprintf("create table t%d (x int); insert into u%[1]d select * from t%d;", i, i/2))
	}
	f.ingest("etl")
	counting := &countingStore{Store: f.store}
	f.store = counting
	f.write("etl/7.sql", "create table t7 (y int, x int); insert into other select * from t300;")
	if f.same("the jobs that it reaches", f.ingest("etl/7.sql").Refreshed, 2); counting.loaded > files/4 {
		t.Errorf("%d records were loaded", counting.loaded)
	}
	f.wantAsIfFresh("etl")
}
