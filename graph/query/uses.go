package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Usage is one statement's need of a table, or of some of its columns.
type Usage struct {
	Job     string       `json:"job"` // its ID
	File    string       `json:"file,omitempty"`
	Line    int          `json:"line"`
	Table   string       `json:"table"`
	How     graph.Kind   `json:"how"`            // the most direct way
	Also    []graph.Kind `json:"also,omitempty"` // the other ways
	Target  string       `json:"target,omitempty"`
	Columns []string     `json:"columns,omitempty"` // with their fields
	Implied bool         `json:"implied,omitempty"` // only a star or their position reaches them
	Runs    int          `json:"runs,omitempty"`    // of a logged job
	LastRun time.Time    `json:"lastRun,omitzero"`
	Owners  []string     `json:"owners,omitempty"` // in an Assessment
}

// Reads reports whether the statement needs what the table holds, and not only its shape.
func (u *Usage) Reads() bool { return roleOf(u.How) == reading }

type role uint8

const (
	reading role = iota
	writing
	defining
)

func roleOf(how graph.Kind) role {
	switch how {
	case graph.Write:
		return writing
	case graph.DDL:
		return defining
	}
	return reading
}

var byDirectness = []graph.Kind{
	graph.Identity, graph.Transformation, graph.Aggregation, graph.Conditional, graph.Window,
	graph.Join, graph.Filter, graph.GroupBy, graph.Sort, graph.Select, graph.Write, graph.DDL,
}

// newUsage describes a use by the columns that are left in it.
func newUsage(job *store.Outline, use graph.Use) Usage {
	u := Usage{Job: job.ID, File: use.File, Line: use.Line, Table: use.Table, How: use.How, Target: use.Target, Implied: len(use.Columns) > 0}
	if runs := job.Head().Runs; runs != nil {
		u.Runs, u.LastRun = runs.Count, runs.Last
	}
	var ways []graph.Kind
	for _, c := range use.Columns {
		u.Columns, u.Implied = append(u.Columns, graph.JoinFields(c.Name, c.Field)), u.Implied && (c.Implied || c.Name == graph.AllColumns)
		if !slices.Contains(ways, c.How) {
			ways = append(ways, c.How)
		}
	}
	u.Columns = sets.Sorted(u.Columns)
	slices.SortFunc(ways, func(a, b graph.Kind) int { return slices.Index(byDirectness, a) - slices.Index(byDirectness, b) })
	if len(ways) > 0 {
		u.How, u.Also = ways[0], ways[1:]
	}
	if u.How == graph.Select {
		u.Target = ""
	}
	return u
}

// usesOf gives the uses of some parts of tables, or with none, of the tables as a whole.
func usesOf(tables []*store.Vertex, parts []part) []Usage {
	uses := []Usage{}
	for _, n := range tables {
		uses = appendUses(uses, n, parts)
	}
	slices.SortStableFunc(uses, func(a, b Usage) int {
		return cmp.Or(cmp.Compare(roleOf(a.How), roleOf(b.How)), strings.Compare(a.Job, b.Job), strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	return uses
}

func appendUses(uses []Usage, n *store.Vertex, parts []part) []Usage {
	type jobRole struct {
		job  int32
		role role
	}
	told := map[jobRole]bool{}
	add := func(m store.Mention, use graph.Use) {
		if parts != nil {
			if use.Columns = slices.DeleteFunc(use.Columns, func(c graph.ColumnUse) bool { return !touches(c, parts) }); len(use.Columns) == 0 {
				return
			}
		}
		u := newUsage(n.Job(m), use)
		if uses = append(uses, u); u.How != graph.Select {
			told[jobRole{m.JobNumber, roleOf(u.How)}] = true
		}
	}
	for _, m := range n.Uses {
		add(m, n.Use(m))
	}
	// An edge is a use too, where its job tells of none: one that an earlier release stored, or an engine's own record.
	for direction, role := range [...]role{graph.Upstream: writing, graph.Downstream: reading} {
		for _, a := range n.Arcs[direction] {
			if key := (jobRole{a.JobNumber, role}); !told[key] && carries(n, a, graph.Direction(direction), parts) {
				told[key] = true
				for _, use := range usesInSteps(n.Job(a.Mention).Job().Steps, n.Name, role) {
					add(a.Mention, use)
				}
			}
		}
	}
	return uses
}

// carries reports whether an arc has a column edge at the column of some parts. With none, any arc will do.
func carries(n *store.Vertex, a store.Arc, direction graph.Direction, parts []part) bool {
	for edges := n.ColumnEdges(a); parts != nil && edges.More(); {
		if near := edges.NearColumn(direction); near != "" && touches(graph.ColumnUse{Name: near}, parts) {
			return true
		}
	}
	return parts == nil
}

func usesInSteps(steps []graph.Step, table string, role role) (uses []graph.Use) {
	for _, step := range steps {
		use := graph.Use{File: step.File, Line: step.Line, Table: table, Target: step.Target}
		for _, edge := range step.Edges {
			switch {
			case role == reading && edge.From == table:
				use.How = graph.Filter
				for _, c := range edge.Columns {
					use.Columns = append(use.Columns, graph.ColumnUse{Name: c.From, Field: c.FromField, How: c.Kind})
				}
			case role == writing && edge.To == table:
				use.How = graph.Write
				for _, c := range edge.Columns {
					if c.To != "" {
						use.Columns = append(use.Columns, graph.ColumnUse{Name: c.To, Field: c.ToField, How: graph.Write})
					}
				}
			}
		}
		if use.How != "" {
			uses = append(uses, use)
		}
	}
	return uses
}

func countStatements(uses []Usage) (readers, others int) {
	type statement struct {
		owner, file string
		line        int
		reads       bool
	}
	seen := make(map[statement]bool, len(uses))
	for _, use := range uses {
		s := statement{use.Job, use.File, use.Line, use.Reads()}
		if use.Runs == 0 && use.File != "" {
			s.owner, _, _ = strings.Cut(use.Job, "/")
		}
		switch {
		case seen[s]:
		case s.reads:
			readers++
		default:
			others++
		}
		seen[s] = true
	}
	return readers, others
}
