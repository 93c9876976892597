package resolve

import (
	"reflect"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// offers lists what the catalog holds of the session's job.
func (s *Session) offers() []Offer {
	given := s.catalog.given[s.job]
	offers := make([]Offer, 0, len(given.declarations)+len(given.shelved))
	var derived *derivedTables
	for _, d := range given.declarations {
		offer, def := Offer{Key: tableKey(d.key), Derived: d.derived}, s.catalog.tableOf(d)
		if d.derived {
			if derived == nil {
				derived = s.derive(s.job)
			}
			def = derived.tables[d.key]
		}
		if def != nil && d.created && !d.folded && def.Name == d.key && reflect.ValueOf(&def.traits).Elem().IsZero() {
			if offer.Stored = true; !d.derived || !derived.deep {
				offer.Digest = digestOf(def.Table, s.job.Name, d.derived, d.scratch, d.rebuilt)
			}
		}
		offers = append(offers, offer)
	}
	for _, item := range given.shelved {
		offer := Offer{Key: item.key}
		if text, ok := item.value.(string); ok {
			offer.Digest = xxhash.Sum64String(s.job.Name+"\x00"+text) | 1
		}
		offers = append(offers, offer)
	}
	for _, d := range given.declarations {
		if folder := d.location(); folder != "" {
			digest := xxhash.Sum64String(s.job.Name+"\x00"+d.key) | 1
			offers = append(offers, Offer{Key: graph.KeyOf(string(locationShelf), folder), Digest: digest, Stored: true})
		}
	}
	return offers
}

// digestOf gives 0 for a table that has more to it than is listed here.
func digestOf(t graph.Table, job string, marks ...bool) uint64 {
	var room [1024]byte
	text := room[:0]
	take := func(fields ...*string) {
		for _, field := range fields {
			text, *field = append(append(text, *field...), 0), ""
		}
	}
	for _, c := range t.Columns {
		take(&c.Name, &c.Type, &c.Comment)
		text = strconv.AppendBool(strconv.AppendBool(text, c.Partition), c.Required)
		if c.Partition, c.Required = false, false; c != (graph.Column{}) {
			return 0
		}
	}
	for _, mark := range append(marks, t.Derived) {
		text = strconv.AppendBool(text, mark)
	}
	take(&job, &t.Name, (*string)(&t.Kind), &t.Comment, &t.Location)
	if t.Columns, t.Derived = nil, false; !reflect.ValueOf(t).IsZero() {
		return 0
	}
	return xxhash.Sum64(text) | 1
}
