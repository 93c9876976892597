package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// largestWhole is the largest warehouse of which a hub's whole downstream is asked, or two copies are compared.
const largestWhole = 100_000

// A subject is a warehouse on disk, with the traversals to ask of it.
type subject struct {
	*warehouse.Warehouse
	folder string
	walks  []walk
}

func newSubject(folder string, jobs int) *subject {
	w := warehouse.New(jobs, *seed)
	s := &subject{Warehouse: w, folder: folder, walks: []walk{
		{"upstream of 300 tables", w.Upstream(300, 0)},
		{"upstream of 10,000 tables, 20 deep", w.Upstream(10_000, 20)},
		{"a column's upstream, 20 deep", w.ColumnUpstream(20)},
	}}
	if jobs <= largestWhole {
		s.walks = append(s.walks, walk{"a hub's whole downstream", w.Hub()})
	}
	fmt.Printf("%d jobs, with %d table edges:\n", jobs, w.Edges())
	for _, walk := range s.walks {
		fmt.Printf("- %s: from %s it reaches %d, over %d edges\n", walk.title, walk.Query.Table, len(walk.Distances), len(walk.Edges))
	}
	fmt.Println()
	return s
}

// write leaves alone a warehouse that is there. Its settings come last, and show that it is whole.
func (s *subject) write() error {
	settings := filepath.Join(s.folder, "riverhead.yaml")
	if _, err := os.Stat(settings); err == nil {
		return nil
	}
	if _, err := s.Write(s.folder); err != nil {
		return err
	}
	table, _, column := s.Read(s.Len() / 2)
	return os.WriteFile(settings, fmt.Appendf(nil, "tags:\n  one: [%s.%s]\n  many: [\"ods_trade.*.net_amt\"]\n", s.Name(table), column), 0o600)
}
