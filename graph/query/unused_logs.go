package query

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// findLogsEnd notes each source's last run. A read is old by that, and not by today, or old logs would make all idle.
func (s *survey) findLogsEnd(ctx context.Context, ix *store.Index) error {
	if s.IdleDays == 0 {
		return nil
	}
	return ix.EachJob(ctx, func(job *store.Outline) {
		if head := job.Head(); head.Runs != nil && head.Runs.Last.After(s.logsEnd[head.Source]) {
			s.logsEnd[strings.Clone(head.Source)] = head.Runs.Last
		}
	})
}

// noteIdle lists a table whose logged reads are all old, or else those of its columns.
func (s *survey) noteIdle(table string, columns []graph.Column, reads []Usage) {
	if !slices.ContainsFunc(reads, func(use Usage) bool { return use.Runs > 0 }) || s.IdleDays == 0 {
		return
	}
	if whole, isIdle := s.idleOf(table, reads); isIdle {
		s.idle = append(s.idle, whole)
		return
	}
	byColumn := map[string][]Usage{}
	for _, use := range reads {
		for _, path := range use.Columns {
			name := graph.ParseColumnPath(path).Column
			byColumn[name] = append(byColumn[name], use)
		}
	}
	byTime := map[time.Time]IdleTable{}
	for _, c := range columns {
		if own, isIdle := s.idleOf(table, slices.Concat(byColumn[c.Name], byColumn[graph.AllColumns])); isIdle {
			others := byTime[own.LastRead]
			others.Columns, others.Unlogged = append(others.Columns, strings.Clone(c.Name)), append(others.Unlogged, own.Unlogged...)
			own.Columns, own.Unlogged = others.Columns, sets.Sorted(others.Unlogged)
			byTime[own.LastRead] = own
		}
	}
	s.idle = slices.AppendSeq(s.idle, maps.Values(byTime))
}

func (s *survey) idleOf(table string, reads []Usage) (t IdleTable, isIdle bool) {
	t = IdleTable{Table: table, Unlogged: []string{}}
	for _, use := range reads {
		source, _, _ := strings.Cut(use.Job, "/")
		switch end := s.logsEnd[source]; {
		case use.Runs == 0:
			t.Unlogged = append(t.Unlogged, strings.Clone(use.Job))
		case use.LastRun.IsZero() || end.Sub(use.LastRun).Hours()/24 < float64(s.IdleDays):
			return t, false
		case use.LastRun.After(t.LastRead):
			t.LastRead, t.LogsEnd = use.LastRun, end
		}
	}
	t.Unlogged = sets.Sorted(t.Unlogged)
	return t, !t.LastRead.IsZero()
}
