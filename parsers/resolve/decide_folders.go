package resolve

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// A tally counts the files under one folder that show something of their engine.
type tally struct {
	files  int
	counts map[profile]int
}

// A profile is all that the files around a job know of it.
type profile struct {
	fits, likely engine.Set
	transform    bool
}

// surroundings choose an engine for a job by the files around it.
type surroundings struct {
	folders map[string]*tally
	chosen  map[question]choice
}

type choice struct {
	engine    *engine.Engine
	rival     string // of another system, if it comes close
	supported bool   // by sure signs
}

type question struct {
	folder string
	profile
	among engine.Set
}

func surroundingsOf(all []Evidence) *surroundings {
	type group struct {
		folder string
		profile
	}
	groups := make(map[group]int)
	for i := range all {
		if e := &all[i]; e.Fits != 0 || e.Undecided {
			groups[group{e.Folder, profile{e.Fits, e.Likely, e.Transform}}]++
		}
	}
	s := &surroundings{folders: make(map[string]*tally), chosen: make(map[question]choice)}
	for g, n := range groups {
		for folder := range foldersUp(g.folder) {
			if s.folders[folder] == nil {
				s.folders[folder] = &tally{counts: make(map[profile]int)}
			}
			s.folders[folder].files += n
			s.folders[folder].counts[g.profile] += n
		}
	}
	return s
}

// foldersUp yields a folder and those above it, up to its source. Sources know nothing of each other.
func foldersUp(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) {
			end := strings.LastIndexByte(folder, '/')
			if end < 0 {
				return
			}
			folder = folder[:end]
		}
	}
}

// choose gives one of some engines for a job.
func (s *surroundings) choose(e *Evidence, among engine.Set) choice {
	if among&(among-1) == 0 {
		return choice{engine: among.First(), supported: true}
	}
	q := question{e.Folder, profile{e.Fits, e.Likely, e.Transform}, among}
	c, asked := s.chosen[q]
	if !asked {
		c = s.answer(q)
		s.chosen[q] = c
	}
	return c
}

func (s *surroundings) answer(q question) (c choice) {
	const (
		enough    = 0.2 // a few files among very many may be strays
		closeCall = 0.7
	)
	scores, best := s.support(q), q.among
	if c.supported = slices.Max(scores) >= enough; c.supported {
		best = engine.Best(q.among, scores)
	}
	if best&^engine.OfSystem(best.First().System) != 0 {
		best = s.byHabit(q, best)
	}
	own := q.among & engine.OfSystem(best.First().System)
	if c.engine = s.withinSystem(q, own, best&own); c.supported && own != q.among {
		// Only what speaks for one of the two and against the other counts.
		rival := engine.Best(q.among&^own, scores).First()
		apart := s.support(question{q.folder, q.profile, engine.SetOf(c.engine) | engine.SetOf(rival)})
		if theirs := apart[slices.Index(engine.All, rival)]; theirs >= enough && theirs >= closeCall*slices.Max(apart) {
			c.rival = rival.Name
		}
	}
	return c
}

// support scores each engine by the share of the files that speak for it, among those that tell the question's engines
// apart. Each folder counts half as much as the one below it, and a few files count for less than many.
func (s *surroundings) support(q question) []float64 {
	scores, counts := make([]float64, len(engine.All)), make([]int, len(engine.All))
	weight, before := 1.0, 0
	for folder := range foldersUp(q.folder) {
		clear(counts)
		files := 0
		for p, n := range s.folders[folder].counts {
			// The dump of a source database says nothing about a query that shares none of its tables.
			if set := p.fits & q.among; set != 0 && set != q.among && (p.transform || !q.transform || q.fits != 0) {
				files += n
				for i := range set.Places() {
					counts[i] += n
				}
			}
		}
		if files > before {
			doubt := 2 + s.folders[folder].files/20 // files that are counted as speaking for none
			for i, n := range counts {
				scores[i] += weight * float64(n) / float64(files+doubt)
			}
			weight, before = weight/2, files
		}
	}
	return scores
}

// byHabit chooses between systems that no sure sign tells apart, by what is usual in the whole source. The first engine
// gives way only to one that a fair share of the files speak for: a function of one's own may be called like any.
func (s *surroundings) byHabit(q question, among engine.Set) engine.Set {
	source, _, _ := strings.Cut(q.folder, "/")
	counts, files, against := make([]int, len(engine.All)), 0, 0
	for p, n := range s.folders[source].counts {
		if p.fits != 0 && p.fits&among == 0 || !p.transform && q.transform && p.fits == 0 && p.likely == 0 {
			continue
		}
		files += n
		for i := range (p.likely & among).Places() {
			counts[i] += n
		}
		if p.likely&among != 0 && !p.likely.Has(among.First()) {
			against += n
		}
	}
	const fairShare = 5 // one in so many
	if against*fairShare < files {
		return engine.SetOf(among.First())
	}
	return engine.Best(among, counts)
}

// withinSystem chooses among engines that share their tables, as Hive and Spark do. Such engines are often used side
// by side, so the first gives way only to one that a third of the files around need.
func (s *surroundings) withinSystem(q question, among, supported engine.Set) *engine.Engine {
	if among&(among-1) == 0 {
		return among.First()
	}
	for folder := range foldersUp(q.folder) {
		needs, files := make([]int, len(engine.All)), 0
		for p, n := range s.folders[folder].counts {
			if fits := p.fits & among; fits != 0 {
				files += n
				if !fits.Has(among.First()) {
					needs[slices.Index(engine.All, fits.First())] += n
				}
			}
		}
		if 3*slices.Max(needs) >= max(files, 1) {
			return engine.Best(among, needs).First()
		}
		if files >= 3 {
			return among.First()
		}
	}
	return cmp.Or(among&q.likely, among&supported).First()
}
