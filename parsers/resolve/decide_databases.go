package resolve

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// Where names have three parts, most scripts leave the database or project to their connection. They take the one that
// other jobs give for the same tables.

type systemLabel struct {
	system string
	label
}

// placeInDatabases gives a database to each job that needs one and whose tables tell.
func (d *decider) placeInDatabases() {
	var unplaced []int
	hasDatabases := false
	for job, e := range d.all {
		hasDatabases = hasDatabases || slices.ContainsFunc(e.Tables, func(t TableSeen) bool { return t.Database != "" })
		if slices.ContainsFunc(e.Tables, func(t TableSeen) bool { return d.lacksDatabase(job, t) }) {
			unplaced = append(unplaced, job)
		}
	}
	if !hasDatabases || unplaced == nil {
		return
	}
	elsewhere := d.otherDatabases(unplaced)
	databases := make(map[systemLabel]map[string]bool)
	note := func(job int) {
		for _, t := range d.all[job].Tables {
			system, _ := d.systemOf(job, t)
			database := cmp.Or(t.Database, d.decisions[job].Database)
			if database == "" || !t.Owned && elsewhere[database] {
				continue
			}
			for _, l := range []systemLabel{{system, label{t.Schema, t.Table}}, {system, label{schema: t.Schema}}} {
				if databases[l] == nil {
					databases[l] = make(map[string]bool)
				}
				databases[l][database] = true
			}
		}
	}
	for job := range d.all {
		note(job)
	}
	for range maxRounds {
		var placed []int
		unplaced = slices.DeleteFunc(unplaced, func(job int) bool {
			if d.decisions[job].Database = d.databaseOf(job, databases); d.decisions[job].Database != "" {
				placed = append(placed, job)
			}
			return d.decisions[job].Database != ""
		})
		if placed == nil {
			return
		}
		for _, job := range placed {
			note(job)
		}
	}
}

func (d *decider) lacksDatabase(job int, t TableSeen) bool {
	if t.Database != "" {
		return false
	}
	system, _ := d.systemOf(job, t)
	own := engine.OfSystem(system)
	if system == "" {
		return cmp.Or(d.engines[job], (d.all[job].Fits & own).First()).OwnCatalogs
	}
	return own != 0 && own.First().Schemas && !own.First().SchemaIsLogin && !d.all[job].Placed
}

// namesakes yields the databases in which a job names a table that it also names without one, as in a copy from there.
func namesakes(tables []TableSeen) iter.Seq[string] {
	return func(yield func(string) bool) {
		var bare label // those without a database sort first
		for _, t := range tables {
			if l := (label{t.Schema, t.Table}); t.Database == "" {
				bare = l
			} else if l == bare && !yield(t.Database) {
				return
			}
		}
	}
}

// otherDatabases lists those that the jobs without a database copy from, and so are not theirs.
func (d *decider) otherDatabases(unplaced []int) map[string]bool {
	others := make(map[string]bool)
	for _, job := range unplaced {
		for database := range namesakes(d.all[job].Tables) {
			others[database] = true
		}
	}
	return others
}

// databaseOf gives the one database that has the most of a job's tables, or failing that of its schemas; or "".
func (d *decider) databaseOf(job int, databases map[systemLabel]map[string]bool) (best string) {
	const manyDatabases = 64 // a table that is in more tells nothing
	votes := make(map[string]int)
	for _, t := range d.all[job].Tables {
		if !d.lacksDatabase(job, t) {
			continue
		}
		system, _ := d.systemOf(job, t)
		having, weight := databases[systemLabel{system, label{t.Schema, t.Table}}], maxTablesSeen
		if having == nil && t.Schema != "" {
			having, weight = databases[systemLabel{system, label{schema: t.Schema}}], 1
		}
		if len(having) <= manyDatabases {
			for database := range having {
				votes[database] += weight
			}
		}
	}
	for database := range namesakes(d.all[job].Tables) {
		delete(votes, database)
	}
	top := 0
	for database, n := range votes {
		if n == top {
			best = ""
		} else if n > top {
			best, top = database, n
		}
	}
	return best
}

// placeInSchemas gives the bare names of a source their dataset, where the engine has no default one. That is the one in
// which other names put most of them. One name alone tells nothing: a table is often called like its source.
func (d *decider) placeInSchemas() {
	type sourceTable struct {
		source string
		table  uint32
	}
	type schema struct{ source, database, name string }
	bare, jobs := make(map[sourceTable]map[schema]bool), []int(nil)
	sourceOf := func(job int) string { source, _, _ := strings.Cut(d.all[job].Folder, "/"); return source }
	lacksDefault := func(job int, t TableSeen) bool {
		system, _ := d.systemOf(job, t)
		if system == "" {
			return false
		}
		e := engine.OfSystem(system).First()
		return e.Schemas && e.DefaultSchema == "" && !e.SchemaIsLogin
	}
	for job, e := range d.all {
		for _, t := range e.Tables {
			if t.Schema == "" && lacksDefault(job, t) {
				bare[sourceTable{sourceOf(job), t.Table}], jobs = make(map[schema]bool), append(jobs, job)
			}
		}
	}
	if jobs == nil {
		return
	}
	votes, matched := make(map[schema]int), make(map[string]int)
	for job, e := range d.all {
		for _, t := range e.Tables {
			in := schema{sourceOf(job), cmp.Or(t.Database, d.decisions[job].Database), t.Schema}
			if known := bare[sourceTable{in.source, t.Table}]; known != nil && t.Schema != "" && !known[in] && lacksDefault(job, t) {
				if votes[in], known[in] = votes[in]+1, true; len(known) == 1 {
					matched[in.source]++
				}
			}
		}
	}
	chosen := make(map[string][]schema)
	for in, n := range votes {
		if n >= 2 && 2*n > matched[in.source] {
			chosen[in.source] = append(chosen[in.source], in)
		}
	}
	for _, job := range jobs {
		if in, decision := chosen[sourceOf(job)], &d.decisions[job]; len(in) == 1 && cmp.Or(decision.Database, in[0].database) == in[0].database {
			decision.Database, decision.Schema = in[0].database, in[0].name
		}
	}
}
