package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Evidence is what one job shows of the engines in a repository. It is small, and depends on no other job.
type Evidence struct {
	Folder    string     // its source, and the folder of its file
	Undecided bool       // it has SQL of no stated dialect
	Fits      engine.Set // the engines that its syntax allows, or that it states; empty if it shows nothing
	Likely    engine.Set
	Transform bool // it does more than define tables
	Placed    bool // the options give its database
	Tables    []TableSeen
}

// A TableSeen is a table that a job names.
type TableSeen struct {
	System    string
	Undecided bool // its system is the one that is decided for the job
	Database  string
	Schema    string // empty for the default one
	Table     uint32 // a hash, as it is only ever compared
	Owned     bool   // the job writes it, or runs in its database
}

// maxTablesSeen keeps the evidence of a dump small.
const maxTablesSeen = 500

// EvidenceOf takes a quick look at a job. It is safe for concurrent use, and needs nothing in the catalog.
func (c *Catalog) EvidenceOf(job *Job) Evidence {
	s := &Session{catalog: c, options: c.optionsOf(job), job: job, surveying: true, cycle: noCycle}
	e := Evidence{Folder: job.Source + strings.TrimSuffix(path.Dir("/"+job.File), "/"), Placed: s.options.Database != ""}
	if stated, ok := engine.Named(s.options.Dialect); ok && stated.System == "" && !stated.OwnCatalogs {
		return e
	}
	s.workspace = workspaces.Get().(*workspace) //nolint:forcetypeassert // the pool holds nothing else
	defer workspaces.Put(s.workspace)
	for _, unit := range job.Units {
		unit.Trace(s)
	}
	scripts, datasets := s.scripts, s.datasets
	var stated engine.Set
	for _, dataset := range datasets {
		name := graph.ParseName(s.Name(dataset))
		if e.see(name, false, true); name.System == "" {
			stated |= engine.OfSystem("")
		}
	}
	for _, script := range scripts {
		survey := sql.SurveyOf(script.Text)
		dialect, isStated := engine.Named(cmp.Or(script.Dialect, s.options.Dialect))
		switch {
		case isStated:
			stated |= engine.SetOf(dialect)
		case script.System != "":
			dialect, isStated = survey.Guess(), true
		default:
			e.weigh(survey)
			dialect = survey.Guess()
		}
		e.Transform = e.Transform || survey.Transform
		e.seeMentions(survey.Mentions, script, dialect, !isStated)
	}
	if e.Undecided {
		e.weighPath(job.File)
	} else {
		e.Fits, e.Transform = stated, e.Transform || len(datasets) > 0
	}
	return e.tidied()
}

// EvidenceOfTables gives what a metastore's tables show.
func EvidenceOfTables(tables []graph.Table) (e Evidence) {
	for _, t := range tables {
		e.see(graph.ParseName(t.Name), false, true)
	}
	return e
}

// weigh adds one script of no stated dialect.
func (e *Evidence) weigh(survey sql.Survey) {
	e.Undecided = true
	if both := cmp.Or(e.Fits, engine.Every()) & survey.Fits; both != 0 {
		e.Fits = both
	}
	e.Likely = cmp.Or(e.Likely&survey.Likely, survey.Likely, e.Likely)
}

// weighPath lets a file's extension, or the nearest folder that is named after an engine, choose among those that fit.
func (e *Evidence) weighPath(file string) {
	choose := func(named *engine.Engine) {
		if e.Fits == 0 || e.Fits.Has(named) {
			e.Fits, e.Likely = engine.SetOf(named), 0
		}
	}
	extension := strings.ToLower(path.Ext(file))
	if i := slices.IndexFunc(engine.All, func(e *engine.Engine) bool { return slices.Contains(e.Signs.Extensions, extension) }); i >= 0 {
		choose(engine.All[i])
	}
	for _, folder := range slices.Backward(strings.Split(path.Dir(file), "/")) {
		// Flink's folders hold the SQL of its sources and sinks too.
		if named, ok := engine.Named(folder); ok && !named.LocalCatalog {
			choose(named)
			return
		}
	}
}

func (e *Evidence) seeMentions(mentions []sql.Mention, script *Script, dialect *engine.Engine, undecided bool) {
	at := graph.Name{System: cmp.Or(script.System, dialect.System), Catalog: lowerName(script.Catalog), Schema: lowerName(script.Database)}
	threeParts := engine.NamingOf(at.System).Schemas
	if threeParts {
		at.Catalog, at.Schema = at.Schema, lowerName(script.Schema)
	}
	for _, m := range mentions {
		last := len(m.Name) - 1
		switch name := at; {
		case m.As == sql.UsedCatalog:
			at.Catalog = m.Name[0]
		case m.As == sql.UsedDatabase && threeParts && last == 0:
			at.Catalog, at.Schema = m.Name[0], ""
		case m.As == sql.UsedDatabase || m.As == sql.UsedSchema:
			if at.Schema = m.Name[last]; last > 0 {
				at.Catalog = m.Name[last-1]
			}
		default:
			if name.Table = m.Name[last]; last > 0 {
				name.Schema = m.Name[last-1]
			}
			if last > 1 {
				name.Catalog = m.Name[last-2]
			}
			e.see(name, undecided, m.As == sql.Made || last < 2)
		}
	}
}

func (e *Evidence) see(name graph.Name, undecided, owned bool) {
	// Every server has these, so they tell nothing about which is meant.
	if name.Table == "" || strings.HasPrefix(name.Table, "${") || slices.Contains(commonSchemas, name.Schema) || name.Catalog == "master" {
		return
	}
	seen := TableSeen{Undecided: undecided, Database: name.Catalog, Table: hashPart(name.Table), Owned: owned}
	if !undecided {
		seen.System = name.System
	}
	if !slices.Contains(defaultSchemaNames(), name.Schema) {
		seen.Schema = strings.ToLower(name.Schema)
	}
	e.Tables = append(e.Tables, seen)
}

var commonSchemas = []string{"information_schema", "sys", "pg_catalog", "system", "dbc"}

var defaultSchemaNames = sync.OnceValue(func() (names []string) {
	for _, e := range engine.All {
		names = append(names, e.DefaultDatabase, e.DefaultSchema)
	}
	return sets.Sorted(names)
})

func hashPart(part string) uint32 { return uint32(xxhash.Sum64String(strings.ToLower(part))) | 1 }

func (e *Evidence) tidied() Evidence {
	slices.SortFunc(e.Tables, func(a, b TableSeen) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Schema, b.Schema), strings.Compare(a.System, b.System),
			strings.Compare(a.Database, b.Database))
	})
	e.Tables = slices.Compact(e.Tables)
	e.Tables = slices.Clone(e.Tables[:min(len(e.Tables), maxTablesSeen)])
	return *e
}
