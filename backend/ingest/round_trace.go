package ingest

import (
	"context"
	"fmt"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A tracing takes the results of one round, in order.
type tracing struct {
	*round
	visit   func(*resolve.Result) error
	hosts   *hostChecker
	shapers map[*zone]*shaper
	held    map[*resolve.Result]*task
	lacking bool
}

// trace traces the dirty jobs.
func (r *round) trace(ctx context.Context, stored resolve.Stored, visit func(*resolve.Result) error) error {
	if err := r.addLoose(); err != nil {
		return err
	}
	tasks := slices.DeleteFunc(slices.Clone(r.tasks), func(t *task) bool { return !t.isDirty() })
	progress := func(done int) {
		if r.opts.Progress != nil && r.rounds == 1 {
			r.opts.Progress(done, len(tasks))
		}
	}
	progress(0)
	r.evidence = nil // before the catalog takes its room
	catalog := r.catalog(stored)
	r.release()

	x := &tracing{round: r, visit: visit, hosts: newHostChecker(r.opts.Stored), shapers: map[*zone]*shaper{}, held: map[*resolve.Result]*task{}}
	done := 0
	err := parallel.InOrder(ctx, len(tasks), func(i int) *resolve.Result {
		job := tasks[i].job
		result := traceSafely(catalog, job)
		if tasks[i].of != nil {
			tasks[i].job = nil // so that it can be freed
		}
		return result
	}, func(result *resolve.Result) error {
		done++
		progress(done)
		return x.take(tasks[done-1], result)
	})
	if err != nil {
		return err
	}
	return x.finish()
}

// addLoose adds the jobs that belong to no file.
func (r *round) addLoose() (err error) {
	z := r.logsZone
	if len(r.loose) == 0 {
		return nil
	}
	if z == nil {
		if z, err = r.plainZone(); err != nil {
			return err
		}
	}
	for _, job := range r.loose {
		job.Options = &z.opts.Options
		r.tasks = append(r.tasks, &task{job: job, zone: z})
	}
	r.decideLoose(r.tasks[len(r.tasks)-len(r.loose):], z)
	r.loose = nil
	return nil
}

func (r *round) catalog(stored resolve.Stored) *resolve.Catalog {
	options := r.opts.Options
	if options.Stored = stored; r.store != nil && slices.ContainsFunc(r.trees, func(t *tree) bool { return t.stored || t.begun && r.rounds > 1 }) {
		r.index()
		options.Absent = r.isAbsent
	}
	catalog := resolve.NewCatalog(options)
	var jobs []*resolve.Job
	var decisions []resolve.Decision
	for _, z := range r.zonesInUse() {
		catalog.AddTables(z.opts.Schema.tables, &z.opts.Options)
		jobs, decisions = append(jobs, z.schema...), append(decisions, z.decisions...)
	}
	for _, task := range r.tasks {
		jobs, decisions = append(jobs, task.job), append(decisions, task.decision)
	}
	catalog.DeclareAs(jobs, decisions)
	return catalog
}

// isAbsent reports whether a file at hand offers a key, and is not in the round.
func (r *round) isAbsent(key graph.Key) bool {
	const manyOffers = 16 // that are worth going through only once
	if absent, known := r.absent.Load(key); known {
		return absent == true
	}
	absent, offers := slices.ContainsFunc(r.trees, func(t *tree) bool { return t.mayLack(key ^ byOffer) }), 0
	for file := range r.loadedOffering(key) {
		absent, offers = absent || file.need == needsNothing && file.isAtHand(), offers+1
	}
	if offers > manyOffers {
		r.absent.Store(key, absent)
	}
	return absent
}

// release lets go of the texts that only jobs need from here on.
func (r *round) release() {
	for _, o := range r.outcomes {
		o.jobs = nil
		if c := o.record.content; c != nil && !c.piped {
			o.record.content = nil
		}
	}
	r.tasks = nil
}

func (x *tracing) take(task *task, result *resolve.Result) error {
	if lacks := result.Lookups.Lacks; len(lacks) > 0 {
		x.lacked, x.lacking = append(append(x.lacked, lacks...), result.Lookups.Asks...), true
		x.postpone(task)
		return nil
	}
	if o := task.of; o != nil {
		o.asks, o.offers = append(o.asks, result.Lookups.Asks...), append(o.offers, result.Lookups.Offers...)
		x.warnOfStranded(o, result)
	}
	for _, result := range append([]*resolve.Result{result}, result.Routines...) {
		if err := x.shape(task, result); err != nil {
			return err
		}
	}
	return nil
}

// postpone leaves a job for the next round.
func (x *tracing) postpone(task *task) {
	if task.of != nil {
		task.of.lacks = true
	} else if task.job != nil {
		x.loose, task.job = append(x.loose, task.job), nil
	}
}

func (x *tracing) shape(task *task, result *resolve.Result) error {
	job, o := &result.Job, task.of
	if o != nil && x.sawGarbled.Load() {
		o.record.tree.leaveOutGarbled(job)
	}
	answered := task.zone.answer(job)
	if o != nil {
		o.answered = append(o.answered, answered...)
		o.ties = append(o.ties, foldKeys(job, task.zone)...)
		o.countWrites(result)
	} else {
		for _, key := range answered {
			x.looseAnswers[key] = true
		}
	}
	if x.shapers[task.zone] == nil {
		x.shapers[task.zone] = newShaper(&task.zone.opts)
	}
	if !x.shapers[task.zone].shape(result) {
		x.held[result] = task
		return nil
	}
	return x.emit(task, result)
}

// foldKeys ties a job to the others of its zone that use the same folded tables.
func foldKeys(job *graph.Job, z *zone) (keys []graph.Key) {
	if z.opts.Fold == nil {
		return nil
	}
	firstStepUsing(job, func(table string) bool {
		if z.opts.Fold.MatchString(table) {
			keys = append(keys, graph.KeyOf("folded", table))
		}
		return false
	})
	return keys
}

// finish gives the results that were held back, unless they lack a job that shares a folded table with them.
func (x *tracing) finish() error {
	var held []*resolve.Result
	for _, shaper := range x.shapers {
		held = append(held, shaper.finish()...)
	}
	slices.SortFunc(held, func(a, b *resolve.Result) int { return compareJobs(&a.Job, &b.Job) })
	x.traced = len(x.dirty)
	for _, task := range x.held {
		if o := task.of; o != nil {
			x.join(o.record, o.ties, nil, false)
		}
	}
	for _, result := range held {
		if x.lacking || x.traced < len(x.dirty) {
			x.postpone(x.held[result])
		} else if err := x.emit(x.held[result], result); err != nil {
			return err
		}
	}
	return nil
}

func (x *tracing) emit(task *task, result *resolve.Result) error {
	job := &result.Job
	if before := len(job.Gaps); x.hosts.check(job) {
		task.zone.accept(job.Gaps[before:])
	}
	if o := task.of; o != nil {
		o.Jobs = append(o.Jobs, job.Name)
		for _, gap := range job.Gaps {
			o.gaps, o.errors = o.gaps+bit(gap.Accepted == ""), o.errors+bit(gap.Accepted == "" && gap.Severity == graph.Error)
		}
	}
	return x.visit(result)
}

// countWrites counts the statements of a job that write, and the gaps that may stand for one.
func (o *outcome) countWrites(result *resolve.Result) {
	traced := 0
	for i := range result.Statements {
		traced += bit(len(result.Statements[i].Writes) > 0)
	}
	o.Traced, o.Writes = o.Traced+traced, o.Writes+traced
	for _, gap := range result.Job.Gaps {
		o.Writes += bit(gap.HidesStatements() && (len(gap.Mentions) == 0 || gap.Code == graph.GapOpaqueProgram || slices.ContainsFunc(writingWords, gap.Mentions.Has)))
	}
}

var writingWords = []string{"insert", "update", "delete", "merge", "create", "load", "copy", "into", "unload", "export", "import"}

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
