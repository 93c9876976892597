package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A round traces the dirty files, with a catalog of just the files that they need. What their jobs now offer may reach
// other files, and what they now ask for may need others: those are for the next round.
type round struct {
	*update
	members  []*record // the dirty files, and those that they need
	followed int       // how many of the dirty files have been followed up
	traced   int       // how many of them were dirty when the round traced
	pending  []*record // needed, and yet to be followed up
	done     map[step]bool

	outcomes map[*record]*outcome
	tasks    []*task
	absent   sync.Map           // graph.Key -> bool
	evidence []resolve.Evidence // of the dirty tasks
}

// A need says how much of a file a round needs.
type need uint8

const (
	needsNothing  need = iota
	needsDeclared      // what its jobs declare, as far as that is written out
	needsDerived       // also what they work out from other jobs
)

// A step is something that is done for a key at most once in a round.
type step struct {
	key  graph.Key
	kind uint8
}

const (
	stepTouch uint8 = iota
	stepMarkTied
	stepNeedTied
	stepNeed // and one more for each need
)

func (r *round) once(kind uint8, key graph.Key) bool {
	if r.done[step{key, kind}] {
		return false
	}
	r.done[step{key, kind}] = true
	return true
}

// A task is a job in a round.
type task struct {
	job      *resolve.Job
	of       *outcome // nil for a job from no file
	zone     *zone
	decision resolve.Decision
	place    int // among those of its file
}

func (t *task) isDirty() bool { return t.of == nil || t.of.record.dirty }

// prepare gathers and plans the files of a round, until that asks for no more.
func (r *round) prepare(ctx context.Context) error {
	for _, key := range r.lacked {
		r.needOffers(key, needsDerived)
	}
	for settled := false; !settled; settled = r.isFollowedUp() {
		for !r.isFollowedUp() {
			r.followUp()
			if err := r.fetch(ctx); err != nil {
				return err
			}
		}
		if err := r.plan(ctx); err != nil {
			return err
		}
		if r.followPlan(); r.isFollowedUp() {
			r.decide()
		}
	}
	return r.failedToLoad()
}

func (r *round) isFollowedUp() bool { return r.followed == len(r.dirty) && len(r.pending) == 0 }

// followUp adds what the records say that the files need and reach.
func (r *round) followUp() {
	for ; r.followed < len(r.dirty); r.followed++ {
		file := r.dirty[r.followed]
		r.want(file, needsDeclared)
		r.join(file, file.ties, file.Calls, file.has(active))
		for _, key := range file.asks {
			r.needOffers(key, needsDerived)
		}
		for _, offer := range file.offers {
			// Jobs may have been traced without a file that was out of reach.
			if (offer.Digest == 0 || file.has(outdated|unreadable)) && !file.deferred && r.once(stepTouch, offer.Key) {
				r.touch(offer.Key, offer.Stored || file.content == nil || file.content.digest == file.Digest)
			}
		}
		if file.has(logs) || file.content != nil && file.content.format != nil {
			r.markLogs(file.tree)
		}
	}
	for len(r.pending) > 0 {
		file := r.pending[len(r.pending)-1]
		if r.pending = r.pending[:len(r.pending)-1]; !file.dirty {
			r.join(file, file.ties, file.Calls, file.has(active))
			r.needSources(file)
		}
	}
}

// markLogs marks all the records that a tree is asked for, since one log may be cut into several files.
func (r *round) markLogs(t *tree) {
	if !r.once(stepMarkTied, t.salt) {
		return
	}
	scope := setOf(t.scope...)
	for _, file := range t.all {
		name := file.Path
		if file.has(logs) && scope.covers(name) && !t.logsRead[file] {
			r.reach(file, true)
		}
	}
}

// needSources adds what a file's derived offers are worked out from.
func (r *round) needSources(file *record) {
	level := needsNothing
	for _, offer := range file.offers {
		if offer.Derived && file.need == needsDerived {
			level = max(level, needsDeclared+need(bit(offer.Digest == 0)))
		}
	}
	for _, key := range file.asks {
		if level != needsNothing {
			r.needOffers(key, level)
		}
	}
}

func (r *round) needOffers(key graph.Key, level need) {
	if r.once(stepNeed+uint8(level), key) {
		for file := range r.offering(key) {
			if file.isAtHand() {
				r.want(file, level)
			}
		}
	}
}

func (r *round) want(file *record, level need) {
	if file.need == needsNothing {
		r.members = append(r.members, file)
	}
	if level > file.need {
		file.need, r.pending = level, append(r.pending, file)
	}
}

// join adds the files that one is planned and traced with.
func (r *round) join(file *record, ties []graph.Key, calls []string, isActive bool) {
	add, kind := func(other *record) { r.want(other, needsDeclared) }, stepNeedTied
	if file.dirty {
		add, kind = r.mark, stepMarkTied
	}
	addAll := func(others func(yield func(*record) bool)) {
		for other := range others {
			// Left out, a file of an older store would keep jobs that are now another's.
			if other.isAtHand() || other.readWith == 0 && other.tree.asked && other.tree.root != "" {
				add(other)
			}
		}
	}
	for _, key := range ties {
		if r.once(kind, key) {
			addAll(r.tiedBy(key))
		}
	}
	addAll(r.partners(file, calls, isActive))
}

// fetch reads the members that have not been read.
func (r *round) fetch(ctx context.Context) error {
	unread := slices.DeleteFunc(slices.Clone(r.members), func(file *record) bool { return file.content != nil || file.gone })
	changed := make([]bool, len(unread))
	err := parallel.Until(ctx, len(unread), func(i int) { unread[i].content, changed[i] = unread[i].tree.fetch(unread[i]) })
	for i, file := range unread {
		if changed[i] {
			file.tree.take(file.content)
		}
	}
	for _, t := range r.trees {
		t.announce()
	}
	return err
}

// plan makes the jobs of the members.
func (r *round) plan(ctx context.Context) error {
	slices.SortFunc(r.members, func(a, b *record) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Path, b.Path))
	})
	if err := r.readLogs(ctx); err != nil {
		return err
	}
	byTree := map[*tree][]*outcome{}
	r.outcomes, r.tasks = make(map[*record]*outcome, len(r.members)), nil
	for _, file := range r.members {
		o := newOutcome(file)
		r.outcomes[file], byTree[file.tree] = o, append(byTree[file.tree], o)
	}
	for _, t := range r.trees {
		if outcomes := byTree[t]; outcomes != nil {
			t.plan(outcomes)
			t.takeOutlook()
			for _, o := range outcomes {
				for i, job := range o.jobs {
					r.tasks = append(r.tasks, &task{job: job, of: o, zone: o.zone, place: i})
				}
			}
		}
	}
	slices.SortFunc(r.tasks, func(a, b *task) int { return compareJobs(&a.job.Job, &b.job.Job) })
	return nil
}

func compareJobs(a, b *graph.Job) int {
	return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Name, b.Name))
}

// readLogs parses the members that hold engines' records. Their jobs belong to no file.
func (r *round) readLogs(ctx context.Context) error {
	var unparsed []*record
	for _, file := range r.members {
		if c := file.content; c != nil && c.format != nil {
			if r.logsZone = cmp.Or(r.logsZone, file.tree.zoneOf(file.Path)); c.unparsed && !r.logsRead[file] {
				unparsed = append(unparsed, file)
			}
			r.logsRead[file] = true
		}
	}
	err := parallel.Until(ctx, len(unparsed), func(i int) {
		file := unparsed[i]
		file.content = file.tree.zoneOf(file.Path).reader.read(file.content.File, 0, false)
	})
	logged := r.intake.logged.Take()
	for _, job := range logged {
		job.Source = cmp.Or(r.opts.Source, job.Source)
	}
	r.loose = append(r.loose, logged...)
	if err = cmp.Or(err, r.intake.overLimit()); err != nil || r.store == nil {
		return err
	}
	return r.completeRuns(ctx, logged)
}

// followPlan adds what the new plan says that the files need.
func (r *round) followPlan() {
	for _, file := range r.members[:len(r.outcomes)] {
		o := r.outcomes[file]
		if !file.dirty && len(o.jobs) != len(file.ballots) {
			r.mark(file)
		}
		r.join(file, o.ties, o.Calls, o.has(active))
		for _, key := range o.asks {
			r.needOffers(key, needsDeclared)
		}
	}
}

// zonesInUse gives the zones of the round's jobs, in their order.
func (r *round) zonesInUse() (zones []*zone) {
	for _, task := range r.tasks {
		if n := len(zones); n == 0 || zones[n-1] != task.zone && !slices.Contains(zones, task.zone) {
			zones = append(zones, task.zone)
		}
	}
	return zones
}
