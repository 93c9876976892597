package ingest

import (
	"context"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Trace gives the lineage of an input without storing it. It calls visit for each job, in order and one at a time.
// The summary tells only of files, as the jobs are the caller's to count.
func Trace(ctx context.Context, in Input, opts Options, visit func(*resolve.Result) error) (*Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	u := newUpdate(opts)
	var err error
	if u.trees, err = u.treesToTrace(in); err != nil {
		return nil, err
	}
	if err := u.scan(ctx, in); err != nil {
		return nil, err
	}
	u.summary.rules = u.askedRules
	r := u.newRound()
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	if err := u.refuseOnlyFile(); err != nil {
		return nil, err
	}
	if err := r.trace(ctx, opts.Stored, visit); err != nil {
		return u.summary, err
	}
	r.conclude()
	for _, job := range u.finishTrees() {
		if err := visit(&resolve.Result{Job: *job}); err != nil {
			return u.summary, err
		}
	}
	return u.summary, nil
}

func (u *update) treesToTrace(in Input) (trees []*tree, err error) {
	places, files, err := in.places()
	if len(places) > 0 {
		trees = append(trees, u.treeOver(u.opts.Source, places, in))
	}
	if len(files) > 0 {
		trees = append(trees, u.treeOf(files, in))
	}
	return append(trees, u.databaseTrees(in)...), err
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
