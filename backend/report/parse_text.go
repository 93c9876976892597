package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// ParseText prints traced jobs for people: each write with its sources and columns, then the plain queries.
type ParseText struct {
	page    *page
	printed bool
}

// NewParseText starts a listing.
func NewParseText(w io.Writer) *ParseText { return &ParseText{page: newPage(w)} }

// Add prints a job, unless it neither reads nor writes.
func (p *ParseText) Add(result *resolve.Result) error {
	job := &result.Job
	var queries [][]span
	for _, s := range result.Statements {
		if len(s.Writes) == 0 && len(s.Reads) > 0 {
			queries = append(queries, []span{
				{plain, "  reads " + strings.Join(s.Reads, ", ")}, {faint, origin(job, s.Kind, s.File, s.Line)},
			})
		}
	}
	if len(job.Steps) == 0 && len(queries) == 0 {
		return nil
	}
	if p.printed {
		p.page.line()
	}
	p.printed = true
	heading := []span{{bold, job.Name}}
	if job.Dialect != "" {
		heading = append(heading, span{faint, "  (" + job.Dialect + ")"})
	}
	p.page.line(heading...)
	for i := range job.Steps {
		p.step(job, &job.Steps[i])
	}
	for _, query := range queries {
		p.page.line(query...)
	}
	return p.page.flush()
}

// Close ends the listing.
func (p *ParseText) Close() error {
	if !p.printed {
		p.page.line(span{plain, "No statement reads or writes a table."})
	}
	return p.page.flush()
}

func origin(job *graph.Job, kind, file string, line int) string {
	if file == "" || file == job.File {
		return fmt.Sprintf("  (%s, line %d)", kind, line)
	}
	return fmt.Sprintf("  (%s, %s:%d)", kind, file, line)
}

func (p *ParseText) step(job *graph.Job, step *graph.Step) {
	sources := make([]string, len(step.Edges))
	for i, edge := range step.Edges {
		sources[i] = edge.From
	}
	p.page.line(span{plain, "  "}, span{cyan, step.Target}, span{faint, " ← "},
		span{plain, cmp.Or(strings.Join(sources, ", "), "no table")}, span{faint, origin(job, step.Kind, step.File, step.Line)})
	p.page.table("    ", columnRows(step.Edges))
}

// columnRows gives a row for each target column, in the order of the SQL, then one for each kind of row edge.
func columnRows(edges []graph.Edge) [][]span {
	type row struct {
		label      span
		start      int32
		sources    []string
		expression string
		conditions []string // of row edges, where an engine's plan gives them
	}
	var rows []*row
	byLabel := map[span]*row{}
	for _, edge := range edges {
		for _, column := range edge.Columns {
			label, source := span{plain, graph.JoinFields(column.To, column.ToField)}, edge.From+"."+graph.JoinFields(column.From, column.FromField)
			if column.To == "" {
				label = span{faint, "(" + kindLabel(column.Kind) + ")"}
			}
			r := byLabel[label]
			if r == nil {
				r = &row{label: label, start: column.Span[0]}
				byLabel[label], rows = r, append(rows, r)
			}
			r.sources = append(r.sources, source)
			if column.To != "" {
				r.expression = cmp.Or(r.expression, column.Expression)
			} else if column.Expression != "" && !slices.Contains(r.conditions, column.Expression) {
				r.conditions = append(r.conditions, column.Expression)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.label.style, b.label.style), cmp.Compare(a.start, b.start))
	})
	cells := make([][]span, len(rows))
	for i, r := range rows {
		slices.Sort(r.sources)
		cells[i] = []span{r.label, {plain, "← " + strings.Join(slices.Compact(r.sources), ", ")}, {faint, excerpt(cmp.Or(r.expression, strings.Join(r.conditions, " AND ")))}}
	}
	return cells
}

func kindLabel(kind graph.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }
