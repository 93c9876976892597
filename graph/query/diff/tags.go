package diff

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Exposure is a tagged value that now reaches a table, at the statement that writes it there.
type Exposure struct {
	query.Exposure
	Place
}

// versions are a version and the jobs elsewhere, as the graph that tags are followed through.
type versions []*version

func (vs versions) TableNames(_ context.Context, keep func(string) bool) (names []string, _ error) {
	for _, v := range vs {
		for name := range v.tables {
			if keep(name) {
				names = append(names, name)
			}
		}
	}
	return sets.Sorted(names), nil
}

func (vs versions) Shapes(_ context.Context, tables []string) (map[string][]string, error) {
	shapes := make(map[string][]string, len(tables))
	for _, name := range tables {
		var declared, met []string
		for _, v := range vs {
			t := v.table(name)
			for _, column := range t.shape {
				declared = append(declared, column.Name)
			}
			for _, r := range t.readers {
				for _, edge := range r.columns {
					met = append(met, edge.From)
				}
			}
			for _, w := range t.writers {
				for _, edge := range w.Edges {
					for _, column := range edge.Columns {
						met = append(met, column.To)
					}
				}
			}
		}
		met = slices.DeleteFunc(met, func(column string) bool { return column == "" || column == graph.AllColumns })
		if len(declared) == 0 {
			met = append(met, graph.AllColumns)
		}
		shapes[name] = sets.Sorted(append(declared, met...))
	}
	return shapes, nil
}

func (vs versions) Leaving(_ context.Context, tables []string, wanted func(table, column string) bool, visit func(query.Carrier)) error {
	for _, name := range tables {
		for _, v := range vs {
			for _, r := range v.table(name).readers {
				for _, edge := range r.columns {
					if wanted(name, edge.From) {
						visit(query.Carrier{From: name, To: r.Target, Job: r.job.name, Edge: edge})
					}
				}
			}
		}
	}
	return nil
}

func (c *comparison) findExposures() {
	tagged := func(v *version, own []graph.Annotation) query.TaggedVersion {
		return query.TaggedVersion{TagGraph: versions{v, c.others}, Annotations: slices.Concat(own, c.input.OthersAnnotations)}
	}
	// Nothing fails in a graph that is in memory.
	found, _ := query.Exposures(context.Background(), tagged(c.old, c.input.OldAnnotations), tagged(c.new, c.input.NewAnnotations))
	c.report.Tagged = make([]Exposure, len(found))
	for i, e := range found {
		c.report.Tagged[i].Exposure = e
		last := e.Path[len(e.Path)-1]
		for _, w := range slices.Backward(c.writers(e.Table)) {
			if w.job.name == last.Job && slices.ContainsFunc(w.Edges, func(edge graph.Edge) bool { return edge.From == e.Path[len(e.Path)-2].Table }) {
				c.report.Tagged[i].Place = w.place()
			}
		}
	}
}

// writers gives the steps that write a table after the change, here and elsewhere.
func (c *comparison) writers(name string) []step {
	return slices.Concat(c.new.table(name).writers, c.others.table(name).writers)
}
