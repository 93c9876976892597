package resolve

import (
	"math"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// The columns of a table made by CTAS or LIKE are found only when another job needs them, by tracing the DDL of the
// job that makes it. That job may in turn need a third, or the first.

// Each job that is being traced holds a workspace, so a long chain is followed this many jobs at a time.
const maxNestedDerivations = 8

// derivedTables are the tables that one job makes.
type derivedTables struct {
	tables map[string]*table
	lacks  []graph.Key
	deep   bool // they depend on other derived tables
	// cycle is the first place on the search's path that they depend on. The answer of a job in a cycle depends on where
	// the cycle was entered, and so is not shared.
	cycle int
}

const noCycle = math.MaxInt

// A derivation is the state of one such search, from the job that started it.
type derivation struct {
	path    []*Job
	place   map[*Job]int
	nested  int
	cut     bool                    // the jobs being traced are given up, until the last on the path is known
	inCycle map[*Job]*derivedTables // of the cycles that are still open
	order   []*Job                  // the keys of inCycle, as they came
	entered map[[2]*Job]*derivedTables
}

// derivedTable gives the table of a derived declaration, or nil inside a cycle.
func (s *Session) derivedTable(d *declaration) *table {
	s.deep = true
	return s.derive(d.job).tables[d.key]
}

func (s *Session) derive(job *Job) *derivedTables {
	found := s.knownDerivation(job)
	if found == nil {
		if s.derivation == nil {
			s.derivation = &derivation{place: map[*Job]int{}, inCycle: map[*Job]*derivedTables{}, entered: map[[2]*Job]*derivedTables{}}
		}
		found = s.derivation.follow(s.catalog, job)
	}
	s.cycle = min(s.cycle, found.cycle)
	if len(found.lacks) > 0 && (len(s.lacks) == 0 || s.pass == tracing) { // along a chain, one is enough to tell
		s.lacks = append(s.lacks, found.lacks...)
	}
	return found
}

func (s *Session) knownDerivation(job *Job) *derivedTables {
	if shared, ok := s.catalog.derived.Load(job); ok {
		return shared.(*derivedTables) //nolint:forcetypeassert // nothing else is stored
	}
	search := s.derivation
	if search == nil {
		return nil
	}
	if place, onPath := search.place[job]; onPath {
		return &derivedTables{cycle: place}
	}
	if search.cut {
		return &derivedTables{cycle: noCycle}
	}
	if found := search.inCycle[job]; found != nil {
		return found
	}
	return search.entered[[2]*Job{search.last(), job}]
}

func (search *derivation) last() *Job {
	if len(search.path) == 0 {
		return nil
	}
	return search.path[len(search.path)-1]
}

// follow traces a job's DDL. When that nests too deep, the outermost call goes on from the end of the path.
func (search *derivation) follow(c *Catalog, job *Job) *derivedTables {
	search.place[job], search.path = len(search.path), append(search.path, job)
	found := &derivedTables{cycle: noCycle}
	switch search.nested {
	case maxNestedDerivations:
		search.cut = true
	case 0:
		for len(search.path) > 0 {
			search.cut = false
			found = search.traceLast(c)
		}
	default:
		found = search.traceLast(c)
	}
	return found
}

func (search *derivation) traceLast(c *Catalog) *derivedTables {
	job, place := search.last(), len(search.path)-1
	search.nested++
	s := c.run(job, deriving, search)
	if search.nested--; search.cut {
		return &derivedTables{cycle: noCycle}
	}
	search.path = search.path[:place]
	delete(search.place, job)

	found := &derivedTables{tables: make(map[string]*table, len(s.declarations)), lacks: s.lacks, deep: s.deep, cycle: s.cycle}
	for _, made := range s.declarations {
		found.tables[made.key] = made.table
	}
	switch {
	case found.cycle == noCycle:
		c.derived.Store(job, found)
	case found.cycle < place:
		search.inCycle[job], search.order = found, append(search.order, job)
	default:
		search.closeCycle(place)
		found.cycle, search.entered[[2]*Job{search.last(), job}] = noCycle, found
	}
	return found
}

// closeCycle forgets the answers that held only while the job at a place was on the path.
func (search *derivation) closeCycle(place int) {
	search.order = slices.DeleteFunc(search.order, func(job *Job) bool {
		closed := search.inCycle[job].cycle >= place
		if closed {
			delete(search.inCycle, job)
		}
		return closed
	})
}
