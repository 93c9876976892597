package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// An UnusedQuery asks what nothing reads.
type UnusedQuery struct {
	Text     string // that the names of the tables hold, in any letter case
	IdleDays int    // how long the logs must have gone on without a read; 0 to leave them out
}

// DefaultIdleDays is long enough for a quarterly report to have run.
const DefaultIdleDays = 100

// An Inventory answers an UnusedQuery. Each list is by name.
type Inventory struct {
	Tables   []UnusedTable   `json:"tables"`   // that nothing reads
	Upstream []UnusedTable   `json:"upstream"` // that are read only to fill those, or themselves
	Columns  []UnusedColumns `json:"columns"`  // that nothing reads, in the tables that are in use
	Jobs     []UnusedJob     `json:"jobs"`     // that write nothing but Tables and Upstream
	Idle     []IdleTable     `json:"idle"`     // in use, though the logs show no read of them for long
	Kept     []KeptTable     `json:"kept"`     // that nothing reads, since their readers are bound to be out of sight
	Doubts   []Doubt         `json:"doubts"`   // those that the lists point to, then without a Text all others that doubt any of it
}

// An UnusedTable has the verdict unused, or unknown. One upstream has what it would get once those that it feeds had gone.
type UnusedTable struct {
	Name        string          `json:"name"`
	Kind        graph.TableKind `json:"kind"`
	Verdict     Verdict         `json:"verdict" enum:"unknown,unused"`
	Doubt       int             `json:"doubt,omitempty"` // its place in Doubts, from 1
	Writers     []string        `json:"writers"`         // job IDs
	Feeds       []string        `json:"feeds,omitempty"`
	LastWritten time.Time       `json:"lastWritten,omitzero"` // by the logs
}

// UnusedColumns are those of one table, in its order.
type UnusedColumns struct {
	Table   string         `json:"table"`
	Of      int            `json:"of"` // how many columns the table has
	Columns []UnusedColumn `json:"columns"`
}

// An UnusedColumn has the verdict unused, or unknown.
type UnusedColumn struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict" enum:"unknown,unused"`
	Doubt   int     `json:"doubt,omitempty"` // its place in Doubts, from 1
}

// An UnusedJob has the verdict unknown if any table that it writes has.
type UnusedJob struct {
	Job     string    `json:"job"` // its ID
	Verdict Verdict   `json:"verdict" enum:"unknown,unused"`
	Writes  []string  `json:"writes"`
	LastRun time.Time `json:"lastRun,omitzero"`
}

// An IdleTable is a table, or some of its columns, whose last logged read is old.
type IdleTable struct {
	Table    string    `json:"table"`
	Columns  []string  `json:"columns,omitempty"` // none for the table as a whole
	LastRead time.Time `json:"lastRead"`
	LogsEnd  time.Time `json:"logsEnd"`
	Unlogged []string  `json:"unlogged"` // the jobs of files that read it too, and that the logs may not cover
}

// A KeptTable is read by nothing that was ingested, and is not unused.
type KeptTable struct {
	Name   string `json:"name"`
	Reason string `json:"reason" enum:"export,exposure,product,unknown_name"`
}

// FindUnused lists the tables and columns to which Impact gives a verdict other than in use, and the jobs behind them.
func FindUnused(ctx context.Context, r store.Reader, q UnusedQuery) (*Inventory, error) {
	isProduct, err := Products(ctx, r)
	if err != nil {
		return nil, err
	}
	unread, err := r.Unread(ctx)
	if err != nil {
		return nil, err
	}
	return store.Ask(ctx, r, func(ix *store.Index) (*Inventory, error) {
		s := &survey{
			UnusedQuery: q, isProduct: isProduct, unread: unread,
			subjects: map[string]*subject{}, logsEnd: map[string]time.Time{}, readBy: map[string][]string{},
		}
		for _, step := range []func(context.Context, *store.Index) error{s.findLogsEnd, s.findUnread, s.findUpstream, s.findJobs, s.weighDoubts} {
			if err := step(ctx, ix); err != nil {
				return nil, err
			}
		}
		return s.inventory(), nil
	})
}

func (s *survey) inventory() *Inventory {
	list := &Inventory{
		Tables: []UnusedTable{}, Upstream: []UnusedTable{}, Columns: []UnusedColumns{}, Jobs: []UnusedJob{},
		Idle: slices.DeleteFunc(append([]IdleTable{}, s.idle...), func(t IdleTable) bool { return !s.wants(t.Table) }),
		Kept: slices.DeleteFunc(append([]KeptTable{}, s.kept...), func(t KeptTable) bool { return !s.wants(t.Name) }), Doubts: []Doubt{},
	}
	places := map[*graph.Gap]int{}
	judge := func(doubt *graph.Gap) (Verdict, int) {
		if doubt == nil {
			return Unused, 0
		}
		if places[doubt] == 0 {
			list.Doubts = append(list.Doubts, Doubt{Gap: *doubt})
			places[doubt] = len(list.Doubts)
		}
		return Unknown, places[doubt]
	}
	for _, t := range s.sortedSubjects() {
		switch {
		case !s.wants(t.Name):
		case t.dead:
			table := t.UnusedTable
			if table.Verdict, table.Doubt = judge(t.doubt); table.Feeds == nil {
				list.Tables = append(list.Tables, table)
			} else {
				list.Upstream = append(list.Upstream, table)
			}
		default:
			columns := UnusedColumns{Table: t.Name, Of: t.width, Columns: make([]UnusedColumn, len(t.columns))}
			for i, name := range t.columns {
				c := &columns.Columns[i]
				c.Name = name
				c.Verdict, c.Doubt = judge(t.columnDoubts[name])
			}
			list.Columns = append(list.Columns, columns)
		}
	}
	if pointedTo := len(list.Doubts); s.Text == "" {
		for _, doubt := range s.doubts {
			judge(doubt)
		}
		list.Doubts = append(list.Doubts[:pointedTo], withoutRepeats(list.Doubts[pointedTo:])...)
	}
	for _, job := range s.jobs {
		if job.Verdict = Unused; slices.ContainsFunc(job.Writes, func(name string) bool { return s.subjects[name].doubt != nil }) {
			job.Verdict = Unknown
		}
		if slices.ContainsFunc(job.Writes, s.wants) {
			list.Jobs = append(list.Jobs, job)
		}
	}
	slices.SortFunc(list.Jobs, func(a, b UnusedJob) int { return strings.Compare(a.Job, b.Job) })
	slices.SortFunc(list.Kept, func(a, b KeptTable) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(list.Idle, func(a, b IdleTable) int {
		return cmp.Or(strings.Compare(a.Table, b.Table), a.LastRead.Compare(b.LastRead))
	})
	return list
}

func (q UnusedQuery) wants(table string) bool {
	return strings.Contains(strings.ToLower(table), strings.ToLower(strings.TrimSpace(q.Text)))
}
