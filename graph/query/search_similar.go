package query

import (
	"context"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Findings answer a search.
type Findings struct {
	Results []Hit `json:"results"`           // best first
	More    bool  `json:"more,omitempty"`    // the limit cut them short
	Similar []Hit `json:"similar,omitempty"` // where there are none, the tables and columns that are a few slips away
}

// Find is Search, and says whether there are more results, or else what may have been meant.
func Find(ctx context.Context, r store.Reader, text string, limit int, onlyTables bool) (*Findings, error) {
	if limit <= 0 {
		limit = defaultHits
	}
	hits, err := search{limit: limit + 1, onlyTables: onlyTables}.find(ctx, r, text, (*search).run)
	found := &Findings{Results: hits[:min(len(hits), limit)], More: len(hits) > limit}
	if err == nil && len(hits) == 0 {
		found.Similar, err = search{limit: limit, onlyTables: onlyTables}.find(ctx, r, text, (*search).runLoosely)
	}
	return found, err
}

const (
	shortestLooseWord = 3
	mostSlips         = 2
)

// runLoosely ranks by slips, and tables before columns.
func (s *search) runLoosely(index *searchIndex) {
	words := strings.FieldsFunc(strings.Join(s.words, " "), partsName)
	known := make([]map[string]int, len(words))
	for i := range known {
		known[i] = map[string]int{}
	}
	slipsTo := func(name string) (slips int, near bool) {
		for i, word := range words {
			best := mostSlips + 1
			for piece := range strings.FieldsFuncSeq(name, partsName) {
				distance, asked := known[i][piece]
				if !asked {
					distance = slipsBetween(word, piece)
					known[i][piece] = distance
				}
				best = min(best, distance)
			}
			if slips += best; slips > mostSlips {
				return 0, false
			}
		}
		return slips, len(words) > 0
	}
	for i := range index.tables.having(onShelf) {
		t := &index.tables.items[i]
		if slips, near := slipsTo(t.name); near {
			s.offer(candidate{rank: 2 * slips, name: t.name, table: t})
		}
	}
	for i := 0; !s.onlyTables && i < len(index.columns.items); i++ {
		term := &index.columns.items[i]
		if slips, near := slipsTo(term.name); near {
			s.offerColumns(index, candidate{rank: 2*slips + 1, name: term.name, column: term})
		}
	}
}

func partsName(r rune) bool { return strings.ContainsRune(" ._:/-", r) }

// slipsBetween gives more than mostSlips where a word is too short to tell what was meant.
func slipsBetween(word, piece string) int {
	if word == piece {
		return 0
	}
	allowed := min(mostSlips, (len(word)+2)/4)
	if difference := len(word) - len(piece); len(word) >= shortestLooseWord && max(difference, -difference) <= allowed {
		if distance := levenshtein.ComputeDistance(word, piece); distance <= allowed {
			return distance
		}
	}
	return mostSlips + 1
}
