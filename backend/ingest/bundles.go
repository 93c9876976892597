package ingest

import (
	"strconv"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// takeBundles records the keys that stand for many, as repo.Planned has them.
func (t *tree) takeBundles(bundles map[graph.Key][]graph.Key) {
	for key, keys := range bundles {
		r := t.record("/" + strconv.FormatUint(uint64(t.key(key)), 16))
		if !r.has(bundle) {
			r.marks, r.asks, r.unsaved = bundle, sets.Sorted(t.keys(keys)), true
			if t.indexed {
				t.add(r)
			}
		}
	}
}

func (r *record) bundled() graph.Key {
	key, _ := strconv.ParseUint(r.Path[1:], 16, 64)
	return graph.Key(key)
}

// dropIdleBundles drops those that nothing asks for any more.
func (t *tree) dropIdleBundles() {
	if t.lacksRecords() {
		return
	}
	for _, r := range t.all {
		if r.has(bundle) && !r.unsaved && !t.isAsked(r.bundled()) {
			r.gone = true
		}
	}
}
