package resolve

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// block traces one SELECT, and gives its scope for ORDER BY to use.
func (t *tracer) block(sel *sql.Select, outer *scope) *scope {
	sc := t.newScope(outer, len(sel.From))
	if shared := t.shared; shared != nil {
		t.shared = nil
		sc.sources = append(sc.sources, shared.sources...)
		t.dependOn(sc.result, shared.result)
	}
	if sel.Distinct {
		t.rowRule(sc.result, "distinct", nil)
	}
	sc.windows, sc.named.block = sel.Windows, sel
	t.from(sc, sel.From)
	if len(sc.sources) > 1 && slices.ContainsFunc(sc.sources, isOpenTable) {
		t.noteQualified(sc, sel.Where)
		t.noteQualified(sc, sel.GroupBy...)
		for _, item := range sel.Items {
			t.noteQualified(sc, item.Expr)
		}
	}
	t.timeWindows(sc, sel.GroupBy)
	columns := t.items(sc, sel.Items)
	sc.items = relation{columns: columns}
	sc.result.columns = columns
	if sel.Distinct && t.keepsUses() {
		t.needOutputs(&sc.items) // each has a say in how many rows there are
	}
	t.shape(sc, filter, sel.Where)
	sc.aliases = aliasesSecond
	t.keys(sc, groupBy, sel.GroupBy)
	if sel.GroupByAll {
		t.groupByAll(sc)
	}
	t.shape(sc, filter, sel.Filters...)
	if sel.Transform != nil {
		sc.result.columns = t.transform(sel.Transform, columns)
		sc.items = relation{columns: sc.result.columns}
	}
	return sc
}

// timeWindows gives a name to Spark's GROUP BY window(ts, ...), by which the select list finds its bounds.
func (t *tracer) timeWindows(sc *scope, keys []*sql.Expr) {
	for _, key := range keys {
		if isCall(key, "window") || isCall(key, "session_window") {
			sc.sources = append(sc.sources, source{relation: t.derive(nil, []column{t.value(sc, key).as(key.Name[0])})})
		}
	}
}

// noteQualified reads a block's qualified names ahead, since with several tables of unknown shape they tell who owns
// a bare name.
func (t *tracer) noteQualified(sc *scope, exprs ...*sql.Expr) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		if e.Kind == sql.Column && len(e.Name) == 2 {
			if src := sc.source(e.Name[:1]); src != nil && isOpenTable(*src) {
				t.named(src.relation.table, e.Name[1])
			}
		}
		t.noteQualified(sc, e.Args...)
	}
}

func isOpenTable(src source) bool { return src.relation.table != nil && src.relation.table.isOpen() }

// items traces a select list, or RETURNING.
func (t *tracer) items(sc *scope, items []sql.Item) []column {
	mark := len(t.outputs)
	for i := range items {
		item := &items[i]
		switch e := item.Expr; {
		case e == nil:
		case e.Kind == sql.Star:
			if first := len(t.outputs); t.probing == 0 {
				if t.star(sc, e); len(item.Aliases) > 0 {
					renamed := t.bind(t.takeColumns(first), item.Aliases, e.Span, false)
					t.outputs = append(t.outputs, renamed...)
				}
			}
		case e.Kind == sql.Field && e.Text == "" && len(e.Args) == 1:
			t.spread(t.value(sc, e.Args[0]), e.Span)
		case len(item.Aliases) > 0 || e.Kind == sql.Call && item.Alias == "" && isGenerator(e.Name):
			columns := t.generate(sc, e, item.Aliases, "")
			t.outputs = append(t.outputs, columns...)
		default:
			c := t.value(sc, e)
			c.name, c.unnamed = t.itemName(item, len(t.outputs)-mark)
			if e.Kind == sql.Constant && item.Alias == "" && len(items) == 1 {
				t.checkVariables(e.Text, e.Span) // SELECT ${columns}
			}
			t.outputs = append(t.outputs, c)
		}
		if block := sc.named.block; block != nil && block.GroupByAll {
			sc.noteFolding(item, t.outputs[mark:])
		}
		// Later items may use earlier aliases. The stack only grows above them, so a copy is not needed.
		sc.earlier = t.outputs[mark:]
	}
	sc.earlier, sc.places, sc.placed = nil, nil, 0
	return t.takeColumns(mark)
}

func (t *tracer) itemName(item *sql.Item, position int) (name string, unnamed bool) {
	e := item.Expr
	if item.Alias != "" {
		return item.Alias, false
	}
	for t.dialect.CastKeepsName && e.Kind == sql.Operator && e.Text == "cast" && len(e.Args) == 1 {
		e = e.Args[0]
	}
	if n := len(e.Args); t.dialect.CallKeepsName && n > 1 && e.Args[0].Kind == sql.Condition { // CASE is called as its ELSE is
		if before := strings.Fields(t.parsed.Text[e.Args[n-2].End:e.Args[n-1].Start]); len(before) > 0 && strings.EqualFold(before[len(before)-1], "else") {
			e = e.Args[n-1]
		}
	}
	switch {
	case e.Kind == sql.Column:
		return e.Name[len(e.Name)-1], false
	case e.Kind == sql.Field:
		return cmp.Or(e.Text, graph.AllColumns), false
	case t.dialect.UnnamedPrefix != "":
		return t.dialect.UnnamedPrefix + strconv.Itoa(position), true
	case t.dialect.CallKeepsName && e.Kind == sql.Call && len(e.Name) > 0:
		return e.Name[len(e.Name)-1], true
	}
	return strings.ToLower(t.textOf(item.Expr.Span)), true
}

// star adds the columns that *, t.* or a regex stands for to outputs.
func (t *tracer) star(sc *scope, e *sql.Expr) {
	mark := len(t.outputs)
	if len(e.Name) == 0 {
		t.visibleColumns(sc.sources)
	} else if src := sc.source(e.Name); src != nil {
		t.outputs = append(t.outputs, t.columnsOf(src.relation)...)
	} else {
		t.structFields(sc, e)
	}
	t.spend(len(t.outputs) - mark)
	if e.Extra != nil {
		t.adjustStar(sc, e, mark)
		t.changeStar(sc, e, mark)
	}
	for i := mark; i < len(t.outputs); i++ {
		c := &t.outputs[i]
		if c.isStar() {
			t.reportStar(*c, e.Span)
		}
		if len(c.origins) == 1 && c.origins[0].span.End == 0 {
			c.origins = t.origins.Copy(c.origins)
			c.origins[0].span = e.Span
		}
	}
}

func (t *tracer) visibleColumns(sources []source) {
	for _, src := range sources {
		if !src.qualified {
			columns := t.columnsOf(src.relation)
			t.spend(len(columns))
			t.outputs = append(t.outputs, columns...)
		}
	}
}

// structFields expands s.* where s is a column.
func (t *tracer) structFields(sc *scope, e *sql.Expr) {
	if columns := t.recordNamed(e.Name); columns != nil {
		t.outputs = append(t.outputs, columns...)
		return
	}
	whole, inside := t.lookup(sc, e.Name, e.Span)
	for _, name := range inside {
		whole = t.fieldOf(whole, name, e.Span)
	}
	t.need(whole)
	t.spread(whole, e.Span)
}

// spread adds the fields of a value to outputs.
func (t *tracer) spread(whole column, at sql.Span) {
	fields := t.fieldsOf(whole)
	if fields == nil {
		t.outputs = append(t.outputs, t.blend(graph.AllColumns, use{span: at}.keeping(transformation), whole))
	}
	for _, name := range fields {
		t.outputs = append(t.outputs, t.fieldOf(whole, name, at))
	}
}

// adjustStar applies EXCEPT, REPLACE and a regex to the outputs from mark on.
func (t *tracer) adjustStar(sc *scope, e *sql.Expr, mark int) {
	matches := func(string) bool { return true }
	if e.Extra.Pattern != "" {
		var ok bool
		if matches, ok = columnPattern(e.Extra.Pattern); !ok {
			t.warn(graph.GapUnsupported, "", e.Span, "the column pattern "+e.Extra.Pattern+" is not understood")
		}
	}
	kept := slices.DeleteFunc(t.outputs[mark:], func(c column) bool {
		excepted := slices.ContainsFunc(e.Extra.Except, func(name sql.Name) bool {
			return name[len(name)-1] == c.name && (len(name) == 1 || sc.source(name[:len(name)-1]) != nil)
		})
		if excepted {
			t.need(c)
		}
		return !c.isStar() && (excepted || !matches(c.name))
	})
	t.outputs = t.outputs[:mark+len(kept)]
	for _, item := range e.Extra.Replace {
		c := t.value(sc, item.Expr).as(item.Alias)
		if i := slices.IndexFunc(t.outputs[mark:], func(old column) bool { return old.name == c.name }); i >= 0 {
			t.outputs[mark+i] = c
		} else {
			t.outputs = append(t.outputs, c)
		}
	}
}

// columnPattern compiles a Java regex that picks columns. Go lacks the two idioms for "all but", `(a|b)?+.+` and
// `(?!a|b).*`, so they are taken apart first.
func columnPattern(pattern string) (matches func(name string) bool, ok bool) {
	compile := func(expr string) *regexp.Regexp {
		re, err := regexp.Compile("(?i)^(?:" + strings.TrimPrefix(expr, "^") + ")")
		if ok = err == nil; !ok {
			return regexp.MustCompile(`^\b\B`)
		}
		return re
	}
	if prefix, found := strings.CutSuffix(pattern, "?+.+"); found {
		re := compile(prefix)
		return func(name string) bool { return ok && len(re.FindString(name)) < len(name) }, ok
	}
	if rest, found := strings.CutPrefix(strings.TrimPrefix(pattern, "^"), "(?!"); found {
		if end := strings.LastIndex(rest, ")."); end >= 0 {
			re := compile(rest[:end])
			return func(name string) bool { return ok && !re.MatchString(name) }, ok
		}
	}
	return compile("(?:" + pattern + ")$").MatchString, ok
}

// transform traces a script, any of whose outputs may depend on any input.
func (t *tracer) transform(script *sql.Transform, in []column) []column {
	names := script.Columns
	if len(names) == 0 {
		names = []string{"key", "value"}
	}
	all := t.blend("", use{kind: transformation, span: script.Span}, in...)
	columns := t.columns.Make(len(names))
	for i, name := range names {
		columns[i] = all.as(name)
	}
	return columns
}
