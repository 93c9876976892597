package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// maxVariants bounds the texts that one statement of dynamic SQL is traced with.
const maxVariants = 32

// execute follows dynamic SQL, once for each text that it may have, and gives its rows if they are wanted.
func (t *tracer) execute(e *sql.Execute, isWanted bool) *value {
	text := t.prepared[e.Prepared]
	if e.Text != nil {
		t.value(t.newScope(nil, 0), e.Text)
		text = t.textOfExpr(e.Text)
	} else if text == nil {
		t.warn(graph.GapUnsupported, e.Prepared, sql.Span{}, "the statement "+e.Prepared+" is not prepared here, so it cannot be traced")
		return nil
	}
	return t.executeText(e, text, isWanted)
}

func (t *tracer) executeText(e *sql.Execute, text eval.Value, isWanted bool) (rows *value) {
	s := t.session
	texts, all := s.variants(text)
	if !all {
		t.warn(graph.GapLimit, "", sql.Span{}, fmt.Sprintf("this dynamic SQL has more than %d forms; each of its parts is traced, but not each combination", maxVariants))
	}
	s.executed++
	values := t.argumentValues(nil, e.Using)
	outs := make([]*value, len(values))
	before := t.save()
	var end *state
	for _, text := range texts {
		inner := t.dynamicClient(e, text, before)
		inner.frame = &frame{routine: t.currentFrame().routine, prunes: t.frame.prunes, collects: isWanted || t.frame.collects}
		scope := inner.enterScope("")
		if t.frame.scope != nil || t.language().Batches {
			inner.frame.scope = scope
		}
		given := inner.bindUsing(t, e, values)
		inner.followText(t, text)
		inner.resume(s.join(inner.reached(), inner.frame.left))
		for i, v := range given {
			t.addResult(&outs[i], v.in(inner.current))
		}
		inner.leaveScope(scope)
		inner.endTemporaries(withoutTableVariables(before.temporaries))
		t.addResult(&rows, inner.frame.rows)
		if e.Server != "" {
			continue
		}
		if end = s.join(end, inner.save()); !t.language().Batches {
			t.addResult(&rows, inner.frame.result)
			t.Connection, t.searchPath, t.places, t.prepared = inner.Connection, inner.searchPath, nil, inner.prepared
		}
	}
	if end != nil {
		t.goOnFrom(before, end, before)
	}
	for i, arg := range e.Using {
		if arg.Out {
			t.assignBack(arg.Value, outs[i], false)
		}
	}
	if f := t.currentFrame(); f.collects && !isWanted {
		t.addResult(&f.rows, rows)
	}
	return rows
}

// dynamicClient gives a client for one text. It sees none of the variables around it, but for those of the connection.
func (t *tracer) dynamicClient(e *sql.Execute, text eval.String, from *state) *client {
	inner := *t.client
	inner.flow, inner.places, inner.spliced = flow{names: &names{}}, nil, t.scope()
	if !t.language().Batches {
		inner.names = t.scope().outermost()
	}
	inner.resume(&state{from.values, withoutTableVariables(from.temporaries)})
	script := Script{Origin: Origin{File: t.script.File, Line: t.script.fileLine(t.parsed.Line), Flat: true}, Text: text.Text, Vars: t.script.Vars}
	if e.Text != nil && !t.script.Flat && strings.Count(text.Text, "\n") == strings.Count(t.parsed.Text[e.Text.Start:e.Text.End], "\n") {
		file, first, _ := t.position(e.Text.Start) // it is written here, line for line
		script.Origin = Origin{File: file, Line: first, Flat: len(t.script.Lines)+len(t.script.written) > 0}
	}
	if inner.script = &script; e.Server != "" {
		inner.connectTo(e.Server)
	}
	return &inner
}

// bindUsing declares the values that dynamic SQL is given, by position and by name.
func (c *client) bindUsing(t *tracer, e *sql.Execute, values []*value) (given []*variable) {
	var declared []string
	if e.Parameters != nil {
		texts, _ := c.session.variants(t.textOfExpr(e.Parameters))
		for _, text := range texts[:min(1, len(texts))] {
			for token := range sql.Tokens(text.Text, c.dialect) {
				if isVariable(token.Text) {
					declared = append(declared, strings.ToLower(token.Text))
				}
			}
		}
	}
	for i, arg := range e.Using {
		v := c.newVariable("$"+strconv.Itoa(i+1), values[i])
		name := arg.Name
		if name == "" && i < len(declared) {
			name = declared[i]
		} else if name == "" && arg.Value.Kind == sql.Column && !c.language().BindsByPosition && !c.language().ExecuteIsText {
			name = arg.Value.Name[len(arg.Value.Name)-1]
		}
		if given = append(given, v); name == "" {
			continue
		}
		v.name = name
		if c.names.add(name, v); c.language().SetAssigns { // there, it is read as @name
			c.names.add("@"+name, v)
		}
		if def := t.temporaries[arg.Value.Text]; def != nil && arg.Value.Kind == sql.Constant {
			c.keepTemporary(name, def)
			c.snapshot = nil
		}
	}
	return given
}

// followText traces the statements of one text. A part that is not known is a gap only where it stands in the way.
func (c *client) followText(at *tracer, text eval.String) {
	s := c.session
	c.noteText(text.Known())
	if before, name, _, found := (eval.Placeholders{}).Cut(text.Text); found && strings.TrimSpace(before) == "" {
		if at.warn(graph.GapUnsupported, name, sql.Span{}, "the SQL that ${"+name+"} holds is not known"); text.Whole {
			return
		}
	}
	if s.depth >= maxCalls || s.retraced > maxRetraced {
		s.isCut = s.running != nil
		at.warn(graph.GapLimit, "", sql.Span{}, fmt.Sprintf("dynamic SQL nests more than %d deep or runs more than %d statements", maxCalls, maxRetraced))
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	parser := borrowParser()
	defer spareParsers.Put(parser)
	parser.Vars, parser.Skim, parser.Dynamic = c.lookupVariable, s.pass == declaring, true
	declared := len(s.declarations)
	defer func() {
		for _, d := range s.declarations[min(declared, len(s.declarations)):] {
			if s.madeAsItRuns == nil {
				s.madeAsItRuns = make(map[string]bool)
			}
			s.madeAsItRuns[d.key] = true
		}
	}()
	parser.Reset(text.Text, c.dialect)
	for parsed := parser.NextWhole(); parsed != nil; parsed = parser.NextWhole() {
		s.retraced++
		c.follow(parsed)
	}
}

// noteText tells the run at hand that other arguments might make more of its dynamic SQL known.
func (c *client) noteText(isKnown bool) {
	if run := c.session.running; run != nil && !isKnown {
		run.lacksText = true
	}
}

// softened gives the gap for dynamic SQL that cannot be read. The text is only one that the program may build, so it is
// a warning; and none, where the statement moves no data whatever the unknown parts are.
func (c *client) softened(gap graph.Gap, parsed *sql.Parsed) (_ graph.Gap, counts bool) {
	text := cmp.Or(parsed.Text, c.script.Text)
	gap.Severity = graph.Warning
	words := strings.Fields(strings.ToLower(text[:min(len(text), len("create unique clustered index "))]))
	if len(words) > 0 && slices.Contains([]string{"drop", "truncate", "grant", "revoke", "analyze", "vacuum", "comment", "set", "print", "use"}, words[0]) ||
		slices.Contains(words, "index") || slices.Contains(words, "session") {
		return gap, false
	}
	if !strings.Contains(text, "${") {
		gap.Message = "in dynamic SQL: " + gap.Message
		return gap, true
	}
	name := unknownBefore(parsed)
	gap.Code, gap.Subject, gap.Mentions = graph.GapUnsupported, name, nil
	gap.Message = "this dynamic SQL cannot be read while ${" + name + "} is not known: " + gap.Message
	return gap, true
}

// unknownBefore names the unknown part that a statement's error most likely follows.
func unknownBefore(parsed *sql.Parsed) (name string) {
	lines := parsed.Err.Line - parsed.Line
	for text := parsed.Text; ; {
		before, next, after, found := eval.Placeholders{}.Cut(text)
		if lines -= strings.Count(before, "\n"); !found || lines < 0 && name != "" {
			return cmp.Or(name, "value")
		}
		name, text = next, after
	}
}

// skimExecute finds what dynamic SQL declares, if all of it is written in place.
func (t *tracer) skimExecute(e *sql.Execute) {
	if e.Text == nil || e.Text.Kind == sql.Column {
		return
	}
	if text, ok := force(t.textOfExpr(e.Text)).(*eval.String); ok && text.Known() {
		inner := t.dynamicClient(e, *text, t.save())
		if inner.followText(t, *text); !t.language().Batches {
			t.Connection, t.searchPath, t.places, t.temporaries, t.snapshot = inner.Connection, inner.searchPath, nil, inner.temporaries, nil
		}
	}
}

func (c *client) prepare(name string, text eval.Value) {
	if c.prepared == nil {
		c.prepared = make(map[string]eval.Value)
	}
	c.prepared[name] = text
}
