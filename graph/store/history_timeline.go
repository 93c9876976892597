package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Timeline is all that one job has been. Its last version is the job as it is stored now.
type Timeline struct {
	ID       string
	Versions []Version // by time; before the first there was no such job

	stored Page
	kept   []uint64 // the digests of the outlines that have pages
}

// A Version is what a job was from one moment until that of the next.
type Version struct {
	From   graph.Moment
	Job    *Outline // nil where there was no such job, or where it has not been loaded
	digest uint64   // of an earlier outline; 0 where there was no such job
}

func versionOf(from graph.Moment, job *Outline) Version {
	if job == nil {
		return Version{From: from}
	}
	return Version{from, job, job.Digest}
}

// at gives the place of the version that held at a time, or -1.
func (t *Timeline) at(when time.Time) int {
	return sort.Search(len(t.Versions), func(i int) bool { return t.Versions[i].From.Time.After(when) }) - 1
}

func (t *Timeline) earlier() []Version { return t.Versions[:max(0, len(t.Versions)-1)] }

// setPresent makes the last version the stored job, which may be nil. A job that has no timeline gets its only version.
func (t *Timeline) setPresent(job *Outline, c *Chronicle) {
	if last := len(t.Versions) - 1; last >= 0 {
		t.Versions[last] = versionOf(t.Versions[last].From, job)
	} else if job != nil {
		t.Versions = []Version{versionOf(c.origin(job), job)}
	}
}

// add ends the timeline in a new version. It takes the place of one from the same moment, and never precedes one.
func (t *Timeline) add(v Version) {
	if last := len(t.Versions) - 1; last >= 0 {
		if from := t.Versions[last].From.Time; from.Equal(v.From.Time) {
			t.Versions = t.Versions[:last]
		} else if from.After(v.From.Time) {
			v.From.Time = from.Add(1)
		}
	}
	t.Versions = append(t.Versions, v)
}

// tidy joins neighbours that are alike.
func (t *Timeline) tidy() {
	joined := t.Versions[:0]
	for _, v := range t.Versions {
		switch last := len(joined) - 1; {
		case last < 0 && v.digest == 0:
		case last >= 0 && (v.digest == joined[last].digest || v.Job != nil && alike(v.Job, joined[last].Job)):
			v.From = joined[last].From
			joined[last] = v
		default:
			joined = append(joined, v)
		}
	}
	t.Versions = joined
}

// alike reports whether two outlines differ in nothing but their SQL and runs, and for logged jobs, their place in a log.
func alike(a, b *Outline) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Head().Runs != nil && b.Head().Runs != nil {
		a, b = unplaced(a), unplaced(b)
	}
	x, y := a.parts, b.parts
	samePool := x.data[:x.at] == y.data[:y.at]
	x.section()
	y.section()
	return samePool && x.data[x.at:] == y.data[y.at:]
}

func unplaced(o *Outline) *Outline {
	job := o.Job()
	for i := range job.Steps {
		job.Steps[i].File, job.Steps[i].Line = "", 0
	}
	for i := range job.Uses {
		job.Uses[i].File, job.Uses[i].Line = "", 0
	}
	for i := range job.Gaps {
		job.Gaps[i].File, job.Gaps[i].Line, job.Gaps[i].Column = "", 0, 0
	}
	return encode(job).Outline
}

// The pages of history are many and small, so they are in the encoding of outlines: gob is slow to start on each.

func rawPage(name string, content []byte) Page {
	return Page{name, append(binary.LittleEndian.AppendUint64(make([]byte, 0, checksumSize+len(content)), xxhash.Sum64(content)), content...)}
}

func wirePage(name string, write func(*encoder)) Page {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.reset()
	write(e)
	return rawPage(name, e.appendTo(nil))
}

// eachPage visits the pages that exist, with their content.
func eachPage(ctx context.Context, snapshot Snapshot, names []string, visit func(page Page, content []byte) error) error {
	if len(names) == 0 {
		return nil
	}
	pages, err := snapshot.Pages(ctx, names)
	for i := 0; err == nil && i < len(pages); i++ {
		if err = pages[i].Check(); err == nil {
			err = visit(pages[i], pages[i].Data[checksumSize:])
		}
	}
	return err
}

func hashedPage(kind, jobID string, hash uint64) string {
	source, _, _ := strings.Cut(jobID, "/")
	return pagesOf(kind, source) + strconv.FormatUint(hash, 16)
}

func timelinePage(id string) string { return hashedPage(timelinePages, id, xxhash.Sum64String(id)) }

func timelinePagesOf(ids []string) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = timelinePage(id)
	}
	return names
}

func (t *Timeline) page() Page {
	return wirePage(timelinePage(t.ID), func(e *encoder) {
		e.text(t.ID)
		versions := slices.Clone(t.Versions)
		last := &versions[len(versions)-1]
		last.digest = min(last.digest, 1) // or the page would change with the job's SQL
		list(e, versions, func(e *encoder, v *Version) {
			e.time(v.From.Time)
			e.uint(v.digest)
			e.text(string(v.From.By))
			e.bool(v.From.First)
			e.text(v.From.Commit)
			e.text(v.From.Author)
			e.text(v.From.Subject)
		})
	})
}

func (c cursor) version() Version {
	at, digest := c.time(), c.uint()
	return Version{digest: digest, From: graph.Moment{
		Time: at, By: graph.Cause(c.text()), First: c.bool(), Commit: c.text(), Author: c.text(), Subject: c.text(),
	}}
}

// timelinesIn reads pages, and gives their timelines by ID, without any outline.
func timelinesIn(ctx context.Context, snapshot Snapshot, names []string) (map[string]*Timeline, error) {
	timelines := map[string]*Timeline{}
	return timelines, eachPage(ctx, snapshot, names, func(page Page, content []byte) error {
		c := newCursor(string(content))
		t := &Timeline{ID: c.text(), Versions: all(c.section(), cursor.version), stored: page}
		t.kept, timelines[t.ID] = t.earlierDigests(), t
		return nil
	})
}

func (t *Timeline) earlierDigests() (digests []uint64) {
	for _, v := range t.earlier() {
		if v.digest != 0 {
			digests = append(digests, v.digest)
		}
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// A loader fetches the outlines of earlier versions, all in one go.
type loader map[string][]*Version

func (l loader) want(t *Timeline, i int) {
	if v := &t.Versions[i]; v.Job == nil && v.digest != 0 && i < len(t.Versions)-1 {
		name := hashedPage(outlinePages, t.ID, v.digest)
		l[name] = append(l[name], v)
	}
}

func (l loader) wantAll(t *Timeline) {
	for i := range t.Versions {
		l.want(t, i)
	}
}

func (l loader) load(ctx context.Context, snapshot Snapshot) error {
	err := eachPage(ctx, snapshot, slices.Collect(maps.Keys(l)), func(page Page, content []byte) error {
		data, _ := s2.Decode(nil, content) // what does not unpack fails its checksum
		job, err := ParseOutline(string(data))
		for _, v := range l[page.Name] {
			v.Job = job
		}
		delete(l, page.Name)
		return err
	})
	if err == nil && len(l) > 0 {
		return fmt.Errorf("%w: a part of its history is missing", ErrDamaged)
	}
	return err
}

// pastKeys are those by which earlier outlines are found. A question by any other goes through all timelines.
var pastKeys = append([]Key{WithGaps, ByFunction, ByRoutine, ByInvoked}, TableKeys...)

func termPage(key Key, term string) string {
	return fmt.Sprintf("%s%d/%x", termPages, key, xxhash.Sum64String(term))
}

func termPagesOf(job *Outline) (names []string) {
	if job == nil {
		return nil
	} else if isUnread(job.ID) {
		return []string{unreadTermPage}
	}
	for _, key := range pastKeys {
		for _, name := range job.Names(key) {
			names = append(names, termPage(key, graph.ShortName(name)))
		}
	}
	return sets.Sorted(names)
}

// jobsListedIn reads term pages.
func jobsListedIn(ctx context.Context, snapshot Snapshot, names []string) (map[string][]string, error) {
	listed := map[string][]string{}
	return listed, eachPage(ctx, snapshot, names, func(page Page, content []byte) error {
		c := newCursor(string(content))
		listed[page.Name] = c.texts()
		return nil
	})
}

func listingPage(name string, ids []string) Page {
	if len(ids) == 0 {
		return Page{Name: name}
	}
	return wirePage(name, func(e *encoder) { e.texts(ids) })
}

// A historyUpdate gathers the pages that store some timelines.
type historyUpdate struct {
	pages []Page
	terms map[string][]string // the IDs to add to each term page
}

// index lets an outline be found by the terms that the present one lacks. By the others its job is found anyway, until
// it loses them in turn.
func (u *historyUpdate) index(earlier, present *Outline) {
	if earlier == nil || earlier == present {
		return
	}
	if u.terms == nil {
		u.terms = map[string][]string{}
	}
	still := termPagesOf(present)
	for _, name := range termPagesOf(earlier) {
		if _, found := slices.BinarySearch(still, name); !found || name == unreadTermPage {
			u.terms[name] = append(u.terms[name], earlier.ID)
		}
	}
}

// save stores what has changed in a timeline. One that says no more than its source's chronicle needs no page.
func (u *historyUpdate) save(t *Timeline, c *Chronicle) {
	var present *Outline
	if n := len(t.Versions); n > 0 {
		present, c.Last = t.Versions[n-1].Job, later(c.Last, t.Versions[n-1].From.Time)
	}
	digests, written := t.earlierDigests(), map[uint64]bool{}
	for _, v := range t.earlier() {
		if _, kept := slices.BinarySearch(t.kept, v.digest); v.Job != nil && !kept && !written[v.digest] {
			written[v.digest] = true
			u.pages = append(u.pages, rawPage(hashedPage(outlinePages, t.ID, v.digest), s2.Encode(nil, v.Job.Data())))
			u.index(v.Job, present)
		}
	}
	for _, digest := range t.kept {
		if _, needed := slices.BinarySearch(digests, digest); !needed {
			u.pages = append(u.pages, Page{Name: hashedPage(outlinePages, t.ID, digest)})
		}
	}
	page := Page{Name: timelinePage(t.ID)}
	if len(t.Versions) > 1 || present != nil && !sameMoment(t.Versions[0].From, c.origin(present)) {
		page = t.page()
	}
	if !slices.Equal(page.Data, t.stored.Data) {
		u.pages = append(u.pages, page)
	}
}

func sameMoment(a, b graph.Moment) bool {
	a.Time, b.Time = a.Time.UTC(), b.Time.UTC()
	return a == b
}

// finish gives all the pages.
func (u *historyUpdate) finish(ctx context.Context, snapshot Snapshot) ([]Page, error) {
	names := slices.Sorted(maps.Keys(u.terms))
	listed, err := jobsListedIn(ctx, snapshot, names)
	for _, name := range names {
		if ids := sets.Sorted(append(u.terms[name], listed[name]...)); len(ids) > len(listed[name]) {
			u.pages = append(u.pages, listingPage(name, ids))
		}
	}
	return u.pages, err
}
