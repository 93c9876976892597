package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// findUpstream adds, level by level, the tables that only fill dead ones.
func (s *survey) findUpstream(ctx context.Context, ix *store.Index) error {
	var level []string
	for _, t := range s.subjects {
		if t.dead {
			level = append(level, t.Name)
		}
	}
	for len(level) > 0 {
		var next []string
		err := ix.InParts(ctx, sets.Sorted(level), []store.Key{store.ByWrite}, func(part *store.Index, tables []*store.Vertex) error {
			found, err := s.deadSources(ctx, part, tables)
			for _, t := range found {
				s.subjects[t.Name], next = t, append(next, t.Name)
			}
			return err
		})
		if err != nil {
			return err
		}
		level = next
	}
	s.idle = slices.DeleteFunc(s.idle, func(t IdleTable) bool { return s.isDead(t.Table) })
	return nil
}

func (s *survey) isDead(table string) bool { return s.subjects[table] != nil && s.subjects[table].dead }

func (s *survey) deadSources(ctx context.Context, ix *store.Index, tables []*store.Vertex) (found []*subject, err error) {
	var sources []*store.Vertex
	for _, n := range tables {
		sources = append(sources, n.Peers(graph.Upstream)...)
	}
	slices.SortFunc(sources, store.CompareVertices)
	// Most sources are seen to feed a live table before all their uses are fetched and decoded.
	feedsLive := func(n *store.Vertex) bool {
		return s.isDead(n.Name) || slices.ContainsFunc(n.Arcs[graph.Downstream], func(a store.Arc) bool { return a.Peer != n.Number && !s.isDead(n.Peer(a).Name) })
	}
	sources = slices.DeleteFunc(slices.Compact(sources), feedsLive)
	if err := ix.Complete(ctx, sources, store.TableKeys...); err != nil {
		return nil, err
	}
	for _, n := range slices.DeleteFunc(sources, feedsLive) {
		asked, reads, err := readsOf(ctx, ix, n)
		if err != nil {
			return nil, err
		}
		// What nothing here fills is another's table, and stays whatever becomes of its readers.
		if t := deadSubject(asked, reads); len(t.Writers) > 0 && s.reasonToKeep(n) == "" &&
			fillOnly(reads, func(target string) bool { return target == n.Name || s.isDead(target) }) {
			found = append(found, t)
		}
	}
	return found, nil
}

func (s *survey) findJobs(ctx context.Context, ix *store.Index) error {
	writers := map[string]bool{}
	for _, t := range s.subjects {
		for _, id := range t.Writers {
			writers[id] = true
		}
	}
	return ix.EachJob(ctx, func(outline *store.Outline) {
		if !writers[outline.ID] {
			return
		}
		job := outline.Job()
		if !s.doesOnlyDeadWork(job) {
			return
		}
		dead := UnusedJob{Job: job.ID()}
		for _, name := range outline.Names(store.ByWrite) {
			dead.Writes = append(dead.Writes, s.subjects[name].Name)
		}
		if job.Runs != nil {
			dead.LastRun = job.Runs.Last
		}
		s.jobs = append(s.jobs, dead)
	})
}

// doesOnlyDeadWork is false for a job that may have another purpose: a report, a call, DDL that others need, a gap.
func (s *survey) doesOnlyDeadWork(job *graph.Job) bool {
	return len(job.Steps) > 0 && len(job.Invokes)+len(job.Functions) == 0 &&
		!slices.ContainsFunc(job.Steps, func(step graph.Step) bool { return !s.isDead(step.Target) }) &&
		!slices.ContainsFunc(job.Tables, func(t graph.Table) bool { return len(t.Columns) > 0 && !s.isDead(t.Name) }) &&
		!slices.ContainsFunc(job.Uses, func(use graph.Use) bool {
			return (use.Target == "" && use.How == graph.Select || roleOf(use.How) != reading) && !s.isDead(use.Table)
		}) &&
		!slices.ContainsFunc(job.Gaps, func(gap graph.Gap) bool { return gap.Accepted == "" && (gap.HidesStatements() || gap.DoubtsAll()) })
}
