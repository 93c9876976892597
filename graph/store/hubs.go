package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A hub is a table that feeds so many others that their number is stored. Otherwise, any answer that showed a calendar
// table would fetch every job that reads it. Which tables are hubs changes no answer, so they are found by counting for
// only one edge in hubReaders.
const hubReaders = 128

// A pair is the ends of an edge between two different tables.
type pair struct{ from, to string }

func (o *Outline) eachPair(visit func(pair)) {
	if o == nil {
		return
	}
	for step, edges := range o.steps() {
		for edges.more() {
			if from := edges.section().name(); from != step.Target {
				visit(pair{from, step.Target})
			}
		}
	}
}

func (c Change) after() *Outline {
	if c.New == nil {
		return nil
	}
	return c.New.Outline
}

// countHubs makes the hubs what they are once the changes are made.
func (d *directory) countHubs(ctx context.Context, snapshot Snapshot, changes []Change) error {
	if err := d.findHubs(ctx, snapshot, changes); err != nil {
		return err
	}
	before, after, changed := map[pair]bool{}, map[pair]bool{}, map[string]bool{}
	fromHubs := func(job *Outline, into map[pair]bool) map[pair]bool {
		job.eachPair(func(p pair) {
			if _, isHub := d.Hubs[p.from]; isHub {
				into[p] = true
			}
		})
		return into
	}
	for _, change := range changes {
		changed[change.ID] = true
		fromHubs(change.Old, before)
		fromHubs(change.after(), after)
	}
	steps := map[pair]int{}
	for p := range after {
		steps[p]++
	}
	for p := range before {
		steps[p]--
	}
	maps.DeleteFunc(steps, func(_ pair, step int) bool { return step == 0 })
	var targets []string
	for p := range steps {
		targets = append(targets, graph.ShortName(p.to))
	}
	if len(targets) > 0 { // an edge that another job states too neither comes nor goes
		err := snapshot.Outlines(ctx, ByWrite, sets.Sorted(targets), func(job *Outline) {
			if !changed[job.ID] {
				job.eachPair(func(p pair) { delete(steps, p) })
			}
		})
		if err != nil {
			return err
		}
	}
	for p, step := range steps {
		d.Hubs[p.from] += step
	}
	maps.DeleteFunc(d.Hubs, func(_ string, fed int) bool { return fed < hubReaders })
	return nil
}

// findHubs adds a sample of the tables that the new jobs read, each with its count from before the changes.
func (d *directory) findHubs(ctx context.Context, snapshot Snapshot, changes []Change) error {
	fed := map[string]map[string]bool{}
	for _, change := range changes {
		change.after().eachPair(func(p pair) {
			if _, known := d.Hubs[p.from]; !known && (xxhash.Sum64String(p.from)+xxhash.Sum64String(p.to))%hubReaders == 0 {
				fed[p.from] = map[string]bool{}
			}
		})
	}
	if len(fed) == 0 {
		return nil
	}
	err := snapshot.Outlines(ctx, ByRead, sets.Sorted(shortNames(slices.Collect(maps.Keys(fed)))), func(job *Outline) {
		job.eachPair(func(p pair) {
			if targets := fed[p.from]; targets != nil {
				targets[strings.Clone(p.to)] = true
			}
		})
	})
	if d.Hubs == nil {
		d.Hubs = map[string]int{}
	}
	for name, targets := range fed {
		d.Hubs[name] = len(targets)
	}
	return err
}

// Degrees counts the neighbours of each table. It fetches the jobs that it needs, which are not those that read a hub.
func (ix *Index) Degrees(ctx context.Context, tables []*Vertex) ([]graph.Degree, error) {
	var hubs map[string]int
	if ix.store != nil && !ix.whole {
		d, err := ix.directory(ctx)
		if err != nil {
			return nil, err
		}
		hubs = d.Hubs
	}
	if err := ix.Complete(ctx, tables, ByWrite); err != nil {
		return nil, err
	}
	if err := ix.Complete(ctx, slices.DeleteFunc(slices.Clone(tables), func(n *Vertex) bool { return hubs[n.Name] > 0 }), ByRead); err != nil {
		return nil, err
	}
	degrees := make([]graph.Degree, len(tables))
	for i, n := range tables {
		degrees[i] = n.Degrees()
		degrees[i].Downstream = max(degrees[i].Downstream, hubs[n.Name])
	}
	return degrees, nil
}
