package store

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

type momentKey struct{}

// At gives a context under which writes keep history: what they change, changes at that moment. A logged job changes
// when it ran instead.
func At(ctx context.Context, moment graph.Moment) context.Context {
	moment.Time = moment.Time.UTC()
	return context.WithValue(ctx, momentKey{}, moment)
}

// rememberSource gives the update that stores a source's page, with what the ingest that it announces means to history.
func rememberSource(ctx context.Context, snapshot Snapshot, source graph.Source, page Page) (Update, error) {
	update := Update{Pages: []Page{page}}
	now, keeps := ctx.Value(momentKey{}).(graph.Moment)
	if !keeps {
		return update, nil
	}
	stored, err := itemsIn[graph.Source](ctx, snapshot, page.Name)
	if err != nil {
		return update, err
	}
	c, err := chronicleIn(ctx, snapshot, source.Name)
	if err != nil {
		return update, err
	}
	c.meet(append(stored, graph.Source{})[0], source, now)
	page, err = c.page()
	return Update{Pages: append(update.Pages, page)}, err
}

func (c *Chronicle) meet(stored, source graph.Source, now graph.Moment) {
	if source.Place != "" && (c.Start.Time.IsZero() || c.Unmasked) {
		c.Start, c.Last, c.Unmasked = now, later(c.Last, now.Time), false
		c.Start.First = now.First || now.By != graph.ByCommit
	} else if stored.Place != "" && stored.Unfinished != "" && stored.Unfinished != source.Unfinished {
		if c.Last.Equal(c.Start.Time) { // it was the first ingest that was cut short
			c.Widened = now.Time
		}
		c.Holes = append(c.Holes, Hole{From: slices.MinFunc([]time.Time{c.Last, stored.Ingested}, time.Time.Compare), Until: now.Time})
	}
	for _, name := range source.Pending {
		if !slices.ContainsFunc(c.Scopes, func(scope string) bool { return isUnder(name, scope) }) {
			if len(c.Scopes) > 0 {
				c.Widened = now.Time
			}
			c.Scopes = append(slices.DeleteFunc(c.Scopes, func(scope string) bool { return isUnder(scope, name) }), name)
		}
	}
}

// NoteUntracedRuns tells history that of the runs which a source's jobs had in a time, only the last ones are traced.
func NoteUntracedRuns(ctx context.Context, db Store, source string, first, last time.Time) error {
	return db.base().changeChronicle(ctx, source, func(c *Chronicle) bool {
		hole := Hole{first.UTC(), last.UTC(), true}
		if !slices.ContainsFunc(c.Holes, func(h Hole) bool { return h.OfRuns && !h.From.After(first) && !h.Until.Before(last) }) {
			c.Holes = append(c.Holes, hole)
		}
		return true
	})
}

func isUnder(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

// remember adds to an update the history of its jobs. Incoming has the logged ones as they were before they were
// merged with those stored; it may be nil.
func remember(ctx context.Context, snapshot Snapshot, update Update, incoming map[string]*Record) (Update, error) {
	pages, err := historyOf(ctx, snapshot, update.Jobs, incoming)
	update.Pages = append(update.Pages, pages...)
	return update, err
}

func historyOf(ctx context.Context, snapshot Snapshot, changes []Change, incoming map[string]*Record) ([]Page, error) {
	now, keeps := ctx.Value(momentKey{}).(graph.Moment)
	if !keeps || len(changes) == 0 {
		return nil, nil
	}
	r := recorder{now: now, chronicles: chronicles{}, incoming: incoming}
	before, worth, ids := map[string]Chronicle{}, []Change(nil), []string(nil)
	for _, change := range changes {
		source, _, _ := strings.Cut(change.ID, "/")
		if r.chronicles[source] == nil {
			c, err := chronicleIn(ctx, snapshot, source)
			if err != nil {
				return nil, err
			}
			r.chronicles[source], before[source] = c, *c
		}
		if r.isNews(change, r.chronicles[source]) {
			worth, ids = append(worth, change), append(ids, change.ID)
		}
	}
	if err := r.record(ctx, snapshot, worth, ids); err != nil {
		return nil, err
	}
	for _, source := range slices.Sorted(maps.Keys(before)) {
		if c := r.chronicles[source]; !reflect.DeepEqual(*c, before[source]) {
			page, err := c.page()
			if err != nil {
				return nil, err
			}
			r.pages = append(r.pages, page)
		}
	}
	return r.finish(ctx, snapshot)
}

// A recorder writes the history of one update.
type recorder struct {
	historyUpdate
	now        graph.Moment
	chronicles chronicles
	incoming   map[string]*Record
}

func (c Change) outline() *Outline {
	if c.New == nil {
		return nil
	}
	return c.New.Outline
}

// runsOf gives when the incoming job ran, if it is logged and its log has dates.
func (r *recorder) runsOf(change Change) *graph.Runs {
	if in := r.incoming[change.ID]; in != nil && in.Job.Runs != nil && !in.Job.Runs.First.IsZero() {
		return in.Job.Runs
	}
	return nil
}

// isNews is false for the changes that are known to need no timeline.
func (r *recorder) isNews(change Change, c *Chronicle) bool {
	if runs := r.runsOf(change); runs != nil {
		if c.FirstRun.IsZero() || runs.First.Before(c.FirstRun) {
			c.FirstRun = runs.First.UTC()
		}
		return true
	}
	if c.Start.Time.IsZero() && change.Old == nil {
		c.Start, c.Last = r.now, later(c.Last, r.now.Time)
		c.Start.First = true
	}
	return !c.Unmasked && !r.now.Time.Equal(c.Start.Time) && !alike(change.Old, change.outline())
}

func (r *recorder) record(ctx context.Context, snapshot Snapshot, changes []Change, ids []string) error {
	timelines, err := timelinesIn(ctx, snapshot, timelinePagesOf(ids))
	if err != nil {
		return err
	}
	outlines := loader{}
	for _, change := range changes {
		if timelines[change.ID] == nil {
			timelines[change.ID] = &Timeline{ID: change.ID}
		}
		t := timelines[change.ID]
		t.setPresent(change.Old, r.chronicles.of(t.ID))
		if runs := r.runsOf(change); runs != nil && len(t.Versions) > 1 && runs.First.Before(lastRunOf(change.Old)) {
			outlines.wantAll(t)
		}
	}
	if err := outlines.load(ctx, snapshot); err != nil {
		return err
	}
	for _, change := range changes {
		t, c := timelines[change.ID], r.chronicles.of(change.ID)
		switch runs := r.runsOf(change); {
		case runs == nil:
			t.add(versionOf(r.momentOf(change, c), change.outline()))
		case lastRunOf(change.Old).IsZero():
			t.add(versionOf(c.origin(change.outline()), change.outline()))
		default:
			t.sight(r.incoming[t.ID].Outline, runs)
			t.setPresent(change.outline(), c)
		}
		t.tidy()
		if len(t.Versions) > 1 {
			r.index(change.Old, change.outline())
		}
		r.save(t, c)
	}
	return nil
}

// momentOf tells a job that is new from one that an ingest of more of its source has only now come upon.
func (r *recorder) momentOf(change Change, c *Chronicle) graph.Moment {
	now := r.now
	if now.First = change.Old == nil && now.Time.Equal(c.Widened); now.First && !slices.Contains(c.Holes, Hole{Until: now.Time}) {
		c.Holes = append(slices.DeleteFunc(slices.Clone(c.Holes), func(h Hole) bool { return !h.OfRuns && !h.Until.After(now.Time) }), Hole{Until: now.Time})
	}
	return now
}

func lastRunOf(job *Outline) time.Time {
	if job == nil || job.Head().Runs == nil {
		return time.Time{}
	}
	return job.Head().Runs.Last
}

// sight notes what a logged job was at the last of some runs. Logs may come in any order.
func (t *Timeline) sight(job *Outline, runs *graph.Runs) {
	ranAt := func(when time.Time, job *Outline) Version {
		return versionOf(graph.Moment{Time: when.UTC(), By: graph.ByRun}, job)
	}
	i := t.at(runs.Last)
	if i < 0 {
		t.Versions = slices.Insert(t.Versions, 0, ranAt(runs.First, job))
		return
	}
	if first := &t.Versions[0].From; runs.First.Before(first.Time) && !first.First {
		first.Time = runs.First.UTC()
	}
	held := t.Versions[i]
	seen, from := later(lastRunOf(held.Job), held.From.Time), runs.Last
	if runs.First.After(seen) {
		from = runs.First
	}
	rest := slices.Clone(t.Versions[i+1:])
	t.Versions = t.Versions[:i+1]
	if t.add(ranAt(from, job)); seen.After(runs.Last) && (len(rest) == 0 || seen.Before(rest[0].From.Time)) {
		t.add(ranAt(seen, held.Job))
	}
	t.Versions = append(t.Versions, rest...)
}

// A file that was not read is a doubt to the answers of its day, so it has a timeline too, under a name that no job has.
const (
	unreadMark     = "//"
	unreadTermPage = termPages + "unread"
)

func isUnread(id string) bool { return strings.HasPrefix(id[strings.IndexByte(id, '/'):], unreadMark) }

func unreadOutline(file *graph.File) *Outline {
	gap := graph.Gap{Message: file.Reason, Mentions: file.Mentions}
	return encode(&graph.Job{Source: file.Source, Name: "/" + file.Path, File: file.Path, Gaps: []graph.Gap{gap}}).Outline
}

func unreadFileOf(o *Outline) graph.File {
	job := o.Job()
	return graph.File{Source: job.Source, Path: job.File, Fate: graph.NotRead, Reason: job.Gaps[0].Message, Mentions: job.Gaps[0].Mentions}
}

// unreadOutlines gives, by ID, those of the files that have Mentions.
func unreadOutlines(files []graph.File) map[string]*Outline {
	outlines := map[string]*Outline{}
	for i := range files {
		if len(files[i].Mentions) > 0 {
			o := unreadOutline(&files[i])
			outlines[o.ID] = o
		}
	}
	return outlines
}

// rememberFiles adds to an update the history of the files that were not read, given some records before and after it.
func rememberFiles(ctx context.Context, snapshot Snapshot, update Update, before, after map[string]*Outline) (Update, error) {
	var changes []Change
	for _, id := range sets.Sorted(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))) {
		change := Change{ID: id, Old: before[id]}
		if after[id] != nil {
			change.New = &Record{Outline: after[id]}
		}
		if !alike(before[id], after[id]) {
			changes = append(changes, change)
		}
	}
	pages, err := historyOf(ctx, snapshot, changes, nil)
	update.Pages = append(update.Pages, pages...)
	return update, err
}
