package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// timelinesAtOnce bounds the memory of working on whole timelines.
const timelinesAtOnce = 200

// A roll lists all that a source has, or has had, a timeline for.
type roll struct {
	ids    []string
	unread map[string]*Outline
}

// rollOf gives those that have a timeline and, if asked, the present ones too.
func rollOf(ctx context.Context, s *store, source string, withPresent bool) (roll, error) {
	return read(ctx, s, func(snapshot Snapshot) (r roll, err error) {
		files, err := itemsUnder[graph.File](ctx, snapshot, pagesOf(unreadPages, source))
		names, failure := pageNames(ctx, snapshot, pagesOf(timelinePages, source))
		r.unread, err = unreadOutlines(files), cmp.Or(err, failure)
		for some := range slices.Chunk(names, jobsAtOnce) {
			timelines, failure := timelinesIn(ctx, snapshot, some)
			for id := range timelines {
				r.ids = append(r.ids, strings.Clone(id))
			}
			err = cmp.Or(err, failure)
		}
		if withPresent && err == nil {
			r.ids = slices.AppendSeq(r.ids, maps.Keys(r.unread))
			err = snapshot.Outlines(ctx, BySource, []string{source}, func(job *Outline) { r.ids = append(r.ids, strings.Clone(job.ID)) })
		}
		r.ids = sets.Sorted(r.ids)
		return r, err
	})
}

// rewrite changes some timelines. Edit may be called again for one, and gives the chronicle that it is to be stored under.
func (s *store) rewrite(ctx context.Context, ids []string, unread map[string]*Outline, edit func(*Timeline, Chronicle) Chronicle) error {
	return writeInParts(ctx, s.backend, ids, func(snapshot Snapshot, ids []string) (Update, error) {
		all, err := chroniclesIn(ctx, snapshot)
		if err != nil {
			return Update{}, err
		}
		timelines, err := wholeTimelines(ctx, snapshot, all, ids, unread)
		if err != nil {
			return Update{}, err
		}
		var update historyUpdate
		for _, t := range timelines {
			c := edit(t, *all.of(t.ID))
			t.tidy()
			update.save(t, &c)
		}
		pages, err := update.finish(ctx, snapshot)
		return Update{Pages: pages}, err
	})
}

// changeChronicle removes the chronicle if change gives false.
func (s *store) changeChronicle(ctx context.Context, source string, change func(*Chronicle) bool) error {
	return s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		c, err := chronicleIn(ctx, snapshot, source)
		if err != nil {
			return Update{}, err
		} else if !change(c) {
			return pageUpdate[Chronicle](pagesOf(chroniclePages, source))
		}
		return pageUpdate(pagesOf(chroniclePages, source), *c)
	})
}

// ForgetHistory removes what a source was before a time, and counts the versions of jobs that go.
func ForgetHistory(ctx context.Context, db Store, source string, before time.Time, dryRun bool) (forgotten int, err error) {
	s, before := db.base(), before.UTC()
	known, err := rollOf(ctx, s, source, false)
	if err != nil {
		return 0, err
	}
	if !dryRun { // first, so that what is half removed is never asked for
		if err := s.changeChronicle(ctx, source, func(c *Chronicle) bool { c.forget(before); return true }); err != nil {
			return 0, err
		}
	}
	counts, left := map[string]int{}, false
	for some := range slices.Chunk(known.ids, timelinesAtOnce) {
		err := s.rewrite(ctx, some, known.unread, func(t *Timeline, c Chronicle) Chronicle {
			i := t.at(before.Add(-1))
			counts[t.ID] = len(slices.DeleteFunc(slices.Clone(t.Versions[:max(i, 0)]), func(v Version) bool { return v.Job == nil }))
			if i >= 0 && !dryRun {
				held, rest := t.Versions[i], slices.Clone(t.Versions[i+1:])
				if t.Versions = nil; held.Job != nil {
					t.add(versionOf(c.origin(held.Job), held.Job))
				}
				for _, v := range rest {
					t.add(v)
				}
			}
			left = left || slices.ContainsFunc(t.Versions, func(v Version) bool { return v.Job != nil })
			return c
		})
		if err != nil {
			return 0, err
		}
	}
	for _, count := range counts {
		forgotten += count
	}
	if dryRun {
		return forgotten, nil
	}
	sources, err := db.Sources(ctx)
	if err == nil && !left && !slices.ContainsFunc(sources, func(s graph.Source) bool { return s.Name == source }) {
		err = s.changeChronicle(ctx, source, func(*Chronicle) bool { return false })
	}
	return forgotten, cmp.Or(err, s.sweepTerms(ctx))
}

func (c *Chronicle) forget(before time.Time) {
	if !c.Begins().Before(before) {
		return
	}
	if c.Kept = before; !c.Start.Time.IsZero() && c.Start.Time.Before(before) {
		c.Start = graph.Moment{Time: before, By: graph.ByIngest, First: true}
	}
	c.Holes = slices.DeleteFunc(c.Holes, func(h Hole) bool { return !h.Until.After(before) })
}

// sweepTerms takes the jobs that have no timeline any more out of the term pages.
func (s *store) sweepTerms(ctx context.Context) error {
	names, err := read(ctx, s, func(snapshot Snapshot) ([]string, error) { return pageNames(ctx, snapshot, termPages) })
	for some := range slices.Chunk(names, jobsAtOnce) {
		if err != nil {
			break
		}
		err = writeInParts(ctx, s.backend, some, func(snapshot Snapshot, names []string) (update Update, err error) {
			listed, err := jobsListedIn(ctx, snapshot, names)
			timelines, failure := timelinesIn(ctx, snapshot, timelinePagesOf(sets.Sorted(slices.Concat(slices.Collect(maps.Values(listed))...))))
			for name, ids := range listed {
				if left := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return timelines[id] == nil }); len(left) < len(ids) {
					update.Pages = append(update.Pages, listingPage(name, left))
				}
			}
			return update, cmp.Or(err, failure)
		})
	}
	return err
}

// ForReplay gives a new store without the upkeep of what only searches and servers need.
func ForReplay(db Store) Store {
	backend := db.base().backend
	if shelved, ok := backend.(shelving); ok {
		backend = shelved.Backend
	}
	return &store{backend: backend}
}

// A Replay is a store of its own into which a source's commits have been ingested, one after the other.
type Replay struct {
	Store   Reader
	Source  string
	Scope   []string     // the files and folders that were read
	Start   graph.Moment // of the first commit
	Resumed bool         // that commit was the last of an earlier replay
	Last    Replayed
	Holes   []Hole       // where commits could not be read
	Now     graph.Moment // of what differs from the last commit
}

// Graft makes a replay the history of its source, from its start on. What ingests have noted since then gives way to
// it, except for the jobs that no commit has.
func Graft(ctx context.Context, db Store, replay Replay) error {
	s, scratch := db.base(), replay.Store.base()
	own, err := rollOf(ctx, s, replay.Source, true)
	replayed, failure := rollOf(ctx, scratch, replay.Source, true)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	var hole time.Time
	for some := range slices.Chunk(sets.Sorted(append(own.ids, replayed.ids...)), timelinesAtOnce) {
		commits, err := read(ctx, scratch, func(snapshot Snapshot) ([]*Timeline, error) {
			all, err := chroniclesIn(ctx, snapshot)
			timelines, failure := wholeTimelines(ctx, snapshot, all, some, replayed.unread)
			return timelines, cmp.Or(err, failure)
		})
		if err != nil {
			return err
		}
		err = s.rewrite(ctx, some, own.unread, func(t *Timeline, c Chronicle) Chronicle {
			i, _ := slices.BinarySearch(some, t.ID)
			hole = later(hole, replay.graft(t, commits[i].Versions, &c))
			replay.extend(&c, hole)
			return c
		})
		if err != nil {
			return err
		}
	}
	return s.changeChronicle(ctx, replay.Source, func(c *Chronicle) bool { replay.extend(c, hole); return true })
}

// extend makes a chronicle cover the replay. Some jobs are known only from the end of a hole, which may be zero.
func (r *Replay) extend(c *Chronicle, hole time.Time) {
	if !c.Start.Time.Before(r.Start.Time) && !r.Resumed {
		c.Start = r.Start
	}
	if r.Start.Time.Before(c.Kept) {
		c.Kept = time.Time{}
	}
	c.Holes = slices.Clone(c.Holes)
	for i := range c.Holes {
		if c.Holes[i].Until.After(r.Start.Time) && !c.Holes[i].OfRuns {
			c.Holes[i].Until = r.Start.Time
		}
	}
	c.Holes = slices.DeleteFunc(slices.Concat(c.Holes, r.Holes, []Hole{{Until: hole}}), func(h Hole) bool {
		return !h.OfRuns && !h.Until.After(later(h.From, c.Start.Time))
	})
	c.Last, c.Replayed = later(c.Last, r.Now.Time), r.Last
}

// graft gives the time from which the job is known, if it lies outside the replay and may be older than that.
func (r *Replay) graft(t *Timeline, commits []Version, c *Chronicle) (knownFrom time.Time) {
	present := Version{From: r.Now}
	if n := len(t.Versions); n > 0 {
		present = t.Versions[n-1]
	}
	isLogged := func(v Version) bool { return v.Job != nil && v.Job.Head().Runs != nil }
	switch {
	case slices.ContainsFunc(t.Versions, isLogged) || slices.ContainsFunc(commits, isLogged):
		return time.Time{}
	case len(commits) == 0:
		return r.keep(t)
	case r.Resumed && len(commits) == 1 && commits[0].From.Time.Equal(r.Start.Time) && alike(commits[0].Job, present.Job):
		return time.Time{}
	}
	start := r.Start
	start.First = start.First && !c.Begins().Before(start.Time)
	t.Versions = append(t.Versions[:t.at(start.Time.Add(-1))+1:t.at(start.Time.Add(-1))+1], Version{From: start})
	for _, v := range commits {
		if v.From.Time.Equal(start.Time) {
			v.From = start
		}
		t.add(v)
	}
	if !present.From.Time.After(r.Last.Time) || present.From.First || present.From.By == graph.ByCommit {
		present.From = r.Now
	}
	t.add(present)
	return time.Time{}
}

// keep leaves the timeline of a job that no commit has. In the replay's scope, it is new since the last commit.
func (r *Replay) keep(t *Timeline) (knownFrom time.Time) {
	if len(t.Versions) == 0 || !t.Versions[0].From.First || t.Versions[0].From.Time.Before(r.Start.Time) {
		return time.Time{}
	}
	first := &t.Versions[0]
	if !slices.ContainsFunc(r.Scope, func(scope string) bool { return isUnder(first.Job.Head().File, scope) }) {
		return first.From.Time
	}
	first.From.First, first.From.By = false, r.Now.By
	return time.Time{}
}
