package resolve

import (
	"reflect"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A large catalog keeps each plain table as one text, which takes a sixth of the memory and holds no pointers for the
// collector to follow. The tables that were last asked for stay unpacked.
const (
	packedFromJobs = 20_000
	widestPacked   = 200 // to unpack a wider one for each job would cost more than that job
	unpackedKept   = 1024
)

const packSeparator = "\x00"

type unpacked struct {
	of *declaration
	table
}

// pack leaves alone a table that has more to it than is listed here.
func (d *declaration) pack() {
	t := d.table
	if !d.created || d.derived || len(t.Columns) > widestPacked || t.Location != "" || t.Name != d.key || !reflect.ValueOf(&t.traits).Elem().IsZero() {
		return
	}
	var room [1024]byte
	text, fields := room[:0], 0
	take := func(texts ...string) {
		for _, field := range texts {
			text, fields = append(append(text, field...), packSeparator...), fields+1
		}
	}
	take(string(t.Kind), t.Comment)
	for _, c := range t.Columns {
		take(c.Name, c.Type, c.Comment, flagOf(c.Partition), flagOf(c.Required))
		if c != (graph.Column{Name: c.Name, Type: c.Type, Comment: c.Comment, Partition: c.Partition, Required: c.Required}) {
			return
		}
	}
	rest := t.Table
	rest.Name, rest.Kind, rest.Comment, rest.Columns = "", "", "", nil
	if packed := string(text); reflect.ValueOf(&rest).Elem().IsZero() && strings.Count(packed, packSeparator) == fields {
		d.table, d.packed = nil, packed
	}
}

func flagOf(on bool) string {
	if on {
		return "1"
	}
	return ""
}

// tableOf gives the table of one of the catalog's declarations.
func (c *Catalog) tableOf(d *declaration) *table {
	if d.table != nil {
		return d.table
	}
	slot := &c.unpacked[xxhash.Sum64String(d.key)%unpackedKept]
	if kept := slot.Load(); kept != nil && kept.of == d {
		return &kept.table
	}
	rest := d.packed
	next := func() string {
		end := 0
		for rest[end] != packSeparator[0] { // most fields are empty
			end++
		}
		field := rest[:end]
		rest = rest[end+1:]
		return field
	}
	u := &unpacked{of: d}
	u.Table = graph.Table{Name: d.key, Kind: graph.TableKind(next()), Comment: next()}
	const fieldsOfColumn = 5
	if width := strings.Count(rest, packSeparator) / fieldsOfColumn; width > 0 {
		u.Columns = make([]graph.Column, width)
	}
	for i := range u.Columns {
		u.Columns[i] = graph.Column{Name: next(), Type: next(), Comment: next(), Partition: next() != "", Required: next() != ""}
	}
	slot.Store(u)
	return &u.table
}
