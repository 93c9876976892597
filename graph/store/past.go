package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
)

// ErrBeforeHistory is the failure of a question about a date of which nothing is known.
var ErrBeforeHistory = errors.New("history does not go back that far")

// A Past is a store as it was at a date. It answers every question about the graph, but holds no SQL. Its sources,
// annotations and records of files are today's.
type Past struct {
	Reader
	Dated
	dates []date
}

// Dated says which date an answer is of, and what history lacks then.
type Dated struct {
	Date    time.Time   `json:"date"`
	Missing []graph.Gap `json:"missing"` // one for each source of which nothing, or only a part, is known
}

// A date is a time for each source.
type date func(*Chronicle) time.Time

// AsOf gives the store as it was at a time. Before any history begins it gives ErrBeforeHistory.
func AsOf(ctx context.Context, r Reader, when time.Time) (*Past, error) {
	all, err := chroniclesFor(ctx, r, when)
	if err != nil {
		return nil, err
	}
	return newPast(r, when, all.missingAt(when), func(*Chronicle) time.Time { return when }), nil
}

// Between gives the store at two times, and one in which each job is all that it was at either. What was first seen
// between them counts as there at both, since it is not known to be new.
func Between(ctx context.Context, r Reader, since, until time.Time) (before, after, both *Past, err error) {
	all, err := chroniclesFor(ctx, r, since)
	if err != nil {
		return nil, nil, nil, err
	}
	last := func(*Chronicle) time.Time { return until }
	first := func(c *Chronicle) time.Time {
		if c.Start.First && c.Start.Time.After(since) && !c.Start.Time.After(until) {
			return c.Start.Time
		}
		return since
	}
	return newPast(r, since, all.missingAt(since), first), newPast(r, until, all.missingAt(until), last), newPast(r, until, nil, last, first), nil
}

func chroniclesFor(ctx context.Context, r Reader, when time.Time) (chronicles, error) {
	all, err := read(ctx, r.base(), func(snapshot Snapshot) (chronicles, error) { return chroniclesIn(ctx, snapshot) })
	if first := all.span().First; err == nil && when.Before(first) {
		advice := "`riverhead ingest PATH --history` fills in a git repository's past"
		for _, c := range all {
			if c.Begins().Equal(first) && (c.Kept.Equal(first) || !c.Start.First) {
				advice = "nothing is known of " + graph.FormatDate(when)
			}
		}
		return nil, fmt.Errorf("%w: it begins at %s; %s", ErrBeforeHistory, graph.FormatDate(first), advice)
	}
	return all, err
}

func (all chronicles) missingAt(when time.Time) []graph.Gap {
	gaps := []graph.Gap{}
	for _, source := range slices.Sorted(maps.Keys(all)) {
		if message := all[source].lacksAt(when); message != "" {
			gaps = append(gaps, graph.Gap{Source: source, Severity: graph.Error, Code: graph.GapBeforeHistory, Subject: source, Message: message})
		}
	}
	return gaps
}

func (c *Chronicle) lacksAt(when time.Time) string {
	if when.Before(c.Begins()) {
		return fmt.Sprintf("the history of %s begins at %s, so its jobs are left out", c.Source, graph.FormatDate(c.Begins()))
	}
	for _, hole := range append([]Hole{{Until: c.Start.Time}}, c.Holes...) {
		switch until := graph.FormatDate(hole.Until); {
		case when.Before(hole.From) || !when.Before(hole.Until):
		case hole.OfRuns:
			return fmt.Sprintf("the runs of %s up to %s were ingested together, so each of its jobs is shown as it last ran among them", c.Source, until)
		default:
			return fmt.Sprintf("history knows only a part of %s until %s, so some of its jobs may be missing or old", c.Source, until)
		}
	}
	return ""
}

func newPast(r Reader, when time.Time, missing []graph.Gap, dates ...date) *Past {
	p := &Past{Dated: Dated{when, missing}, dates: dates}
	p.Reader = &store{backend: pastBackend{r.base().backend, p}} // with no cache, since the shelves are today's
	return p
}

// view says of a name that is not found when that was.
func (p *Past) view(ctx context.Context, use func(*Index) error) error {
	err := p.Reader.view(ctx, use)
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	if missing, ok := errors.AsType[*NotFoundError](err); ok && missing.Table == "" && !missing.Ambiguous {
		missing.Suggestions = nil // they are names of today
	}
	if len(p.Missing) > 0 {
		err = fmt.Errorf("%w (%s)", err, p.Missing[0].Message)
	}
	return fmt.Errorf("as of %s, %w", graph.FormatDate(p.Date), err)
}

// Unread gives the files that had Mentions.
func (p *Past) Unread(ctx context.Context) ([]graph.File, error) {
	return read(ctx, p.base(), func(snapshot Snapshot) (files []graph.File, err error) {
		past, _ := snapshot.(*pastSnapshot)
		present, err := itemsUnder[graph.File](ctx, snapshot, unreadPages)
		if err != nil {
			return nil, err
		}
		listed, err := jobsListedIn(ctx, snapshot, []string{unreadTermPage})
		if err != nil {
			return nil, err
		}
		err = past.resolve(ctx, past.dates[:1], unreadOutlines(present), listed[unreadTermPage], func(o *Outline) { files = append(files, unreadFileOf(o)) })
		slices.SortFunc(files, func(a, b graph.File) int { return cmp.Or(strings.Compare(a.Source, b.Source), compareFiles(a, b)) })
		return files, err
	})
}

type pastBackend struct {
	Backend
	past *Past
}

func (b pastBackend) Read(ctx context.Context, use func(Snapshot) error) error {
	return b.Backend.Read(ctx, func(snapshot Snapshot) error {
		all, err := chroniclesIn(ctx, snapshot)
		if err != nil {
			return err
		}
		return use(&pastSnapshot{snapshot, b.past.dates, b.past.Missing, all})
	})
}

type pastSnapshot struct {
	Snapshot
	dates      []date
	missing    []graph.Gap
	chronicles chronicles
}

func (s *pastSnapshot) Changed(context.Context, int64) ([]string, bool, error) {
	return nil, false, nil
}

func (s *pastSnapshot) Details(context.Context, []string) (map[string][]byte, error) {
	return nil, errors.New("history keeps no SQL")
}

func (s *pastSnapshot) Outlines(ctx context.Context, key Key, terms []string, visit func(*Outline)) error {
	if key == WithGaps || key == AllJobs {
		for _, gap := range s.missing { // as the gaps of jobs, every answer weighs them
			visit(encode(&graph.Job{Source: gap.Source, Gaps: []graph.Gap{gap}}).Outline)
		}
	}
	if key != ByID && !slices.Contains(pastKeys, key) {
		return s.scan(ctx, key, terms, visit)
	}
	present, others, err := candidates(ctx, s.Snapshot, key, terms)
	if err != nil {
		return err
	}
	return s.resolve(ctx, s.dates, present, others, visit)
}

// candidates gives the jobs that have one of some terms, and the IDs of others that may once have had one.
func candidates(ctx context.Context, snapshot Snapshot, key Key, terms []string) (present map[string]*Outline, others []string, err error) {
	present = map[string]*Outline{}
	if err := snapshot.Outlines(ctx, key, terms, func(job *Outline) { present[job.ID] = job }); err != nil || key == ByID {
		return present, terms, err
	}
	names := make([]string, len(terms))
	for i, term := range terms {
		names[i] = termPage(key, term)
	}
	listed, err := jobsListedIn(ctx, snapshot, names)
	return present, slices.Concat(slices.Collect(maps.Values(listed))...), err
}

// scan visits the jobs that have never changed, and then all others.
func (s *pastSnapshot) scan(ctx context.Context, key Key, terms []string, visit func(*Outline)) error {
	names, err := pageNames(ctx, s.Snapshot, timelinePages)
	if err != nil {
		return err
	}
	err = s.Snapshot.Outlines(ctx, key, terms, func(job *Outline) {
		if _, changed := slices.BinarySearch(names, timelinePage(job.ID)); !changed && s.existed(s.dates, job) {
			visit(job)
		}
	})
	for some := range slices.Chunk(names, jobsAtOnce) {
		timelines, failure := timelinesIn(ctx, s.Snapshot, some)
		ids := slices.DeleteFunc(slices.Sorted(maps.Keys(timelines)), isUnread)
		if err = cmp.Or(err, failure); err == nil {
			err = s.Outlines(ctx, ByID, ids, visit)
		}
	}
	return err
}

// existed is for a job that has no timeline.
func (s *pastSnapshot) existed(dates []date, job *Outline) bool {
	c := s.chronicles.of(job.ID)
	origin := c.origin(job).Time
	return slices.ContainsFunc(dates, func(d date) bool { return !origin.After(d(c)) })
}

// resolve visits what some jobs were. Of the others, it leaves out those that were as they are now.
func (s *pastSnapshot) resolve(ctx context.Context, dates []date, present map[string]*Outline, others []string, visit func(*Outline)) error {
	var ids []string
	for _, id := range slices.AppendSeq(slices.Clone(others), maps.Keys(present)) {
		if c := s.chronicles.of(id); slices.ContainsFunc(dates, func(d date) bool { return d(c).Before(c.Last) }) {
			ids = append(ids, id)
		}
	}
	timelines, err := timelinesIn(ctx, s.Snapshot, timelinePagesOf(ids))
	if err != nil {
		return err
	}
	for id, job := range present {
		if timelines[id] == nil && s.existed(dates, job) {
			visit(job)
		}
	}
	held, err := s.heldAt(ctx, dates, timelines, present)
	for _, versions := range held {
		if job := union(versions); job != nil && err == nil {
			visit(job)
		}
	}
	return err
}

// heldAt gives each job's versions at the dates, with their outlines.
func (s *pastSnapshot) heldAt(ctx context.Context, dates []date, timelines map[string]*Timeline, present map[string]*Outline) (held [][]*Version, err error) {
	outlines, unfetched := loader{}, []string(nil)
	for id, t := range timelines {
		var versions []*Version
		for _, d := range dates {
			if i := t.at(d(s.chronicles.of(id))); i >= 0 {
				outlines.want(t, i)
				versions = append(versions, &t.Versions[i])
			}
		}
		if t.Versions[len(t.Versions)-1].Job = present[id]; present[id] == nil && len(dates) > 1 {
			unfetched = append(unfetched, id)
		}
		held = append(held, versions)
	}
	if len(unfetched) > 0 {
		err = s.Snapshot.Outlines(ctx, ByID, unfetched, func(job *Outline) {
			t := timelines[job.ID]
			t.Versions[len(t.Versions)-1].Job = job
		})
	}
	return held, cmp.Or(err, outlines.load(ctx, s.Snapshot))
}

// union gives a job with the steps, declarations and uses of all versions, and the rest of the first that exists.
func union(versions []*Version) *Outline {
	versions = slices.DeleteFunc(slices.Compact(versions), func(v *Version) bool { return v.Job == nil })
	switch len(versions) {
	case 0:
		return nil
	case 1:
		return versions[0].Job
	}
	job := versions[0].Job.Job()
	for _, v := range versions[1:] {
		other := v.Job.Job()
		job.Steps, job.Tables, job.Uses = append(job.Steps, other.Steps...), append(job.Tables, other.Tables...), append(job.Uses, other.Uses...)
	}
	return encode(job).Outline
}

// EachTimeline visits the whole timeline of each job that has, or once had, a table under one of some keys. It may
// visit those of other jobs too. Begin is called first, and again if the visits start afresh.
func EachTimeline(ctx context.Context, r Reader, table string, keys []Key, begin func(), visit func(*Timeline)) error {
	return r.base().backend.Read(ctx, func(snapshot Snapshot) error {
		begin()
		all, err := chroniclesIn(ctx, snapshot)
		if err != nil {
			return err
		}
		ids := map[string]bool{}
		for _, key := range keys {
			present, others, err := candidates(ctx, snapshot, key, []string{graph.ShortName(table)})
			if err != nil {
				return err
			}
			for _, id := range slices.AppendSeq(others, maps.Keys(present)) {
				ids[strings.Clone(id)] = true
			}
		}
		for some := range slices.Chunk(slices.Sorted(maps.Keys(ids)), timelinesAtOnce) {
			timelines, err := wholeTimelines(ctx, snapshot, all, some, nil)
			if err != nil {
				return err
			}
			for _, t := range timelines {
				visit(t)
			}
		}
		return nil
	})
}

// wholeTimelines gives one for each ID, with all its outlines. Unread has the present files that were not read.
func wholeTimelines(ctx context.Context, snapshot Snapshot, all chronicles, ids []string, unread map[string]*Outline) ([]*Timeline, error) {
	stored, err := timelinesIn(ctx, snapshot, timelinePagesOf(ids))
	present, _, failure := candidates(ctx, snapshot, ByID, ids)
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	timelines, outlines := make([]*Timeline, len(ids)), loader{}
	for i, id := range ids {
		timelines[i] = cmp.Or(stored[id], &Timeline{ID: id})
		timelines[i].setPresent(cmp.Or(present[id], unread[id]), all.of(id))
		outlines.wantAll(timelines[i])
	}
	return timelines, outlines.load(ctx, snapshot)
}
