package dbt

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

// readCatalog takes the columns of sources from the file that `dbt docs generate` writes. Properties have only those that
// someone has documented.
func (p *project) readCatalog(job parsers.Builder, name string) {
	file, ok := job.At(name)
	if !ok {
		return
	}
	job.Open(name, p.file)
	type column struct {
		Name, Type, Comment string
		Index               int
	}
	type table struct{ Columns map[string]column }
	var catalog struct{ Nodes, Sources map[string]table }
	if err := json.NewDecoder(strings.NewReader(file.Text)).Decode(&catalog); err != nil {
		p.gaps[p.file] = append(p.gaps[p.file], unreadable(file, "the dbt catalog", 0, err))
		return
	}
	p.columns = map[string][]graph.Column{}
	for _, group := range []map[string]table{catalog.Nodes, catalog.Sources} {
		for id, t := range group {
			for _, c := range slices.SortedFunc(maps.Values(t.Columns), func(a, b column) int {
				return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.Name, b.Name))
			}) {
				if !strings.Contains(c.Name, ".") { // BigQuery also lists the fields of a struct
					p.columns[id] = append(p.columns[id], graph.Column{Name: strings.ToLower(c.Name), Type: c.Type, Comment: c.Comment})
				}
			}
		}
	}
}
