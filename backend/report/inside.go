package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// InsideText prints traced jobs for people, with each CTE, subquery, temporary table and variable as a step of its own.
type InsideText struct{ *ParseText }

// NewInsideText starts a listing.
func NewInsideText(w io.Writer) InsideText { return InsideText{NewParseText(w)} }

// Add prints a job that was traced with resolve.Options.Inside.
func (p InsideText) Add(result *resolve.Result) error {
	in := result.Inside
	if in == nil {
		return p.ParseText.Add(result)
	}
	parts, kinds := map[string]resolve.Part{}, map[string]string{}
	for _, part := range in.Parts {
		parts[part.Name] = part
	}
	for _, step := range result.Job.Steps {
		kinds[fmt.Sprint(step.Target, step.Line)] = step.Kind
	}
	opened := *result
	opened.Job.Steps = nil
	for _, s := range in.Statements {
		for _, target := range s.Writes {
			step := graph.Step{Target: target, Kind: kinds[fmt.Sprint(target, s.Line)], File: s.File, Line: s.Line}
			if part, isPart := parts[target]; isPart {
				if step.Kind = string(part.Kind); part.Kind == resolve.CTE || part.Kind == resolve.Subquery {
					step.Line = part.Line
				}
			} else if step.Kind == "" {
				step.Kind = "write"
			}
			step.Edges = slices.DeleteFunc(slices.Clone(s.Edges), func(edge graph.Edge) bool { return edge.To != target })
			opened.Job.Steps = append(opened.Job.Steps, step)
		}
	}
	folded := slices.Concat(in.Closed, in.Skipping)
	if err := p.ParseText.Add(&opened); err != nil || len(folded) == 0 {
		return err
	}
	p.page.line(span{yellow, "  some edges are shown folded, into " + strings.Join(folded, ", ")})
	return p.page.flush()
}

// InsideJSON is ParseJSON with one more list, "inside", which has an entry for each job.
type InsideJSON struct {
	*ParseJSON
	jobs []jobInside
}

type jobInside struct {
	Job string `json:"job"`
	*resolve.Inside
}

// NewInsideJSON starts an answer. Nothing is whole until Close.
func NewInsideJSON(w io.Writer) *InsideJSON { return &InsideJSON{NewParseJSON(w), []jobInside{}} }

// Add writes a job that was traced with resolve.Options.Inside.
func (p *InsideJSON) Add(result *resolve.Result) error {
	if result.Inside != nil && len(result.Inside.Statements) > 0 {
		p.jobs = append(p.jobs, jobInside{result.Job.Name, result.Inside})
	}
	return p.ParseJSON.Add(result)
}

// Close ends the answer.
func (p *InsideJSON) Close() error {
	p.Fields = map[string]any{"inside": p.jobs}
	return p.ParseJSON.Close()
}
