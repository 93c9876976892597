package store

import (
	"cmp"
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
	fromHubs := func(job *Outline, into map[pair]bool) {
		job.eachPair(func(p pair) {
			if _, isHub := d.Hubs[p.from]; isHub {
				into[p] = true
			}
		})
	}
	for _, change := range changes {
		changed[change.ID] = true
		fromHubs(change.Old, before)
		fromHubs(change.after(), after)
		countColumns(d.HubColumns, change.Old, -1)
		countColumns(d.HubColumns, change.after(), 1)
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
	maps.DeleteFunc(d.HubColumns, func(name string, _ map[string]int) bool { return d.Hubs[name] == 0 })
	return nil
}

// countColumns adds a step to the count of each column that the job has an edge from, in the tables that are counted.
func countColumns(tables map[string]map[string]int, job *Outline, step int) {
	if job == nil {
		return
	}
	for _, edges := range job.steps() {
		for edges.more() {
			from, columns := edges.section().edge()
			for counts := tables[from]; counts != nil && columns.more(); {
				name := columns.section().name()
				if counts[name] += step; counts[name] == 0 {
					delete(counts, name)
				}
			}
		}
	}
}

// findHubs adds a sample of the tables that the new jobs read, each with its count from before the changes.
func (d *directory) findHubs(ctx context.Context, snapshot Snapshot, changes []Change) error {
	fed, columns := map[string]map[string]bool{}, map[string]map[string]int{}
	for _, change := range changes {
		change.after().eachPair(func(p pair) {
			if _, known := d.Hubs[p.from]; !known && (xxhash.Sum64String(p.from)+xxhash.Sum64String(p.to))%hubReaders == 0 {
				fed[p.from], columns[p.from] = map[string]bool{}, map[string]int{}
			}
		})
	}
	if len(fed) == 0 {
		return nil
	}
	seen := map[uint64]bool{}
	err := snapshot.Outlines(ctx, ByRead, sets.Sorted(shortNames(slices.Collect(maps.Keys(fed)))), func(job *Outline) {
		if seen[job.Digest] {
			return
		}
		seen[job.Digest] = true
		countColumns(columns, job, 1)
		job.eachPair(func(p pair) {
			if targets := fed[p.from]; targets != nil {
				targets[strings.Clone(p.to)] = true
			}
		})
	})
	if len(d.Hubs) == 0 {
		d.Hubs, d.HubColumns = map[string]int{}, map[string]map[string]int{}
	}
	for name, targets := range fed {
		d.Hubs[name], d.HubColumns[name] = len(targets), columns[name]
	}
	return err
}

// hubs gives none where the index has no use for them.
func (ix *Index) hubs(ctx context.Context) (*directory, error) {
	if ix.store == nil || ix.whole {
		return new(directory), nil
	}
	return ix.directory(ctx)
}

// Degrees counts the neighbours of each table. It fetches the jobs that it needs, which are not those that read a hub.
func (ix *Index) Degrees(ctx context.Context, tables []*Vertex) ([]graph.Degree, error) {
	d, err := ix.hubs(ctx)
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(tables), func(n *Vertex) bool { return d.Hubs[n.Name] > 0 })
	if err := cmp.Or(ix.Complete(ctx, tables, ByWrite), ix.Complete(ctx, others, ByRead)); err != nil {
		return nil, err
	}
	degrees := make([]graph.Degree, len(tables))
	for i, n := range tables {
		degrees[i] = n.Degrees()
		degrees[i].Downstream = max(degrees[i].Downstream, d.Hubs[n.Name])
	}
	return degrees, nil
}

// Describe is Degrees, and also fetches what each table's Table and Gaps need. That includes the readers of a hub only
// if they could add to its declared columns.
func (ix *Index) Describe(ctx context.Context, tables []*Vertex) ([]graph.Degree, error) {
	d, err := ix.hubs(ctx)
	if err == nil {
		err = ix.Complete(ctx, tables, WithGaps, ByDeclared, ByDeadEnd, ByOtherUse)
	}
	if err != nil {
		return nil, err
	}
	open := slices.DeleteFunc(slices.Clone(tables), func(n *Vertex) bool { return d.Hubs[n.Name] > 0 && n.declaresAll(d.HubColumns[n.Name]) })
	if err := ix.Complete(ctx, open, ByRead); err != nil {
		return nil, err
	}
	return ix.Degrees(ctx, tables)
}

func (n *Vertex) declaresAll(columns map[string]int) bool {
	d, _ := n.declared(nil)
	declared := map[string]bool{}
	for _, c := range d.table().Columns {
		declared[c.Name] = true
	}
	for name := range columns {
		if !declared[name] {
			return false
		}
	}
	return d.width > 0 && !d.Derived && !declared[graph.AllColumns]
}
