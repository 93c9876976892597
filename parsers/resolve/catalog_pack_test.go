package resolve

import (
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
)

func TestAPackedTableComesBackWhole(t *testing.T) {
	columns := []graph.Column{{Name: "id", Type: "int", Comment: "键", Required: true}, {Name: "dt", Partition: true}}
	for _, c := range []struct {
		graph.Table
		packs bool
	}{
		{graph.Table{Kind: graph.View, Comment: "note", Columns: columns}, true},
		{graph.Table{}, true},
		{graph.Table{Comment: "a\x00b", Columns: columns}, false},
		{graph.Table{Hosts: []string{"crm"}, Columns: columns}, false},
		{graph.Table{Location: "hdfs:/in", Columns: columns}, false},
	} {
		c.Name = "d.t"
		d := &declaration{key: c.Name, created: true, table: &table{Table: c.Table}}
		d.pack()
		catalog := &Catalog{unpacked: make([]atomic.Pointer[unpacked], unpackedKept)}
		if diff := cmp.Diff(c.Table, catalog.tableOf(d).Table); diff != "" || (d.table == nil) != c.packs {
			t.Errorf("%+v, packed as %q (-want +got):\n%s", c.Table, d.packed, diff)
		}
	}
}
