package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Trace gives the lineage of an input without storing it. It calls visit for each job, in order and one at a time.
// The summary tells only of files, as the jobs are the caller's to count.
func Trace(ctx context.Context, in Input, opts Options, visit func(*resolve.Result) error) (*Summary, error) {
	p, err := newPipeline(opts)
	if err != nil {
		return nil, err
	}
	places, files, err := in.places()
	if err != nil {
		return nil, err
	}
	var trees []*tree
	if len(places) > 0 {
		trees = append(trees, treeOver(places))
	}
	if len(files) > 0 {
		trees = append(trees, treeOf(files, in, &opts))
	}
	for _, t := range trees {
		t.source = cmp.Or(opts.Source, t.source)
		t.list(p.summary)
		if err := t.read(ctx, p.reader, false); err != nil {
			return nil, err
		}
	}
	given, err := p.plan(ctx, trees, in.jobs, true)
	if err != nil {
		return nil, err
	}
	return p.summary, p.trace(ctx, append(takeJobs(trees), given...), visit)
}

// Parse is Trace with the results collected.
func Parse(ctx context.Context, in Input, opts Options) ([]*resolve.Result, error) {
	var results []*resolve.Result
	_, err := Trace(ctx, in, opts, func(result *resolve.Result) error {
		results = append(results, result)
		return nil
	})
	return results, err
}

// A pipeline is the stages that Trace and Run share.
type pipeline struct {
	opts    Options
	reader  *reader
	summary *Summary
	unasked bool // the files are read because of others, and not because the user named them
}

func newPipeline(opts Options) (*pipeline, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	opts.Vars = withoutSecrets(opts.Vars)
	decoder, err := encodingNamed(opts.Encoding)
	p := &pipeline{opts: opts, reader: &reader{decoder: decoder, limit: opts.MaxBytes}, summary: newSummary()}
	if opts.Schema.undecoded {
		p.summary.note("in the schema, %s", undecodedAdvice)
	}
	if slices.ContainsFunc(opts.Params, hasUndecoded) {
		p.summary.note("in the parameter table, %s", undecodedAdvice)
	}
	return p, err
}

// plan finds the jobs of trees that have been read. It gives those that belong to no tree: the jobs of engines'
// records, and the given ones.
func (p *pipeline) plan(ctx context.Context, trees []*tree, given []*resolve.Job, keepDuplicates bool) ([]*resolve.Job, error) {
	for _, t := range trees {
		if err := t.plan(ctx, p.reader, &p.opts, p.summary, keepDuplicates); err != nil {
			return nil, err
		}
		if t.refused != nil && len(trees) == 1 && !p.unasked {
			return nil, t.refused
		}
	}
	logged := p.reader.logged.Take()
	for _, job := range logged {
		job.Source = cmp.Or(p.opts.Source, job.Source)
	}
	for _, job := range given {
		own := *job
		own.Source = cmp.Or(own.Source, p.opts.Source, uploads)
		logged = append(logged, &own)
	}
	return logged, nil
}

// takeJobs moves the jobs out of trees, so that each can be freed once it is traced.
func takeJobs(trees []*tree) (jobs []*resolve.Job) {
	for _, t := range trees {
		jobs, t.jobs = append(jobs, t.jobs...), nil
	}
	return jobs
}

func (p *pipeline) trace(ctx context.Context, jobs []*resolve.Job, visit func(*resolve.Result) error) error {
	progress := func(done int) {
		if p.opts.Progress != nil {
			p.opts.Progress(done, len(jobs))
		}
	}
	progress(0)
	catalog := resolve.NewCatalog(p.opts.Options)
	catalog.AddTables(p.opts.Schema.tables, nil)
	catalog.Declare(slices.Concat(p.opts.Schema.ddl, jobs))

	hosts, shaper, done := newHostChecker(p.opts.Stored), newShaper(&p.opts), 0
	emit := func(result *resolve.Result) error {
		hosts.check(&result.Job)
		return visit(result)
	}
	err := parallel.InOrder(ctx, len(jobs), func(i int) *resolve.Result {
		job := jobs[i]
		jobs[i] = nil
		return traceSafely(catalog, job)
	}, func(result *resolve.Result) error {
		done++
		progress(done)
		for _, own := range append([]*resolve.Result{result}, result.Routines...) {
			if shaper.shape(own) {
				if err := emit(own); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for _, result := range shaper.finish() {
		if err == nil {
			err = emit(result)
		}
	}
	return err
}

// traceSafely makes a fault in a reader cost one job, and not the run or the server.
func traceSafely(catalog *resolve.Catalog, job *resolve.Job) (result *resolve.Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result = &resolve.Result{Job: job.Job}
			result.Job.Gaps = append(slices.Clip(job.Gaps), graph.Gap{
				Job: job.Name, File: job.File, Severity: graph.Error, Code: graph.GapUnsupported,
				Message: fmt.Sprintf("Riverhead failed on this job, which is worth a bug report: %v", fault),
			})
		}
	}()
	return catalog.Trace(job)
}
