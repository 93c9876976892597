package kettle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const stepKind = "kettle"

// changeKinds tells the steps that only change the rows that a table has.
var changeKinds = map[string]string{"Update": "kettle_update", "Delete": "kettle_delete"}

// A trace follows the fields of a flow, and of the flows that it calls.
type trace struct {
	session  *resolve.Session
	losses   []*loss
	listings map[string]bool // the folders and files whose names a step has listed
	muted    bool            // the flow was traced before, and is wanted only for its result rows
}

// A loss is a step that hides where some fields come from.
type loss struct {
	gap    graph.Gap
	always bool // it is a gap even if no write misses a field
}

// A pass is one run through a flow.
type pass struct {
	*trace
	flow    *flow
	entered func(s *step) rows // the rows that a caller hands to a step
	out     map[*step]rows
	routed  map[hop]rows // where a hop carries other rows than its step's
}

type hop struct{ from, to string }

// A visit is one step of a pass. Its rows start as all that flows in, and end as what flows out.
type visit struct {
	*pass
	*step
	rows
}

// Trace implements resolve.Unit.
func (f *flow) Trace(s *resolve.Session) {
	t := &trace{session: s, listings: map[string]bool{}}
	t.follow(f, nil)
	for _, l := range t.losses {
		if l.always || len(l.gap.Tables) > 0 {
			s.Gap(l.gap)
		}
	}
}

func (t *trace) follow(f *flow, entered func(s *step) rows) *pass {
	p := &pass{trace: t, flow: f, entered: entered, out: map[*step]rows{}, routed: map[hop]rows{}}
	for _, s := range f.steps {
		v := &visit{pass: p, step: s}
		v.rows = v.inputsExcept()
		v.routeErrors()
		kind, known := stepTypes()[s.kind]
		switch {
		case s.injected:
			v.hide(newGap(v.origin(), graph.GapUnsupported, "MetaInject", "the step %q gets its settings by metadata injection, as it runs", s.name), true)
		case !known:
			v.hide(v.notTraced(s.kind, "is of the type %s, whose columns are not traced", s.kind), true)
		case kind.source || !v.isEmpty():
			kind.trace(v)
		}
		v.steps = union(v.steps, []string{s.name})
		p.out[s] = v.rows
	}
	return p
}

// outputOf unites the rows that leave the steps which match.
func (p *pass) outputOf(matches func(s *step) bool) rows {
	var found []rows
	for _, s := range p.flow.steps {
		if matches(s) {
			found = append(found, p.out[s])
		}
	}
	return unite(found...)
}

// routeErrors sends the rows that a step rejects, as they came in, to its error handler.
func (v *visit) routeErrors() {
	for _, handler := range v.flow.handlers {
		if handler.is("is_enabled") && handler.get("source_step") == v.name {
			failed := v.rows
			failed.setEach(handler.texts("nr_valuename", "descriptions_valuename", "fields_valuename", "codes_valuename"), nil)
			v.sendTo(handler.get("target_step"), failed)
		}
	}
}

func (v *visit) sendTo(step string, r rows) { v.routed[hop{v.name, step}] = r }

func (v *visit) from(input *step) rows {
	if r, ok := v.routed[hop{input.name, v.name}]; ok {
		return r
	}
	return v.out[input]
}

// input gives the rows of the one hop from the named step.
func (v *visit) input(name string) rows {
	if i := slices.IndexFunc(v.inputs, func(s *step) bool { return s.name == name }); i >= 0 {
		return v.from(v.inputs[i])
	}
	return rows{}
}

func (v *visit) inputsExcept(names ...string) rows {
	var all []rows
	for _, input := range v.inputs {
		if !slices.Contains(names, input.name) {
			all = append(all, v.from(input))
		}
	}
	return unite(all...)
}

// takeAside keeps the rows of the hops that only inform the step out of its own.
func (v *visit) takeAside(names ...string) {
	v.rows = v.inputsExcept(names...)
	for _, name := range names {
		v.dependOn(v.input(name))
	}
}

// setting gives a text of the step with its variables filled in.
func (v *visit) setting(paths ...string) string { return v.expand(v.get(paths...)) }

func (v *visit) expand(text string) string { return v.flow.run.vars.expand(text) }

func (v *visit) origin() resolve.Origin { return v.flow.run.origin(v.element) }

// of gives what the named fields of the step's own rows are made of.
func (v *visit) of(names ...string) []feeder { return v.in(v.rows, names...) }

// in gives what the named fields are made of. A field that is not there is lost.
func (v *visit) in(r rows, names ...string) []feeder {
	var all []feeder
	for _, name := range names {
		if name == "" || r.isEmpty() {
			continue
		}
		sources, found := r.sources(name)
		if !found {
			gap := newGap(v.origin(), graph.GapUnknownColumn, strings.ToLower(name), "the step %q uses the field %s, which no step before it gives", v.name, name)
			if len(r.Open) > 1 {
				gap = newGap(v.origin(), graph.GapAmbiguousColumn, strings.ToLower(name), "the step %q uses the field %s, which could be of %s", v.name, name, strings.Join(tablesOf(r.Open), " or "))
			}
			sources = []feeder{v.lose(gap, false)}
		}
		all = mergeSources(all, sources)
	}
	return all
}

// lose gives what stands for all that the gap hides.
func (t *trace) lose(gap graph.Gap, always bool) feeder {
	lost := whole("")
	lost.loss = &loss{gap, always && !t.muted}
	t.losses = append(t.losses, lost.loss)
	return lost
}

// notTraced gives a gap about the step, which casts doubt only on what its settings name.
func (v *visit) notTraced(subject, format string, args ...any) graph.Gap {
	gap := newGap(v.origin(), graph.GapUnsupported, subject, "the step %q "+format, append([]any{v.name}, args...)...)
	gap.Mentions = v.mentions()
	return gap
}

// hide keeps the tables behind the rows, and the fields that the step's settings do not mention.
func (v *visit) hide(gap graph.Gap, always bool) {
	v.rows = rows{}
	for _, input := range v.inputs {
		next := v.from(input)
		for _, field := range next.Fields {
			v.set(field.Name, mergeSources(v.listed(field.Name), field.Sources))
		}
		v.dependOn(next)
	}
	for _, l := range v.lookups { // it may use any of them
		v.dependOn(l.join)
	}
	lost := v.lose(gap, always)
	for setting := v.child; setting != nil; setting = setting.next {
		if setting.tag == "name" || setting.tag == "type" {
			continue
		}
		setting.leaves(func(leaf *element) {
			if name := leaf.get(""); v.index(name) >= 0 {
				v.set(name, []feeder{lost.column(name)})
			}
		})
	}
	v.Open, v.united = []feeder{lost}, false
}

func (r rows) listed(name string) []feeder {
	if i := r.index(name); i >= 0 {
		return r.Fields[i].Sources
	}
	return nil
}

// write stores rows whose fields have the names of the target's columns.
func (v *visit) write(to resolve.Dataset, r rows) {
	if v.muted {
		return
	}
	if r = r.withUsedLookups(); to.Path == "" {
		r = r.withGoneAsEmpty()
	}
	stream := r.stream(v.session.Name(to))
	text := "-- Kettle: " + strings.Join(append(slices.Clip(r.steps), v.name), " → ")
	if len(r.queries) > 0 {
		text += "\n" + strings.Join(r.queries, ";\n\n")
	}
	// A Hive table takes the columns of the files in its folder by position.
	byName := to.Path == "" || strings.HasPrefix(to.Path, "file:")
	v.session.Write(resolve.Write{Origin: v.origin(), Kind: cmp.Or(changeKinds[v.kind], stepKind), Text: text, From: stream, To: to, ByName: byName})
}

// pick gives the step's rows with only the fields that a list names, each under the name of its column.
func (v *visit) pick(list, fieldPath, columnPath string) rows {
	picked := v.rows
	picked.Fields, picked.Open = nil, nil
	for pair := range v.all(list) {
		field := pair.get(fieldPath, columnPath)
		column := resolve.ColumnName(v.expand(pair.get(columnPath, fieldPath)))
		picked.set(column, mergeSources(picked.listed(column), v.of(v.expand(field))))
	}
	return picked
}

// pickOrAll is pick for a list that may be left empty to take every field.
func (v *visit) pickOrAll(list, fieldPath, columnPath string) rows {
	if v.find(list) == nil {
		return v.rows
	}
	return v.pick(list, fieldPath, columnPath)
}
