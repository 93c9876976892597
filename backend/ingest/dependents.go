package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Jobs from logs, uploads and folders that are gone have no file to be traced from again. What they declare reaches
// other jobs by the shapes of stored tables, and a change that reaches them leaves a gap.

// A shapeWatch finds the tables whose columns or location a run changes.
type shapeWatch struct {
	store    store.Reader
	before   map[string]graph.Table
	followed nameSet
}

func newShapeWatch(db store.Reader) *shapeWatch {
	return &shapeWatch{store: db, before: map[string]graph.Table{}, followed: nameSet{}}
}

// remember notes how the store now sees some tables, unless it has done so before.
func (w *shapeWatch) remember(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool { _, known := w.before[name]; return known })
	if len(names) == 0 {
		return nil
	}
	declared, err := w.store.Declared(ctx, names, nil)
	for _, name := range names {
		w.before[strings.Clone(name)] = declared[name]
	}
	return err
}

// A changeSet maps each name that a stored job may use to the table whose change concerns it: the table's own name,
// and the folder that has become its location.
type changeSet map[string]string

func (w *shapeWatch) changes(ctx context.Context) (changeSet, error) {
	if len(w.before) == 0 {
		return nil, nil
	}
	after, err := w.store.Declared(ctx, slices.Collect(maps.Keys(w.before)), nil)
	changed := changeSet{}
	sameColumn := func(a, b graph.Column) bool { return a.Name == b.Name && a.Partition == b.Partition }
	for name, before := range w.before {
		now := after[name]
		if now.Location != before.Location || !slices.EqualFunc(now.Columns, before.Columns, sameColumn) {
			changed[name] = name
		}
		if folder := now.Location; folder != "" && folder != before.Location && (changed[folder] == "" || name < changed[folder]) {
			changed[folder], changed[folder+"/"] = name, name
		}
	}
	return changed, err
}

// about gives the changed table that a name concerns, or "".
func (c changeSet) about(name string) string {
	for c[name] == "" {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return ""
		}
		name = name[:slash]
	}
	return c[name]
}

// followShapes marks the files that asked for a table which a job from no file has changed, and the logs at hand if
// a table has changed that a logged job uses.
func (u *update) followShapes(ctx context.Context) error {
	if err := u.removeVanished(ctx); err != nil {
		return err
	}
	changed, err := u.shapes.changes(ctx)
	maps.DeleteFunc(changed, func(name, _ string) bool { return u.shapes.followed[name] })
	if err != nil || len(changed) == 0 {
		return err
	}
	if err := u.loadOthers(ctx); err != nil {
		return err
	}
	for name, table := range changed {
		if u.shapes.followed[name] = true; u.changedLoose {
			for _, key := range resolve.KeysOf(name, u.shapes.before[table].Location) {
				u.touchUntraced(key)
			}
		}
	}
	heads, err := u.store.JobHeads(ctx, store.JobFilter{Touches: slices.Collect(maps.Keys(changed))})
	if slices.ContainsFunc(heads, func(head store.JobHead) bool { return !isFromFile(head) && !u.written[head.ID] }) {
		for r := range u.records {
			if r.has(logs) && r.tree.inScope.covers(r.Path) && !u.logsRead[r] {
				u.reach(r, true)
			}
		}
	}
	return err
}

func (u *update) touchUntraced(key graph.Key) {
	for r := range u.asking(key) {
		if len(r.Jobs) > 0 && !u.written[r.Source+"/"+r.Jobs[0]] {
			u.reach(r, true)
		}
	}
}

// markStale gives a gap to each job that a change has reached, and that could not be traced again.
func (u *update) markStale(ctx context.Context) error {
	changed, err := u.shapes.changes(ctx)
	if err != nil || len(changed)+len(u.stranded) == 0 {
		return err
	}
	var ids []string
	if len(changed) > 0 {
		heads, err := u.store.JobHeads(ctx, store.JobFilter{Touches: slices.Collect(maps.Keys(changed))})
		if err != nil {
			return err
		}
		for _, head := range heads {
			ids = append(ids, head.ID)
			if source, _, _ := strings.Cut(head.ID, "/"); u.treeNamed(source) != nil {
				u.treeNamed(source).at(head.File) // so that its owner is known
			}
		}
	}
	for r, unexplained := range u.stranded {
		r.set(outdated, r.readWith != 0)
		r.unsaved = true
		for _, name := range r.Jobs {
			if unexplained {
				ids = append(ids, r.Source+"/"+name)
			}
		}
	}
	ownerOf := u.owners()
	ids = slices.DeleteFunc(sets.Sorted(ids), func(id string) bool { return u.written[id] || ownerOf(id) != nil && ownerOf(id).isAtHand() })
	u.summary.Stale = len(ids)
	return u.amend(ctx, ids, func(job *graph.Job) {
		addStaleGaps(job, changed, u.found[job.Source])
		if u.stranded[ownerOf(job.ID())] && !slices.ContainsFunc(job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapStale }) {
			job.Gaps = append(job.Gaps, graph.Gap{
				Job: job.Name, File: job.File, Line: 1, Severity: graph.Warning, Code: graph.GapStale, Subject: job.File, Tables: targetsOf(job),
				Message: "a file that this job needs changed after it was read; " + remedyFor(job, u.found[job.Source]),
			})
		}
	})
}

// amend changes stored jobs.
func (u *update) amend(ctx context.Context, ids []string, change func(*graph.Job)) error {
	return inBatches(ctx, u.store.Put, func(ctx context.Context, add func(*graph.Job) error) error {
		for job, err := range u.store.JobsByID(ctx, ids) {
			if err != nil {
				return err
			}
			change(job)
			if err := add(job); err != nil {
				return err
			}
		}
		return nil
	})
}

// warnOfStranded tells a job that it needs what a file declares that is not at hand, where the store does not hold
// all of that. The job is traced again with each ingest, until the file is back.
func (r *round) warnOfStranded(o *outcome, result *resolve.Result) {
	if !r.hasUnrecorded {
		return
	}
	job, warned := &result.Job, map[*record]bool{}
	for _, key := range result.Lookups.Asks {
		for file := range r.loadedOffering(key) {
			if file.isAtHand() || warned[file] || !file.has(ingested) {
				continue
			}
			o.set(outdated, o.has(outdated) || file.tree.Place != uploadsPlace)
			if slices.ContainsFunc(file.offered(key), func(offer resolve.Offer) bool { return !offer.Stored }) {
				warned[file], job.Gaps = true, append(slices.Clip(job.Gaps), graph.Gap{
					Job: job.Name, File: job.File, Line: 1, Severity: graph.Warning, Code: graph.GapStale, Subject: file.Path, Tables: targetsOf(job),
					Message: fmt.Sprintf("this job needs %s/%s, which could not be read with it; ingest or upload them together", file.Source, file.Path),
				})
			}
		}
	}
}

func targetsOf(job *graph.Job) (targets []string) {
	for _, step := range job.Steps {
		targets = append(targets, step.Target)
	}
	return sets.Sorted(targets)
}

func remedyFor(job *graph.Job, s graph.Source) string {
	switch {
	case job.Runs != nil:
		return "ingest its records again"
	case isLasting(s):
		return "ingest " + pathIn(s, job.File) + " again"
	}
	return "upload it again"
}

func addStaleGaps(job *graph.Job, changed changeSet, s graph.Source) {
	add := func(name, target, file string, line int) {
		table := changed.about(name)
		if table == "" || slices.ContainsFunc(job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapStale && gap.Subject == table }) {
			return
		}
		what := fmt.Sprintf("the definition of %s changed", table)
		if name != table {
			what = fmt.Sprintf("%s became the location of %s", name, table)
		}
		job.Gaps = append(job.Gaps, graph.Gap{
			Job: job.Name, File: file, Line: line, Severity: graph.Warning, Code: graph.GapStale, Subject: table,
			Tables:  slices.Compact([]string{cmp.Or(target, table), table}),
			Message: fmt.Sprintf("%s after this job was read; %s", what, remedyFor(job, s)),
		})
	}
	for _, step := range job.Steps {
		add(step.Target, step.Target, step.File, step.Line)
		for _, edge := range step.Edges {
			add(edge.From, step.Target, step.File, step.Line)
		}
	}
	for _, use := range job.Uses {
		if use.How == graph.Select && job.Runs == nil {
			add(use.Table, use.Target, use.File, use.Line)
		}
	}
}
