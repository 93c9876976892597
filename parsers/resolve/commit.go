package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// commit adds the statement at hand, its steps and its gaps to the job.
func (t *tracer) commit() {
	if t.script.OfFrames {
		t.reportWrittenStars()
	}
	s, statement := t.session, &t.statement
	if s.pass == declaring {
		return
	}
	statement.Job, statement.File, statement.Dialect = s.job.Name, t.script.File, t.dialect.Name
	statement.Line, statement.Offset = t.script.fileLine(t.parsed.Line), t.parsed.Offset
	statement.SQL = t.evidence()
	if statement.Reads == nil {
		statement.Reads = make([]string, 0, len(t.tables))
	}
	for _, ref := range t.tables {
		if ref.read && !isVariable(ref.written) {
			statement.Reads = append(statement.Reads, ref.written)
		}
	}
	if t.keepsUses() {
		t.noteUses()
	}
	var targets []string
	for i := range t.steps {
		d := &t.steps[i]
		if !d.silent && !isVariable(d.target.written) {
			statement.Writes = append(statement.Writes, d.target.written)
			if statement.Edges == nil {
				statement.Edges = slices.Clip(d.edges)
			} else {
				statement.Edges = append(statement.Edges, d.edges...)
			}
		}
		if t.keep(d); d.target.temporary == nil && len(t.gaps) > 0 {
			targets = append(targets, d.target.Name)
		}
	}
	t.report(targets)
}

// report adds the statement and its gaps, which leave the lineage of targets incomplete.
func (t *tracer) report(targets []string) {
	s, statement := t.session, &t.statement
	if s.pass != tracing {
		return
	}
	for _, list := range []*[]string{&statement.Reads, &statement.Writes, &statement.Functions} {
		if *list = sets.Sorted(*list); *list == nil {
			*list = []string{}
		}
	}
	if statement.Edges == nil {
		statement.Edges = []graph.Edge{}
	}
	statement.Affects = sets.Sorted(statement.Affects)
	s.result.Statements = append(s.result.Statements, *statement)
	var words graph.Mentions
	for _, gap := range t.gaps {
		// Where nothing is written, no edge is lost for want of a schema, though a dead end may be.
		if len(t.steps) > 0 || t.feedsVariable || gap.Code != graph.GapUnknownSchema && (gap.Code != graph.GapAmbiguousColumn || t.feedsStream || s.options.Uses) {
			gap.File, gap.Tables = cmp.Or(gap.File, t.script.File), sets.Sorted(slices.Concat(gap.Tables, targets))
			if gap.Code == graph.GapUnknownVariable || gap.Code == graph.GapUnsupported && (gap.Subject == "" || slices.Contains(t.local, gap.Subject)) {
				if words == nil {
					words = t.mentionsOf(t.parsed.Text)
				}
				gap.Mentions = words
			}
			s.Gap(gap)
		}
	}
}

// fail reports that the statement at hand could not be traced.
func (t *tracer) fail(code, message string) {
	gap := t.gapAt(t.parsed.Line, t.parsed.Column, code, message)
	gap.Mentions = t.mentionsOf(t.parsed.Text)
	t.session.Gap(gap)
}

func isVariable(name string) bool { return strings.HasPrefix(name, "@") }

// evidence gives the statement's text to keep. Rows of data are left out: they are no lineage, and may be secret.
func (t *tracer) evidence() string {
	if t.session.options.WithoutSQL {
		return ""
	}
	if t.statement.Kind == "insert" && len(t.steps) == 1 && len(t.steps[0].edges) == 0 {
		head := t.parsed.Text[:min(len(t.parsed.Text), maxExpression)]
		if end := strings.IndexAny(head, `'"`); end >= 0 {
			head = head[:end]
		}
		if len(head) < len(t.parsed.Text) {
			return strings.ToValidUTF8(head, "") + "…"
		}
	}
	return t.masked()
}

// keep turns a draft into a step of the job, or adds it to what a temporary table holds.
func (t *tracer) keep(d *draft) {
	s, target := t.session, d.target
	if target.temporary != nil {
		t.hold(d)
		return
	}
	if s.pass != tracing {
		return
	}
	if s.inside != nil {
		t.pieceOf(d)
	}
	edges, functions := t.fold(d)
	step := graph.Step{
		Kind: t.statement.Kind, File: t.script.File, Line: t.statement.Line, Dialect: t.statement.Dialect,
		SQL: t.statement.SQL, Target: target.Name, Edges: edges, Functions: functions, Flat: t.isFlat(), Through: t.passagesBehind(d),
	}
	t.addStep(step, target.table, d)
	for _, twin := range target.twins {
		step.Target, step.Edges = twin.Name, nil
		for _, edge := range edges {
			columns := slices.DeleteFunc(slices.Clone(edge.Columns), func(c graph.ColumnEdge) bool { return !twin.mayHave(c.To) })
			step.Edges = append(step.Edges, graph.Edge{From: edge.From, To: twin.Name, Columns: columns})
		}
		t.addStep(step, twin, d)
	}
}

func (t *table) mayHave(column string) bool {
	return column == "" || column == graph.AllColumns || t.isOpen() || t.position(column) >= 0
}

func (t *tracer) addStep(step graph.Step, target *table, d *draft) {
	s := t.session
	job := &s.result.Job
	if target.external {
		s.see(target.asSeen())
	}
	// To change a table's rows without using any of its columns is not to read it.
	if i := slices.IndexFunc(step.Edges, func(edge graph.Edge) bool { return edge.From == step.Target }); i >= 0 && len(step.Edges[i].Columns) == 0 {
		step.Edges = slices.Delete(slices.Clone(step.Edges), i, i+1)
	}
	if step.Edges == nil {
		step.Edges = []graph.Edge{}
	}
	// The thousands of inserts of a dump say one thing.
	if n := len(job.Steps); n > 0 && len(step.Edges) == 0 && len(step.Functions) == 0 {
		if last := &job.Steps[n-1]; last.Target == step.Target && last.Kind == step.Kind && len(last.Edges) == 0 {
			return
		}
	}
	if starSource(&step) >= 0 {
		if s.besideStar == nil {
			s.besideStar = make(map[int][]string)
		}
		for _, c := range d.columns {
			s.besideStar[len(job.Steps)] = append(s.besideStar[len(job.Steps)], c.name)
		}
	}
	job.Steps = append(job.Steps, step)
	if s.options.Formulas {
		if s.result.Formulas == nil {
			s.result.Formulas = make(map[string]map[string]uint64)
		}
		s.result.Formulas[step.Target] = t.addFormulas(s.result.Formulas[step.Target], d)
	}
}

func (t *tracer) addFormulas(formulas map[string]uint64, d *draft) map[string]uint64 {
	if !t.session.options.Formulas {
		return nil
	}
	if formulas == nil {
		formulas = make(map[string]uint64, len(d.columns))
	}
	for _, c := range d.columns {
		formulas[c.name] = combine(formulas[c.name], c.formula)
	}
	formulas[""] = combine(formulas[""], d.formula)
	return formulas
}
