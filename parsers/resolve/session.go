package resolve

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A pass is the reason that a job is being run through.
type pass uint8

const (
	declaring pass = iota // for its DDL, without looking at queries or other jobs
	deriving              // for the columns of the tables that it makes from queries
	tracing               // for its lineage
)

// A Session traces the units of one job, in order.
type Session struct {
	catalog     *Catalog
	options     *Options
	job         *Job
	pass        pass
	derivation  *derivation
	surveying   bool // it only lists its scripts and datasets
	shallow     bool // the statement at hand makes the same columns whatever its sources are
	deep        bool // it has needed a derived table
	cycle       int  // as in derivedTables
	asks, lacks []graph.Key

	knownSecrets secret.Known
	hasSecrets   bool // they have been looked for

	*workspace
	client   *client            // of the last script
	clients  map[string]*client // of a program
	known    map[string]*table  // as the job has left them so far
	own      map[string]*declaration
	catalogs map[string]catalog
	removed  map[string]bool // the tables that it has dropped or replaced
	findings
	seen       map[string]graph.Table        // hosts, and datasets behind local names
	besideStar map[int][]string              // for each step that copies a star, the columns that it fills otherwise
	altering   map[*declaration][]sql.Change // see alterLater
	remade     []remaking
	usage
	programs
	buildsFields bool // some edge so far has a field
	results      int  // how many queries have been given a target
	result       *Result
	inside       *dissection // set only while the job is traced for its Inside
}

// findings are what a job adds to the catalog.
type findings struct {
	scripts  []*Script
	datasets []Dataset // that job files name
	offerings
}

// A workspace is the memory that one job leaves for the next.
type workspace struct {
	parser sql.Parser
	tracer tracer
	inner  []*tracer // for the statements that run inside another

	statements []Statement // room for a result's lists while their length is not known
	steps      []graph.Step
}

// handOver gives a list that grew in room at its exact size, and leaves the room for the next.
func handOver[T any](list []T, room *[]T) []T {
	exact := append(make([]T, 0, len(list)), list...)
	clear(list)
	*room = list[:0]
	return exact
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (c *Catalog) run(job *Job, p pass, search *derivation) *Session {
	s := &Session{catalog: c, options: c.optionsOf(job), job: job, pass: p, derivation: search, cycle: noCycle}
	return s.runUnits()
}

func (s *Session) runUnits() *Session {
	job, p := s.job, s.pass
	s.workspace = workspaces.Get().(*workspace) //nolint:forcetypeassert // the pool holds nothing else
	if p == tracing {
		s.result = &Result{Job: job.Job, Statements: s.statements}
		s.result.Job.Steps, s.result.Job.Gaps = s.steps, nil
		s.result.Job.Tables, s.result.Job.Functions = slices.Clip(job.Tables), slices.Clip(job.Functions)
		for _, gap := range job.Gaps {
			s.Gap(gap)
		}
	}
	for _, unit := range job.Units {
		unit.Trace(s)
	}
	s.finishAltering()
	if r := s.result; r != nil {
		s.reportCloseCall()
		r.Statements, r.Job.Steps = handOver(r.Statements, &s.statements), handOver(r.Job.Steps, &s.steps)
	}
	workspaces.Put(s.workspace)
	s.workspace = nil
	return s
}

// Try traces a unit on its own and keeps nothing of it, so that a reader can choose between two accounts of a job.
func (s *Session) Try(unit Unit) (steps []graph.Step, gaps []graph.Gap) {
	if s.pass != tracing {
		return nil, nil
	}
	trial := &Job{Job: graph.Job{Source: s.job.Source, Name: s.job.Name, File: s.job.File}, Units: []Unit{unit}, Options: s.job.Options}
	tried := s.catalog.Trace(trial)
	s.asks, s.lacks = append(s.asks, tried.Lookups.Asks...), append(s.lacks, tried.Lookups.Lacks...)
	return tried.Job.Steps, tried.Job.Gaps
}

// Gap reports something that could not be read or resolved.
func (s *Session) Gap(gap graph.Gap) {
	if s.pass != tracing {
		return
	}
	gap.Job = s.job.Name
	gap.Message, gap.Subject = s.secrets().Mask(gap.Message), secret.Mask(gap.Subject)
	if gap.File == "" {
		gap.File = s.job.File
	}
	if gap.Severity == "" {
		gap.Severity = graph.Warning
	}
	s.result.Job.Gaps = append(s.result.Job.Gaps, gap)
}

// find gives what is known of a table, or nil.
func (s *Session) find(key string) *table {
	if def, ok := s.known[key]; ok || s.pass == declaring {
		return def
	}
	e := s.entry(key)
	if e == nil {
		return s.catalog.storedTable(key)
	}
	var def *table
	var base any
	switch d := s.catalog.best(e, s.job); {
	case d == nil:
		def = s.catalog.storedTable(key)
	case !d.derived:
		def, base = s.catalog.tableOf(d), d
	case s.shallow:
		return nil
	default:
		def = s.derivedTable(d)
		base = def
	}
	if len(e.alterations) > 0 {
		def = s.withAlterations(key, cmp.Or(def, unknownTable(key)), cmp.Or[any](base, key))
	}
	if len(e.alterations) > 0 || len(e.creations) > 1 {
		s.know(key, def)
	}
	return def
}

// table gives what is known of a table, even if that is only its name.
func (s *Session) table(key string) *table {
	if def := s.find(key); def != nil {
		return def
	}
	return unknownTable(key)
}

func (s *Session) know(key string, def *table) {
	if s.known == nil {
		s.known = make(map[string]*table)
	}
	s.known[key] = def
}

// declare makes a table known to the rest of the job, and to other jobs.
func (s *Session) declare(key string, def *table) *declaration {
	s.know(key, def)
	d := s.own[key]
	if d == nil {
		if s.own == nil {
			s.own = make(map[string]*declaration)
		}
		d = &declaration{key: key, job: s.job, only: s.job.audience()}
		s.own[key] = d
		s.declarations = append(s.declarations, d)
	}
	d.table = def
	return d
}

func (s *Session) create(key string, def *table) *declaration {
	d := s.declare(key, def)
	d.created, d.derived = true, def.Derived
	if s.pass == declaring && def.Kind != graph.Folder && !strings.Contains(key, "${") && strings.ToLower(key) != key {
		spellingShelf.Offer(s, strings.ToLower(key), key)
	}
	d.rebuilt = def.Derived && def.Kind == graph.PlainTable && s.removed[key]
	return d
}

// see keeps what a job reveals of a dataset that it does not declare.
func (s *Session) see(t graph.Table) {
	if s.pass != tracing {
		return
	}
	if s.seen == nil {
		s.seen = make(map[string]graph.Table)
	}
	if before, ok := s.seen[t.Name]; ok {
		before.Hosts = sets.Sorted(slices.Concat(before.Hosts, t.Hosts))
		t = before
	}
	s.seen[t.Name] = t
}
