package resolve

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/migrations"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A Catalog holds the DDL of a whole input, so that any job can be traced with the tables of all the others.
// Fill it with AddTables and Declare; after that, Trace is safe for concurrent use.
type Catalog struct {
	options   Options
	entries   map[string]*entry
	shelves   map[graph.Key][]shelved
	given     map[*Job]offerings // kept only for Options.Lookups
	decisions map[*Job]Decision
	derived   sync.Map // *Job -> *derivedTables
	stored    sync.Map // name -> *table

	muchAltered sync.Map // alteredKey -> *muchAltered
	unpacked    []atomic.Pointer[unpacked]

	storedLocations func() map[string][]string
}

// An entry holds all that the input says about one table.
type entry struct {
	creations   []*declaration
	alterations []*declaration // by jobs that did not create it
	restricted  bool           // some are for certain jobs only
}

// offerings are what one job adds to the catalog.
type offerings struct {
	declarations []*declaration
	shelved      []shelved
}

// A declaration is what one job says about one table.
type declaration struct {
	key     string
	job     *Job
	only    *Options // of the jobs that may see it; nil for all
	table   *table   // in a catalog, nil if it is packed: see tableOf
	packed  string
	created bool
	scratch bool // the job makes it anew on every run
	rebuilt bool // from a query, after dropping it
	folded  bool // it was renamed, and its lineage with it
	derived bool // its columns depend on other tables, so the job has to be traced to know them
	changes []sql.Change
	order   string // among the alterations
}

func (d *declaration) location() string {
	if d.table == nil {
		return ""
	}
	return d.table.Location
}

// NewCatalog gives an empty catalog.
func NewCatalog(options Options) *Catalog {
	return &Catalog{
		options: options, entries: map[string]*entry{}, shelves: map[graph.Key][]shelved{}, given: map[*Job]offerings{},
		decisions: map[*Job]Decision{},
		storedLocations: sync.OnceValue(func() map[string][]string {
			if options.Stored == nil {
				return nil
			}
			return options.Stored.Locations()
		}),
	}
}

// Analyze traces jobs with the DDL that they hold themselves. The jobs of their routines follow them all.
func Analyze(options Options, jobs ...*Job) []*Result {
	c := NewCatalog(options)
	c.Declare(jobs)
	var results, routines []*Result
	for _, job := range jobs {
		result := c.Trace(job)
		results, routines = append(results, result), append(routines, result.Routines...)
	}
	return append(results, routines...)
}

// AddTables declares tables that come from a metastore, for the jobs with these Options; with nil, for all.
// They outrank DDL.
func (c *Catalog) AddTables(tables []graph.Table, only *Options) {
	for _, t := range tables {
		c.add(&declaration{key: t.Name, only: only, table: &table{Table: t}, created: true})
	}
}

// optionsOf gives the options that a job is read with.
func (c *Catalog) optionsOf(job *Job) *Options { return cmp.Or(job.Options, &c.options) }

// Declare decides the dialects of jobs by their own evidence and the catalog's, and reads their DDL.
func (c *Catalog) Declare(jobs []*Job) {
	evidence := make([]Evidence, len(jobs), len(jobs)+1)
	parallel.Each(len(jobs), func(i int) { evidence[i] = c.EvidenceOf(jobs[i]) })
	var given []graph.Table
	for name := range c.entries {
		given = append(given, graph.Table{Name: name})
	}
	c.DeclareAs(jobs, Decide(append(evidence, EvidenceOfTables(given))))
}

// DeclareAs reads the DDL of jobs, in parallel. Their order settles ties.
func (c *Catalog) DeclareAs(jobs []*Job, decisions []Decision) {
	for i, job := range jobs {
		if decisions[i] != (Decision{}) {
			c.decisions[job] = decisions[i]
		}
	}
	found := make([]offerings, len(jobs))
	if len(jobs) >= packedFromJobs {
		c.unpacked = make([]atomic.Pointer[unpacked], unpackedKept)
	}
	parallel.Each(len(jobs), func(i int) {
		found[i] = c.run(jobs[i], declaring, nil).offerings
		for k := 0; c.unpacked != nil && k < len(found[i].declarations); k++ {
			found[i].declarations[k].pack()
		}
	})
	for i, given := range found {
		c.take(jobs[i], given)
	}
}

func (c *Catalog) take(job *Job, given offerings) {
	for _, d := range given.declarations {
		c.add(d)
	}
	for _, item := range given.shelved {
		c.shelves[item.key] = append(c.shelves[item.key], item)
	}
	if c.options.Lookups && len(given.declarations)+len(given.shelved) > 0 {
		c.given[job] = given
	}
}

func (c *Catalog) add(d *declaration) {
	e := c.entries[d.key]
	if e == nil {
		e = &entry{}
		c.entries[d.key] = e
	}
	if d.created {
		e.creations = append(e.creations, d)
	} else if !migrations.IsUndo(d.job.File) {
		d.order = migrations.Key(d.job.ID())
		at, _ := slices.BinarySearchFunc(e.alterations, d, func(a, b *declaration) int { return cmp.Or(cmp.Compare(a.order, b.order), -1) })
		e.alterations = slices.Insert(e.alterations, at, d)
	}
	e.restricted = e.restricted || d.only != nil
	if folder := d.location(); folder != "" {
		key := graph.KeyOf(string(locationShelf), folder)
		c.shelves[key] = append(c.shelves[key], shelved{key, d.job, d.only, d.key})
	}
}

// Trace gives the lineage of a job.
func (c *Catalog) Trace(job *Job) *Result {
	s := c.run(job, tracing, nil)
	s.checkNestedFolders()
	result := s.finish()
	s.finishRoutines(result)
	if s.options.Lookups {
		result.Lookups = s.lookups()
	}
	if s.options.Inside {
		c.lookInside(job, result)
	}
	return result
}

// best picks the declaration that a job should go by: a metastore's, else a rebuild's, else plain DDL, else a query's; of equals, the
// one nearest in the tree of files. The job's own counts last, since it has not been reached yet.
func (c *Catalog) best(e *entry, job *Job) *declaration {
	if len(e.creations) == 1 && e.creations[0].job != job {
		return e.creations[0]
	}
	var best *declaration
	bestRank := -1
	for _, d := range e.creations {
		rank := 1 << 22
		switch {
		case d.job == job && d.derived:
			continue
		case d.job == job:
			rank = 0
		case d.job != nil && d.rebuilt:
			rank = 1<<21 + nearness(d.job, job)
		case d.job != nil && d.derived:
			rank = 1 + nearness(d.job, job)
		case d.job != nil:
			rank = 1<<20 + nearness(d.job, job)
		}
		if rank > bestRank || rank == bestRank && c.tableOf(d).Outranks(c.tableOf(best).Table) {
			best, bestRank = d, rank
		}
	}
	return best
}

// nearness counts the folders that another job shares with one, its source being the first.
func nearness(other, job *Job) int {
	if other == nil || other.Source != job.Source && !other.Private {
		return 0
	}
	a, b, n := other.File, job.File, 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return 1 + strings.Count(a[:n], "/")
}

func (c *Catalog) storedTable(name string) *table {
	if c.options.Stored == nil {
		return nil
	}
	if def, ok := c.stored.Load(name); ok {
		return def.(*table) //nolint:forcetypeassert // nothing else is stored
	}
	var def *table
	if t, ok := c.options.Stored.Table(name); ok {
		def = &table{Table: t}
	}
	c.stored.Store(name, def)
	return def
}
