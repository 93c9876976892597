package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An InsideRequest asks for the way that data takes through a script.
type InsideRequest struct {
	Script
	Stored bool `json:"stored,omitempty" doc:"Take the columns of tables that the script does not declare from the store"`
	Folded bool `json:"folded,omitempty" doc:"Give no parts, and the edges that an ingest would store"`
}

// An InsideView is a script or a job, with its CTEs, subqueries, temporary tables and variables.
type InsideView struct {
	resolve.Inside
	Tables  []graph.Table `json:"tables" doc:"The datasets at the ends of its edges; result:N stands for a plain query's rows"`
	Gaps    []graph.Gap   `json:"gaps"`
	Dialect string        `json:"dialect" doc:"As given, or as decided"`
	Total   int           `json:"total" doc:"How many statements the script has, or steps the job"`
	Steps   []StepHead    `json:"steps,omitempty" doc:"All those of a job"`
}

// A StepHead tells a job's steps apart.
type StepHead struct {
	Target string `json:"target"`
	Line   int    `json:"line"`
}

func newInsideView() *InsideView {
	return &InsideView{Inside: resolve.Inside{Parts: []resolve.Part{}, Statements: []resolve.InsideStatement{}}, Gaps: []graph.Gap{}}
}

func (s *Server) insideScript(ctx context.Context, in *body[InsideRequest]) (*InsideView, error) {
	options, err := s.scriptReading(ctx, in.Body.Script, in.Body.Stored)
	if err != nil {
		return nil, err
	}
	options.Results, options.Inside = true, !in.Body.Folded
	results, err := ingest.Parse(ctx, ingest.SQL(scriptName, in.Body.SQL), options)
	if err != nil {
		return nil, err
	}
	view := newInsideView()
	var declared []graph.Table
	for _, result := range results {
		inside := result.Inside
		if inside == nil {
			inside = resolve.Outside(result)
		}
		view.Parts, view.Statements = append(view.Parts, inside.Parts...), append(view.Statements, inside.Statements...)
		view.Closed, view.Skipping = append(view.Closed, inside.Closed...), append(view.Skipping, inside.Skipping...)
		view.Gaps = append(view.Gaps, result.Job.Gaps...)
		view.Dialect, view.Total = cmp.Or(view.Dialect, result.Job.Dialect), view.Total+len(result.Statements)
		declared = append(declared, result.Job.Tables...)
	}
	view.Dialect, view.Gaps = cmp.Or(view.Dialect, options.Dialect), first(withoutHashes(view.Gaps), 0)
	named := view.Datasets()
	declared = slices.DeleteFunc(declared, func(table graph.Table) bool { return !slices.Contains(named, table.Name) })
	view.Tables = shapesOf(named, declared, options.Stored)
	return view, nil
}

type insideInput struct {
	ID     string `query:"id" required:"true" doc:"The job's source, a slash and its name"`
	Step   int    `query:"step" default:"-1" minimum:"-1" doc:"Only this step, counted from 0"`
	Folded bool   `query:"folded" doc:"Give no parts, and the stored edges"`
}

func (s *Server) insideJob(ctx context.Context, in *insideInput) (*InsideView, error) {
	job, err := s.Store.Job(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	view, stored := newInsideView(), ingest.Stored(ctx, s.Store, nil)
	view.Dialect, view.Total, view.Gaps = job.Dialect, len(job.Steps), first(withoutHashes(job.Gaps), 0)
	for _, step := range job.Steps {
		view.Steps = append(view.Steps, StepHead{step.Target, step.Line})
	}
	if in.Step >= len(job.Steps) {
		return nil, problem(http.StatusNotFound, "%s has no step %d", in.ID, in.Step)
	} else if in.Step >= 0 {
		job.Steps = job.Steps[in.Step : in.Step+1]
	}
	if in.Folded {
		view.Inside = *resolve.Outside(&resolve.Result{Job: *job})
	} else {
		view.Inside = *resolve.InsideSteps(job.Steps, stored)
	}
	view.Tables = shapesOf(view.Datasets(), nil, stored)
	return view, nil
}

func trail(_ context.Context, in *body[query.TrailQuery]) (*query.Trail, error) {
	return in.Body.Follow(), nil
}
