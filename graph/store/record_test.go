package store

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
)

func TestItemsGainFields(t *testing.T) {
	columns := []graph.Column{{Name: "a"}, {}, {Name: "b", Type: "int", Required: true}}
	written := func(write func(*encoder, *graph.Column)) []graph.Column {
		var e encoder
		e.reset()
		list(&e, columns, write)
		c := newCursor(string(e.appendTo(nil)))
		return all(c.section(), cursor.column)
	}
	later := written(func(e *encoder, c *graph.Column) { e.column(c); e.text("a field that this version does not know") })
	if diff := cmp.Diff(columns, later); diff != "" {
		t.Errorf("from a later version:\n%s", diff)
	}
	earlier := written(func(e *encoder, c *graph.Column) { e.text(c.Name) })
	if diff := cmp.Diff([]graph.Column{{Name: "a"}, {}, {Name: "b"}}, earlier); diff != "" {
		t.Errorf("from an earlier version:\n%s", diff)
	}
}
