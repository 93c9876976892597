package diff

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A reach is what a change could have broken, were all known.
type reach struct {
	harmed    map[string]bool // removed, reshaped or left without a writer
	rewired   map[string]bool // those, and the tables that other columns are written to
	readers   map[string]bool // the tables that are filled from harmed ones
	words     []string        // the last part of each harmed table's name
	variables map[string]bool // by each variable in a table's name: whether that table could be a harmed one
}

var variableInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([^}]*)\}|\{\{ *([^}]*?) *\}\}`) })

func (c *comparison) reach() reach {
	r := reach{harmed: map[string]bool{}, rewired: map[string]bool{}, readers: map[string]bool{}, variables: map[string]bool{}}
	for _, t := range c.report.Tables {
		before, after := c.old.table(t.Name), c.new.table(t.Name)
		harmed := t.Status == Removed && before.declarer != nil || c.reshaped(t.Name) || before.isFilled() && !after.isFilled()
		r.rewired[t.Name] = harmed || t.Status != Changed || !sameColumns(before.written(), after.written()) ||
			slices.ContainsFunc(t.Changes, func(change Change) bool { return change.Kind == ColumnMoved })
		if !harmed {
			continue
		}
		r.harmed[t.Name], r.words = true, append(r.words, t.Name[strings.LastIndexAny(t.Name, ".:/")+1:])
		for _, reader := range slices.Concat(before.readers, c.readers(t.Name)) {
			r.readers[reader.Target] = true
		}
	}
	for _, name := range sortedUnion(c.new.tables, c.others.tables) {
		if matches := variableInName().FindAllStringSubmatch(name, -1); matches != nil {
			could := r.couldBeHarmed(name)
			for _, match := range matches {
				r.variables[match[1]+match[2]] = r.variables[match[1]+match[2]] || could
			}
		}
	}
	return r
}

func sameColumns(a, b map[string][]string) bool {
	all := func(written map[string][]string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(written))...))))
	}
	return slices.Equal(all(a), all(b))
}

// couldBeHarmed takes a name with variables. One that starts a bare name may hold the database too.
func (r reach) couldBeHarmed(name string) bool {
	if rest, bare := strings.CutPrefix(name, "default."); bare && strings.IndexAny(rest, "${") == 0 {
		name = rest
	}
	pattern := strings.ToLower(variableInName().ReplaceAllLiteralString(name, "*"))
	for harmed := range r.harmed {
		// A folder may be any table's location, and an unknown URL may lead to any system.
		fits, err := path.Match(strings.TrimPrefix(pattern, "jdbc:"), harmed)
		if fits || err != nil || graph.KindOf(name) == graph.Folder {
			return true
		}
	}
	return false
}

// concerns reports whether a gap is about a table that the change touches.
func (r reach) concerns(gap graph.Gap) bool {
	if gap.Code == graph.GapUnknownSchema {
		return r.rewired[gap.Subject]
	}
	return slices.ContainsFunc(gap.Tables, func(name string) bool { return r.rewired[name] || r.readers[name] })
}

// hidesAnything is true where any table may be behind a gap: not in text that can at least be searched for a name.
func (r reach) hidesAnything(gap graph.Gap) bool {
	if gap.Code == graph.GapUnknownVariable {
		could, inName := r.variables[gap.Subject]
		return could || !inName
	}
	return gap.HidesStatements() && !isUnreadText(gap)
}

func isUnreadText(gap graph.Gap) bool {
	return gap.Code == graph.GapSyntax || gap.Code == graph.GapSkippedText
}

// findUnjudged lists the gaps that could hide a break, the most telling first: those that the change brought, those in
// the files that it edited, those on or naming a table that it changed, and those behind which anything may be read.
func (c *comparison) findUnjudged(brought, former []graph.Gap) {
	r := c.reach()
	var edited, near, far []graph.Gap
	for i, gap := range slices.Concat(former, c.others.gaps()) {
		here := i < len(former)
		switch {
		case here && gap.HidesStatements() && c.input.Edited != nil && c.input.Edited(gap.File):
			edited = append(edited, gap)
		case r.concerns(gap):
			near = append(near, gap)
		case len(r.harmed) == 0:
		case here && gap.HidesStatements() && (c.input.Mentions == nil || c.input.Mentions(gap.File, r.words)):
			near = append(near, gap)
		case r.hidesAnything(gap) || !here && isUnreadText(gap):
			far = append(far, gap)
		}
	}
	seen := map[string]bool{}
	add := func(gap graph.Gap, place string) {
		cause := gap.Code + " " + cmp.Or(gap.Subject, gap.Message)
		if !seen[cause+place] && gap.Code != graph.GapEncoding {
			seen[cause], seen[cause+place], c.report.Unjudged = true, true, append(c.report.Unjudged, gap)
		}
	}
	for _, gap := range slices.Concat(brought, c.unknownSources(), c.rivalDeclarations(), edited, near, c.blindUsers()) {
		add(gap, fmt.Sprint(" ", cmp.Or(gap.File, gap.Job), gap.Line))
	}
	for _, gap := range far { // each jar, script or variable once
		add(gap, "")
	}
}

// unknownSources finds new reads of warehouse tables that nothing is known to make, such as mistyped ones.
func (c *comparison) unknownSources() []graph.Gap {
	var names []string
	for _, t := range c.report.Tables {
		if t.Status == Added && t.OnlyRead && graph.SystemOf(t.Name) == "" && graph.KindOf(t.Name) != graph.Folder && c.others.tables[t.Name] == nil {
			names = append(names, t.Name)
		}
	}
	if len(names) > 0 && c.input.Undeclared != nil {
		names = c.input.Undeclared(names)
	}
	var gaps []graph.Gap
	for _, name := range names {
		for _, r := range c.new.table(name).readers {
			gaps = append(gaps, r.schemaGap(name, name+" is now read, but nothing declares or writes it"))
		}
	}
	return gaps
}

func (s step) schemaGap(subject, message string) graph.Gap {
	at := s.place()
	return graph.Gap{
		Job: s.job.name, File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapUnknownSchema,
		Subject: subject, Message: message, Tables: []string{s.Target},
	}
}

// rivalDeclarations finds the tables whose DDL stands in several files and was changed in only some of them.
func (c *comparison) rivalDeclarations() []graph.Gap {
	var gaps []graph.Gap
	for name, t := range c.new.tables {
		for _, rival := range t.ddl {
			asBefore := func(d declaration) bool { return sameNames(d.columns, rival.columns) }
			if sameNames(rival.columns, t.shape) || slices.ContainsFunc(c.old.table(name).ddl, asBefore) && !c.reshaped(name) {
				continue
			}
			gaps = append(gaps, graph.Gap{
				Job: rival.job.name, File: rival.job.File, Severity: graph.Warning, Code: graph.GapUnknownSchema, Subject: name, Tables: []string{name},
				Message: fmt.Sprintf("%s has other columns here than in %s, whose columns were used", name, t.declarer.File),
			})
		}
	}
	slices.SortStableFunc(gaps, func(a, b graph.Gap) int { return cmp.Compare(a.Subject, b.Subject) })
	return gaps
}

// blindUsers finds the steps whose use of a reshaped table cannot be checked, though they raised no gap.
func (c *comparison) blindUsers() []graph.Gap {
	var gaps []graph.Gap
	add := func(s step, subject, message string) { gaps = append(gaps, s.schemaGap(subject, message)) }
	for _, t := range c.report.Tables {
		if !c.reshaped(t.Name) {
			continue
		}
		for _, r := range c.readers(t.Name) {
			unknownTarget := len(c.new.table(r.Target).shape) == 0 && !r.job.elsewhere
			if unknownTarget && slices.ContainsFunc(r.columns, r.selectsAll) {
				add(r.step, r.Target, fmt.Sprintf("all columns of %s go into %s, whose own columns are not known", t.Name, r.Target))
			}
		}
		for _, w := range c.others.table(t.Name).writers {
			add(w, t.Name, fmt.Sprintf("the columns of %s changed, and this job elsewhere writes it", t.Name))
		}
	}
	return gaps
}
