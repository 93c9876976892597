package ingest

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A shapeWatch finds the tables whose columns or location a pass changes.
type shapeWatch struct {
	store  store.Reader
	before map[string]graph.Table
}

func newShapeWatch(db store.Reader) *shapeWatch {
	return &shapeWatch{store: db, before: map[string]graph.Table{}}
}

// remember notes how the store now sees the tables that the jobs, or the old ones of the given IDs, declare.
func (w *shapeWatch) remember(ctx context.Context, jobs []*graph.Job, old []string) error {
	var names []string
	note := func(job *graph.Job) {
		for _, table := range job.Tables {
			if _, known := w.before[table.Name]; !known && (len(table.Columns) > 0 || table.Location != "") {
				names = append(names, strings.Clone(table.Name))
			}
		}
	}
	for _, job := range jobs {
		note(job)
	}
	for job, err := range w.store.JobsByID(ctx, old) {
		if err != nil {
			return err
		}
		note(job)
	}
	declared, err := w.store.Declared(ctx, names, nil)
	for _, name := range names {
		w.before[name] = declared[name]
	}
	return err
}

// A changeSet maps each name that a stored job may use to the table whose change concerns it: the table's own name,
// and the folder that has become its location.
type changeSet map[string]string

func (w *shapeWatch) changes(ctx context.Context) (changeSet, error) {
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

// maxRounds is deeper than any warehouse; it stops a cycle of tables that widen each other without end.
const maxRounds = 200

// refreshDependents makes the order of ingests not matter. The stored jobs that use a table whose shape the pass
// changed are read again, if their files are at hand and were read with the same options. The others get a gap.
func (p *pass) refreshDependents(ctx context.Context) error {
	refreshed, stale := map[string]bool{}, map[string]bool{}
	for last, round := p, 0; last.watch != nil && len(last.watch.before) > 0; round++ {
		changed, err := last.watch.changes(ctx)
		if err != nil || len(changed) == 0 {
			return err
		}
		heads, err := p.store.JobHeads(ctx, store.JobFilter{Touches: slices.Collect(maps.Keys(changed))})
		if err != nil {
			return err
		}
		files, beyondReach := map[string][]string{}, []string{}
		for _, head := range heads {
			switch name, _, _ := strings.Cut(head.ID, "/"); {
			case last.incoming[head.ID]:
			case round < maxRounds && p.canReread(p.sources[name], head):
				files[name], refreshed[head.ID] = append(files[name], head.File), true
			default:
				beyondReach, stale[head.ID] = append(beyondReach, head.ID), true
			}
		}
		p.summary.Refreshed, p.summary.Stale = len(refreshed), len(stale)
		if err := p.markStale(ctx, beyondReach, changed); err != nil || len(files) == 0 {
			return err
		}
		last = p.passOver(files)
		if err := last.run(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) canReread(s source, head store.JobHead) bool {
	return isFromFile(head) && s.settings == p.settings && filepath.IsAbs(s.Place) && isReadable(absolute(s.Place, head.File))
}

// passOver makes a pass over some files of stored sources.
func (p *pass) passOver(files map[string][]string) *pass {
	var trees []*tree
	for _, name := range slices.Sorted(maps.Keys(files)) {
		slices.Sort(files[name])
		trees = append(trees, &tree{source: name, root: p.sources[name].Place, scope: slices.Compact(files[name]), homes: []string{"."}})
	}
	next := &pipeline{opts: p.opts, reader: p.reader, summary: newSummary(), unasked: true}
	next.opts.Source, next.opts.Moved, next.opts.Progress = "", false, nil
	return p.newPass(next, trees)
}

func (p *pass) markStale(ctx context.Context, ids []string, changed changeSet) error {
	return inBatches(ctx, p.store.Put, func(ctx context.Context, add func(*graph.Job) error) error {
		for job, err := range p.store.JobsByID(ctx, ids) {
			if err != nil {
				return err
			}
			addStaleGaps(job, changed, p.sources[job.Source])
			if err := add(job); err != nil {
				return err
			}
		}
		return nil
	})
}

func addStaleGaps(job *graph.Job, changed changeSet, s source) {
	remedy := "ingest its records again"
	if filepath.IsAbs(s.Place) && job.Runs == nil {
		remedy = "ingest " + absolute(s.Place, job.File) + " again"
	} else if job.Runs == nil {
		remedy = "upload it again"
	}
	for _, step := range job.Steps {
		used := []string{step.Target}
		for _, edge := range step.Edges {
			used = append(used, edge.From)
		}
		for _, name := range used {
			table := changed.about(name)
			if table == "" || slices.ContainsFunc(job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapStale && gap.Subject == table }) {
				continue
			}
			what := fmt.Sprintf("the definition of %s changed", table)
			if name != table {
				what = fmt.Sprintf("%s became the location of %s", name, table)
			}
			job.Gaps = append(job.Gaps, graph.Gap{
				Job: job.Name, File: step.File, Line: step.Line, Severity: graph.Warning, Code: graph.GapStale, Subject: table,
				Tables:  slices.Compact([]string{step.Target, table}),
				Message: fmt.Sprintf("%s after this job was read; %s", what, remedy),
			})
		}
	}
}
