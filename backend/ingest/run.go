package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Run brings a store up to date with an input. Jobs from paths replace those stored from the same paths, and the jobs
// of files that have left them are removed; other inputs only add and replace. Each job is stored whole or not at all.
// Only the jobs that a change can reach are traced, in whichever source they are.
func Run(ctx context.Context, db store.Store, in Input, opts Options) (*Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	u, err := openUpdate(ctx, db, opts)
	if err != nil {
		return nil, err
	}
	places, files, err := in.places()
	if err != nil {
		return nil, err
	}
	if u.trees, err = u.locate(ctx, places, in); err != nil {
		return nil, err
	}
	if len(files) > 0 {
		u.trees = append(u.trees, u.treeOf(files, in))
	}
	u.trees = append(u.trees, u.databaseTrees(in)...)
	for _, t := range u.trees {
		if err := t.attach(ctx); err != nil {
			return nil, err
		}
	}
	if err := u.absorbInner(ctx); err != nil {
		return nil, err
	}
	if err := u.scan(ctx, in); err != nil {
		return nil, err
	}
	u.summary.UpToDate = len(u.dirty)+len(u.loose) == 0 && len(u.trees) > 0 && !slices.ContainsFunc(u.trees, (*tree).differs)
	return u.summary, u.run(store.At(ctx, u.moment(ctx, in)))
}

// An update is one run, with or without a store.
type update struct {
	opts    Options
	summary *Summary
	intake  intake
	plain   *zone
	ledger
	registry
	writing
	annotating

	decided      bool // dialects, from all evidence
	rounds       int
	lacked       []graph.Key    // the keys of the jobs that have had to wait for a later round
	loose        []*resolve.Job // those from no file that are yet to be traced
	looseAnswers map[graph.Key]bool
	logsZone     *zone
	logsRead     map[*record]bool
	sawGarbled   atomic.Bool
}

func newUpdate(opts Options) *update {
	u := &update{opts: opts, summary: newSummary(), looseAnswers: map[graph.Key]bool{}, logsRead: map[*record]bool{}}
	u.intake.limit, u.stranded = opts.MaxBytes, map[*record]bool{}
	return u
}

func openUpdate(ctx context.Context, db store.Store, opts Options) (*update, error) {
	opts.Uses, opts.Lookups = true, true
	u := newUpdate(opts)
	u.writing = newWriting(db)
	masks, err := db.Annotations(ctx, graph.MaskKey)
	if err != nil {
		return nil, err
	}
	u.opts = u.opts.WithMasks(masks)
	return u, u.open(ctx, db)
}

// plainZone gives the zone of the options as they stand.
func (u *update) plainZone() (z *zone, err error) {
	if u.plain == nil {
		u.plain, err = u.newZone(u.opts, nil)
	}
	return u.plain, err
}

func (u *update) scan(ctx context.Context, in Input) error {
	for _, job := range in.jobs {
		own := *job
		own.Source = cmp.Or(own.Source, u.opts.Source, Uploads)
		u.loose = append(u.loose, &own)
	}
	for _, t := range u.trees {
		if t.asked {
			if err := t.scan(ctx, in.changed); err != nil {
				return err
			}
		}
	}
	if u.store == nil {
		return nil
	}
	return u.completeRuns(ctx, u.loose)
}

func (u *update) newRound() *round {
	u.rounds++
	return &round{update: u, done: map[step]bool{}}
}

// run goes round until nothing is left that a change reaches.
func (u *update) run(ctx context.Context) error {
	for len(u.dirty)+len(u.loose) > 0 {
		for len(u.dirty)+len(u.loose) > 0 {
			if err := u.runRound(ctx); err != nil {
				return err
			}
		}
		if err := u.followShapes(ctx); err != nil {
			return err
		}
	}
	if err := u.put(ctx, u.finishTrees()); err != nil {
		return err
	}
	for _, finish := range []func(context.Context) error{u.removeVanished, u.markStale, u.amendHosts, u.annotate, u.seal} {
		if err := finish(ctx); err != nil {
			return err
		}
	}
	u.summary.total(u)
	return nil
}

// maxRounds is far more than any change needs; it stops files that are being rewritten from doing so without end.
const maxRounds = 1000

func (u *update) runRound(ctx context.Context) error {
	if u.rounds == maxRounds {
		return errors.New("the files keep changing while they are read")
	}
	// A pushed event is traced with what the store declares, as reading every source's records would cost it too much.
	if len(u.dirty) > 0 {
		if err := u.loadOthers(ctx); err != nil {
			return err
		}
	}
	r := u.newRound()
	if err := r.prepare(ctx); err != nil {
		return err
	}
	if u.rounds == 1 && u.opts.Past == nil {
		if err := cmp.Or(u.refuseOnlyFile(), r.refuseEmptied()); err != nil {
			return err
		}
	}
	if err := r.beginSources(ctx); err != nil {
		return err
	}
	if err := r.noteUntracedRuns(ctx); err != nil {
		return err
	}
	if err := r.write(ctx); err != nil {
		return err
	}
	r.conclude()
	return nil
}

// finishTrees settles what only a whole source can tell, and gives the jobs that come of it.
func (u *update) finishTrees() (jobs []*graph.Job) {
	for _, t := range u.trees {
		if u.store == nil || t.begun {
			t.settleFates()
			jobs = append(jobs, t.reportIdleAnswers()...)
		}
	}
	if u.store == nil {
		u.summary.total(u)
	}
	return jobs
}
