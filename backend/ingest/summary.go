package ingest

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Summary says what a run read, and what it did to the store.
type Summary struct {
	Sources  []string `json:"sources"`
	UpToDate bool     `json:"upToDate"` // nothing has changed since the last ingest, so nothing was traced

	// Tables, Edges, ColumnEdges and Dialects count only the jobs that were traced.
	Files        int `json:"files"`
	Jobs         int `json:"jobs"`
	Tables       int `json:"tables"`
	Edges        int `json:"edges"`
	ColumnEdges  int `json:"columnEdges"`
	Gaps         int `json:"gaps"`
	Errors       int `json:"errors"`   // the gaps where something was not understood
	Accepted     int `json:"accepted"` // gaps that do not count
	Writes       int `json:"writes"`   // statements that write, or may
	WritesTraced int `json:"writesTraced"`

	Dialects  map[string]int      `json:"dialects"`  // jobs by dialect
	Skipped   map[Reason]*Skipped `json:"skipped"`   // files by the reason that they are no job
	FirstGaps []graph.Gap         `json:"firstGaps"` // a few, errors first

	Written   int `json:"written"`
	Unchanged int `json:"unchanged"`
	Untouched int `json:"untouched"` // those of the unchanged that no change reaches, and that were not traced
	Removed   int `json:"removed"`
	Refreshed int `json:"refreshed"` // jobs outside the input that changed because of it
	Stale     int `json:"stale"`     // those that could not be, and got a gap instead

	History []Replayed `json:"history,omitempty"` // where it was filled in

	Notes []string `json:"notes"`

	Unread []graph.File `json:"-"` // the files that have Mentions

	rules         func() []graph.Annotation
	settingsPaths []string // of the files on disk that said how to read
	tables, edges map[uint64]struct{}
	seed          maphash.Seed
}

// Replayed says what was read of one source's past.
type Replayed struct {
	Source  string    `json:"source"`
	Commits int       `json:"commits"` // that were new to its history
	Begins  time.Time `json:"begins"`
	Shallow bool      `json:"shallow,omitempty"` // the clone lacks older commits, and history does too
}

// A Reason says why a file gave no job of its own.
type Reason string

// The reasons.
const (
	Ignored Reason = "ignored" // by git; an ignored folder counts once
	Backup  Reason = "backup"
	Binary  Reason = "binary"
	Link    Reason = "link"   // a symbolic link that loops, dangles or leads to a folder that is read anyway
	Called  Reason = "called" // read through the jobs that call it
	Other   Reason = "other"  // holds no job
)

func (r Reason) explained() string {
	return map[Reason]string{
		Ignored: "git ignores it", Backup: "it is a backup", Binary: "it is not text", Link: "it is a link to nothing new",
		Other: "it is in no format that holds jobs",
	}[r]
}

// Skipped counts files, and names the first few where it can.
type Skipped struct {
	Count int      `json:"count"`
	Names []string `json:"names,omitempty"`
}

const firstFew = 10

func newSummary() *Summary {
	return &Summary{
		Sources: []string{}, Dialects: map[string]int{}, Skipped: map[Reason]*Skipped{}, FirstGaps: []graph.Gap{}, Notes: []string{},
		tables: map[uint64]struct{}{}, edges: map[uint64]struct{}{}, seed: maphash.MakeSeed(),
	}
}

// skip counts a file, and keeps the first names in their order.
func (s *Summary) skip(reason Reason, name string) {
	skipped := cmp.Or(s.Skipped[reason], &Skipped{})
	s.Skipped[reason] = skipped
	skipped.Count++
	if at, _ := slices.BinarySearch(skipped.Names, name); at < firstFew {
		skipped.Names = slices.Insert(skipped.Names, at, name)
		skipped.Names = skipped.Names[:min(len(skipped.Names), firstFew)]
	}
}

// total counts the files that were asked for, with the jobs that were not traced.
func (s *Summary) total(u *update) {
	s.Sources = slices.AppendSeq(s.Sources, maps.Keys(u.claimed))
	s.Sources = slices.DeleteFunc(s.Sources, func(name string) bool { t := u.treeNamed(name); return t != nil && !t.asked })
	for _, t := range u.trees {
		if t.asked && t.stored {
			s.Sources = append(s.Sources, t.Name)
		}
		for _, r := range t.all {
			name := r.Path
			if _, sent := t.inMemory[name]; r.has(ingested) && !r.gone && t.inScope.covers(name) && (t.root != "" || sent) {
				s.countFile(r)
			}
		}
	}
	s.Sources = sets.Sorted(s.Sources)
	slices.SortFunc(s.Unread, func(a, b graph.File) int { return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Path, b.Path)) })
}

func (s *Summary) countFile(r *record) {
	switch {
	case r.Format == settingsFormat:
	case r.Fate == graph.ReadThrough:
		s.Files++
		s.skip(Called, r.Path)
	case r.skipped != "":
		s.skip(r.skipped, r.Path)
	default:
		s.Files++
	}
	if len(r.Mentions) > 0 {
		s.Unread = append(s.Unread, r.File)
	}
	s.Writes, s.WritesTraced = s.Writes+r.Writes, s.WritesTraced+r.Traced
	if n := len(r.Jobs); !r.traced || r.Format == settingsFormat {
		s.Jobs, s.Unchanged, s.Untouched, s.Gaps, s.Errors = s.Jobs+n, s.Unchanged+n, s.Untouched+n*bit(!r.traced), s.Gaps+r.gaps, s.Errors+r.errors
	}
}

// count adds a traced job. Names are counted by their hashes, so that the summary holds on to no job's text.
func (s *Summary) count(job *graph.Job, unchanged, askedFor bool) {
	if !askedFor {
		s.Refreshed += bit(!unchanged)
		return
	}
	s.Jobs, s.Unchanged, s.Written = s.Jobs+1, s.Unchanged+bit(unchanged), s.Written+bit(!unchanged)
	if job.Dialect != "" {
		s.Dialects[job.Dialect]++
	}
	for i := range job.Tables {
		s.tables[maphash.String(s.seed, job.Tables[i].Name)] = struct{}{}
	}
	for i := range job.Steps {
		to := maphash.String(s.seed, job.Steps[i].Target)
		s.tables[to] = struct{}{}
		for _, edge := range job.Steps[i].Edges {
			if from := maphash.String(s.seed, edge.From); !edge.OnlyPicksRows() {
				s.tables[from], s.edges[from*31+to] = struct{}{}, struct{}{}
			}
			s.ColumnEdges += len(edge.Columns)
		}
	}
	s.Tables, s.Edges = len(s.tables), len(s.edges)
	s.countGaps(job.Gaps)
}

func (s *Summary) countGaps(gaps []graph.Gap) {
	for _, gap := range gaps {
		if gap.Accepted != "" {
			s.Accepted++
			continue
		}
		s.Gaps++
		at := len(s.FirstGaps)
		if gap.Severity == graph.Error {
			at = s.Errors
			s.Errors++
		}
		if at < firstFew {
			gap.Mentions = nil // they say nothing to a reader
			s.FirstGaps = slices.Insert(s.FirstGaps, at, gap)
			s.FirstGaps = s.FirstGaps[:min(len(s.FirstGaps), firstFew)]
		}
	}
}

func (s *Summary) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}
