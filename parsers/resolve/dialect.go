package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A plain INSERT ... SELECT looks the same in every dialect, and is taken for Hive's. Where the tables that it names
// are declared only in another system, it is that system's; else its lineage would land on Hive tables of the same names.

// dialectOf gives a script's dialect: the one that is stated, else the one that Declare settled on, else by its syntax.
func (s *Session) dialectOf(script *Script) *engine.Engine {
	if dialect, ok := engine.Named(cmp.Or(script.Dialect, s.options.Dialect)); ok {
		return dialect
	}
	if _, isScript := s.job.Units[0].(Script); !isScript || len(s.job.Units) > 1 {
		return sql.Detect(script.Text)
	}
	if s.detected = s.catalog.dialects[s.job]; s.detected == nil {
		s.detected, s.signed = sql.Signs(script.Text)
	}
	return s.detected
}

// settleDialects keeps the dialect of each job that is one script, and gives those jobs for which it is not the
// one that their syntax suggested.
func (c *Catalog) settleDialects(jobs []*Job, found []findings) (changed []int) {
	declared := make(map[string]bool)
	var foreign []*engine.Engine
	for i, f := range found {
		if f.detected != nil {
			c.dialects[jobs[i]] = f.detected
		}
		if d := f.detected; d != nil && d.System != "" && len(f.declarations) > 0 && !slices.Contains(foreign, d) {
			foreign = append(foreign, d)
		}
	}
	if foreign == nil {
		return nil
	}
	for _, f := range found {
		for _, d := range f.declarations {
			declared[d.key] = declared[d.key] || d.created && !d.derived
		}
	}
	better := make([]*engine.Engine, len(jobs))
	parallel.Each(len(jobs), func(i int) {
		if d := found[i].detected; d != nil && (d.Name == "hive" || !found[i].signed) {
			better[i] = c.dialectByTables(jobs[i], d, foreign, declared)
		}
	})
	for i, d := range better {
		if d != nil {
			c.dialects[jobs[i]], changed = d, append(changed, i)
		}
	}
	return changed
}

// dialectByTables gives the candidate that declares a script's tables while the warehouse declares none; or nil.
func (c *Catalog) dialectByTables(job *Job, guess *engine.Engine, candidates []*engine.Engine, declared map[string]bool) *engine.Engine {
	script, _ := job.Units[0].(Script)
	s := &Session{catalog: c, options: &c.options, job: job}
	clients := make([]*client, 0, 1+len(candidates))
	for _, d := range append([]*engine.Engine{guess}, candidates...) {
		script.Dialect = d.Name
		clients = append(clients, s.connect(&script))
	}
	counts, names := make([]int, len(clients)), map[string]bool{}
	for keyword, name := range namedTables(script.Text, guess) {
		if keyword != "use" && names[name] {
			continue
		}
		names[name] = keyword != "use"
		for i, client := range clients {
			if keyword == "use" {
				client.use(&sql.Use{Name: sql.ParseName(name)})
			} else if key := client.qualify(sql.ParseName(name)).key; declared[key] || c.entries[key] != nil {
				counts[i]++
			}
		}
		if counts[0] > 0 {
			return nil
		}
	}
	// One table is not enough: a Hive job may fill a table that is called like the one that it is exported to.
	if best := slices.Max(counts); best >= 2 || best == 1 && len(names) == 1 {
		return clients[slices.Index(counts, best)].dialect
	}
	return nil
}

// namedTables yields the names that follow FROM, INTO and their like, each with that word, in a script's first part.
func namedTables(text string, dialect *engine.Engine) func(yield func(keyword, name string) bool) {
	const sample = 16 << 10
	return func(yield func(keyword, name string) bool) {
		var keyword, name string
		for token := range sql.Tokens(text[:min(len(text), sample)]+";", dialect) {
			word := strings.ToLower(token.Text)
			if keyword != "" && name == "" && (word == "if" || word == "not" || word == "exists") {
				continue
			}
			if keyword != "" && word != "table" && (token.Kind == sql.SymbolToken) == (word == ".") &&
				(word == ".") != (name == "" || strings.HasSuffix(name, ".")) {
				name += token.Text
				continue
			}
			if name != "" && !yield(keyword, name) {
				return
			}
			keyword, name = "", ""
			switch word {
			case "from", "join", "into", "update", "table", "view", "use":
				keyword = word
			}
		}
	}
}
