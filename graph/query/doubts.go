package query

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Doubts are the gaps that could have kept something out of a traversal.
type Doubts struct {
	Touching int         `json:"touching"` // gaps of the tables that it reached
	Hiding   int         `json:"hiding"`   // other gaps, which hide statements that could use any table
	First    []graph.Gap `json:"first"`    // some of them, those that touch before those that hide
}

const doubtsListed = 50

// Doubts picks from a store's gaps.
func (l *Lineage) Doubts(gaps []graph.Gap) *Doubts {
	doubts := &Doubts{First: []graph.Gap{}}
	if len(gaps) == 0 {
		return doubts
	}
	reached := make(map[string]bool, len(l.Tables))
	for _, table := range l.Tables {
		reached[table.Name] = true
	}
	var hiding []graph.Gap
	for _, gap := range gaps {
		if slices.ContainsFunc(gap.Tables, func(name string) bool { return reached[name] }) {
			doubts.First = append(doubts.First, gap)
		} else if gap.HidesStatements() {
			hiding = append(hiding, gap)
		}
	}
	doubts.Touching, doubts.Hiding = len(doubts.First), len(hiding)
	doubts.First = append(doubts.First, hiding...)[:min(doubts.Touching+doubts.Hiding, doubtsListed)]
	return doubts
}
