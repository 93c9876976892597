package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/tags"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Exposure is a tagged value that a change brings to a table.
type Exposure struct {
	Tag string `json:"tag"`
	TaggedColumn
	WasMasked bool `json:"wasMasked,omitempty"` // it came there before, but only masked
}

// A TaggedVersion is a graph with its annotations.
type TaggedVersion struct {
	TagGraph
	Annotations []graph.Annotation
}

// Exposures compares where tags go in two versions. Both are followed with the tags of both, so that to add a tag is no
// news, and to remove one hides none. Each has its own masks.
func Exposures(ctx context.Context, old, now TaggedVersion) ([]Exposure, error) {
	exposures, all := []Exposure{}, slices.Concat(now.Annotations, old.Annotations)
	for _, tag := range watchedTags(all) {
		var spreads [2]*spread
		for i, version := range [...]TaggedVersion{old, now} {
			starts, _, err := startsOf(ctx, version, rulesOf(all, tag))
			if spreads[i] = (&spread{graph: version, masks: masksOf(version.Annotations), apart: true}); err == nil {
				err = spreads[i].follow(ctx, starts)
			}
			if err != nil {
				return nil, err
			}
		}
		exposures = append(exposures, spreads[1].beyond(spreads[0], tag)...)
	}
	return exposures, nil
}

// watchedTags leaves out most tags of whole dbt models, and of meta, since those are there to choose what to run.
func watchedTags(annotations []graph.Annotation) (names []string) {
	for _, a := range annotations {
		if a.Key == graph.TagKey && (a.Job == "" || a.Column != "" && a.From == graph.FromDBTTags || tags.IsSensitive(a.Value)) {
			names = append(names, a.Value)
		}
	}
	return sets.Sorted(names)
}

// beyond gives what is held now and was not before, or only masked: by a column, or of one tagged column by a table.
func (s *spread) beyond(old *spread, tag string) (exposures []Exposure) {
	type pair struct {
		start spot
		table string
	}
	bySpot, byPair := map[spot]form{}, map[pair]form{}
	for _, h := range old.arrivals {
		lower(bySpot, h.spot, h.form)
		lower(byPair, pair{h.start.spot, h.table}, h.form)
	}
	passedOn := map[spot]bool{} // a tagged column that another feeds tells nothing that the other does not
	for _, h := range s.arrivals {
		passedOn[h.spot] = passedOn[h.spot] || h.form != masked
	}
	news, wasMasked := map[spot]*holding{}, map[spot]bool{}
	for _, h := range s.arrivals {
		before, held := bySpot[h.spot]
		inTable, heldByTable := byPair[pair{h.start.spot, h.table}]
		unmasked := h.form != masked && (held && before == masked || heldByTable && inTable == masked)
		isNew := !heldByTable && h.table != h.start.table && (!held && old.starts[h.spot] == nil || !passedOn[h.start.spot])
		if (isNew || unmasked) && (news[h.spot] == nil || compareWays(h, news[h.spot]) < 0) {
			news[h.spot], wasMasked[h.spot] = h, unmasked
		}
	}
	for _, h := range slices.SortedFunc(maps.Values(news), func(a, b *holding) int {
		return cmp.Or(cmp.Compare(a.form/masked, b.form/masked), a.distance-b.distance, compareSpots(a.spot, b.spot))
	}) {
		column := h.described()
		column.Path = h.path()
		exposures = append(exposures, Exposure{tag, column, wasMasked[h.spot]})
	}
	return exposures
}

func lower[K comparable](forms map[K]form, key K, to form) {
	if known, has := forms[key]; !has || to < known {
		forms[key] = to
	}
}
