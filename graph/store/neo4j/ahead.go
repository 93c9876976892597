package neo4j

import (
	"context"
	"maps"
	"slices"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Neo4j runs and commits a transaction on one core. So a write of many new jobs, while it holds the store's lock, sends
// two groups of them ahead, in transactions of their own that share no table. Each job is whole in one of those, but is
// labelled as pending, and Riverhead does not see it until the write's own transaction takes the labels off. If that
// never happens, the next write removes the jobs.
const (
	findPending    = `MATCH (j:RiverheadPending) RETURN j.outline LIMIT $most`
	markPending    = `UNWIND $rows AS id MATCH (j:Job {id: id}) USING INDEX j:Job(id) SET j:RiverheadPending`
	releasePending = `MATCH (j:RiverheadPending) REMOVE j:RiverheadPending`

	fewestAhead = 50 // in each group

	// A table that so many of the jobs read would tie them all together. It has so many relationships that Neo4j lets
	// transactions add more at once.
	busyReaders = 16
)

// removePending removes some of the jobs that a write left behind, and reports whether there were any.
func (s *snapshot) removePending(ctx context.Context, most int) (found bool, err error) {
	var update store.Update
	err = s.eachOutline(ctx, findPending, params{"most": most}, func(job *store.Outline) {
		update.Jobs = append(update.Jobs, store.Change{ID: job.ID, Old: job})
	})
	if err != nil || update.Empty() {
		return false, err
	}
	return true, s.apply(ctx, update, update.Jobs)
}

// sendAhead gives the changes that are left to make. The snapshot must not have changed anything yet: those who wait
// for its locks would be waited for in turn.
func (b *backend) sendAhead(ctx context.Context, s *snapshot, changes []store.Change) (rest []store.Change, err error) {
	if len(changes) < 2*fewestAhead || slices.ContainsFunc(changes, func(c store.Change) bool { return c.Old != nil }) {
		return changes, nil
	}
	jobs, tables, err := s.tiesOf(ctx, changes)
	groups, between := split(jobs, tables)
	if err != nil || min(len(groups[0]), len(groups[1])) < fewestAhead {
		return changes, err
	}
	pick := func(places []int) (picked []store.Change) {
		for _, place := range sets.Sorted(places) {
			picked = append(picked, changes[place])
		}
		return picked
	}
	var writers errgroup.Group // neither is cancelled for the other, since a commit that is under way must be awaited
	for _, places := range groups {
		group, ids := pick(places), statement{query: markPending}
		for _, change := range group {
			ids.rows = append(ids.rows, indexed(change.ID))
		}
		writers.Go(func() error {
			return b.transact(ctx, driver.AccessModeWrite, func(own *snapshot) error {
				own.writing = true
				if err := own.changeJobs(ctx, group); err != nil {
					return err
				}
				return own.run(ctx, ids)
			})
		})
	}
	if err := writers.Wait(); err != nil {
		return nil, err
	}
	return pick(between), s.exec(ctx, releasePending, nil)
}

// tiesOf numbers, for each of some new jobs, the tables that it cannot share with another transaction.
func (s *snapshot) tiesOf(ctx context.Context, changes []store.Change) (jobs [][]int, tables int, err error) {
	users := map[string][]int{}
	for i, change := range changes {
		job := change.New.Outline
		for _, name := range sets.Sorted(slices.Concat(job.Names(store.ByRead), job.Names(store.ByWrite), job.Names(store.ByDeclared))) {
			users[name] = append(users[name], i)
		}
	}
	busy := tableSet{}
	for name, places := range users {
		if len(places) < busyReaders {
			continue
		}
		own := tableSet{}
		for _, place := range places {
			own.note(changes[place].New.Job, true)
		}
		if !own[name].redeclared {
			busy[name] = own[name]
		}
	}
	if len(busy) > 0 {
		err = busy.find(ctx, s, nil)
	}
	jobs = make([][]int, len(changes))
	for _, name := range slices.Sorted(maps.Keys(users)) {
		if busy[name].isComplete() {
			continue
		}
		for _, place := range users[name] {
			jobs[place] = append(jobs[place], tables)
		}
		tables++
	}
	return jobs, tables, err
}

// isComplete reports whether the table is there with every column that the write needs.
func (t *table) isComplete() bool {
	return t != nil && t.exists && !slices.ContainsFunc(slices.Collect(maps.Values(t.columns)), func(c *column) bool { return !c.exists })
}
