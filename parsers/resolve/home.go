package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A file of plain SQL does not say where it runs, but the jobs that do say so may use the same databases. Unless it
// joins them, each of its tables would be a second node beside theirs.

// A home is a system, and in one with three-part names a database. The zero home is the warehouse.
type home struct{ system, database string }

// homeOf splits a dataset's name into its home, and the name by which another job shows that it means the same one:
// the database or schema, or if that is only the default, the table.
func homeOf(dataset string) (at home, label string) {
	if system, rest, ok := strings.Cut(dataset, ":"); ok {
		at.system, dataset = system, rest
	}
	parts := append([]string{"", ""}, strings.Split(dataset, ".")...)
	parts = parts[len(parts)-3:]
	if at.system != "" {
		at.database = parts[0]
	}
	if parts[1] == "" || parts[1] == "default" || parts[1] == engine.NamingOf(at.system).DefaultSchema {
		return at, "." + parts[2]
	}
	return at, parts[1]
}

// settleHomes moves each script that names no home, or no database in it, to the one where the other jobs have its
// tables. It gives the jobs that moved.
func (c *Catalog) settleHomes(jobs []*Job, found []findings) (changed []int) {
	if !slices.ContainsFunc(found, findings.isLone) || !slices.ContainsFunc(found, findings.leavesWarehouse) {
		return nil
	}
	datasets := make([][]string, len(jobs))
	parallel.Each(len(jobs), func(i int) { datasets[i] = c.datasetsOf(jobs[i], &found[i]) })
	isGuess := func(i int) bool {
		return found[i].isLone() && !found[i].signed && c.dialects[jobs[i]] == found[i].detected
	}
	homes := make(map[string]map[home]bool)
	for i, names := range datasets {
		for _, name := range names {
			if at, label := homeOf(name); !isGuess(i) || c.entries[name] != nil || c.storedTable(name) != nil {
				if homes[label] == nil {
					homes[label] = make(map[home]bool)
				}
				homes[label][at] = true
			}
		}
	}
	for i, job := range jobs {
		if !found[i].isLone() {
			continue
		}
		at := commonHome(datasets[i], homes)
		dialect, ok := engine.Named(at.system)
		if ok && dialect.Name == at.system && !dialect.LocalCatalog && (isGuess(i) || dialect == c.dialects[job] && at.database != "") {
			c.dialects[job], c.databases[job], changed = dialect, at.database, append(changed, i)
		}
	}
	return changed
}

// isLone reports whether a job is one script of no stated dialect.
func (f findings) isLone() bool { return f.detected != nil }

func (f findings) leavesWarehouse() bool {
	return f.isLone() && f.detected.System != "" ||
		slices.ContainsFunc(f.datasets, func(d Dataset) bool { return d.System != "" }) ||
		slices.ContainsFunc(f.scripts, func(script *Script) bool {
			dialect, stated := engine.Named(script.Dialect)
			return script.System != "" || stated && dialect.System != ""
		})
}

// datasetsOf gives the datasets that a job names, as far as a quick look finds them.
func (c *Catalog) datasetsOf(job *Job, f *findings) (names []string) {
	s := &Session{catalog: c, options: &c.options, job: job}
	for _, d := range f.datasets {
		names = append(names, s.Name(d))
	}
	for _, script := range f.scripts {
		client := s.connect(script)
		for keyword, name := range namedTables(script.Text, client.dialect) {
			switch parts := sql.ParseName(name); {
			case len(parts) == 0:
			case keyword == "use":
				client.use(&sql.Use{Name: parts})
			default:
				names = append(names, client.qualify(parts).key)
			}
		}
	}
	return sets.Sorted(names)
}

// commonHome gives the one home that other jobs know for a script's datasets, if they know most of them; or else the
// warehouse.
func commonHome(datasets []string, homes map[string]map[home]bool) home {
	candidates, votes := make(map[home]bool), 0
	for _, name := range datasets {
		_, label := homeOf(name)
		maps.Copy(candidates, homes[label])
		switch {
		case homes[label] != nil:
			votes++
		case label[0] != '.': // an unknown bare name may be a CTE
			votes--
		}
	}
	for at := range candidates {
		if at.database != "" {
			delete(candidates, home{system: at.system})
		}
	}
	if votes <= 0 || len(candidates) != 1 {
		return home{}
	}
	return slices.Collect(maps.Keys(candidates))[0]
}
