package sql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// isColumnPattern tells a regex from a name that only has odd characters, such as count(*).
func isColumnPattern(name string) bool {
	if strings.Contains(name, "?+") || strings.Contains(name, ".+") || strings.Contains(name, ".*") || strings.HasSuffix(name, "..") {
		return true
	}
	return strings.Contains(name, "|") && !strings.ContainsAny(name, " ") && !strings.Contains(name, "||")
}

// star: what may follow a star.
func (p *grammar) star(qualifier Name, first int) *Expr {
	e := p.node(Star, first)
	e.Name = qualifier
	p.starChanges(e)
	e.Span = p.since(first)
	return e
}

// starChanges: {EXCEPT names | REPLACE items | RENAME items | ILIKE pattern | APPLY function}.
func (p *grammar) starChanges(e *Expr) {
	for p.tok().kind == wordToken && !p.nextEndsItem() {
		word := p.peek(0)
		switch {
		case word == "exclude" || word == "except" && !p.startsQuery(1) && (p.peek(1) == "(" || p.dialect.ColumnsFunction && !isAny(p.peek(1), "all", "distinct")):
			p.at++
			p.oneOrList(func() { p.except(p.extra(e)) })
			for p.dialect.LateExclude && p.peek(-1) != ")" && p.take(",") {
				p.except(e.Extra)
			}
		case word == "replace" && (p.peek(1) == "(" || p.dialect.ColumnsFunction):
			p.at++
			p.oneOrList(func() { p.extra(e).Replace = append(p.extra(e).Replace, p.item()) })
		case word == "rename":
			p.at++
			p.oneOrList(func() { p.extra(e).Rename = append(p.extra(e).Rename, p.item()) })
		case isAny(word, "like", "ilike", "glob") && p.isString(1):
			p.at++
			pattern := p.stringValue()
			if word == "glob" {
				pattern = strings.NewReplacer("*", "%", "?", "_").Replace(pattern)
			}
			p.extra(e).Pattern = likePattern(pattern)
		case p.takePair("similar", "to"):
			p.extra(e).Pattern = p.stringValue()
		case word == "apply" && p.dialect.ColumnsFunction:
			p.at++
			p.extra(e).Apply = append(p.extra(e).Apply, functionsIn(p.unary())...)
		default:
			return
		}
	}
}

func likePattern(like string) string {
	return strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(like))
}

// oneOrList: entry | "(" entry {"," entry} ")".
func (p *grammar) oneOrList(entry func()) {
	if p.take("strict"); !p.take("(") {
		entry()
		return
	}
	for ; !p.take(")"); p.take(",") {
		entry()
	}
}

func (p *grammar) except(extra *Extra) {
	if p.isString(0) {
		extra.Pattern = "(?!.*(?:" + p.stringValue() + ")).*"
	} else {
		extra.Except = append(extra.Except, p.name())
	}
}

// functionsIn lists the function that APPLY names, or those that its lambda calls.
func functionsIn(e *Expr) []string {
	if e.Kind == Column {
		return []string{e.Name[len(e.Name)-1]}
	}
	names := []string{""}
	if e.Kind == Call {
		names[0] = e.Name[len(e.Name)-1]
	}
	for _, arg := range e.Args {
		if arg.Kind != Column {
			names = append(names, functionsIn(arg)...)
		}
	}
	return names
}

// columnsStar: COLUMNS "(" regex | star | names ")".
func (p *grammar) columnsStar(first int) *Expr {
	open := p.at
	p.want("(")
	inner := p.exprList()
	p.want(")")
	e := p.node(Star, first)
	switch only, tokens := inner[0], p.tokens[open+1:p.at-1]; {
	case only.Kind == Lambda && len(tokens) <= 7 && isAny(tokens[len(tokens)-2].text, "like", "ilike") && tokens[len(tokens)-1].kind == stringToken:
		if p.extra(e).Pattern = likePattern(p.unquoted(&tokens[len(tokens)-1])); tokens[len(tokens)-3].text == "not" {
			e.Extra.Pattern = "(?!" + e.Extra.Pattern + "$).*"
		}
	case tokens[0].text == "[" && isConstant(only):
		var names []string
		for i := range tokens {
			if tokens[i].kind == stringToken {
				names = append(names, regexp.QuoteMeta(p.unquoted(&tokens[i])))
			}
		}
		p.extra(e).Pattern = strings.Join(names, "|")
	case len(inner) == 1 && only.Kind == Star:
		e.Name, e.Extra = only.Name, only.Extra
	case len(inner) == 1 && only.Kind == String:
		p.extra(e).Pattern = ".*(?:" + only.Text + ").*"
	case !slices.ContainsFunc(inner, func(e *Expr) bool { return e.Kind != Column }):
		var names []string
		for _, column := range inner {
			names = append(names, regexp.QuoteMeta(column.Name[len(column.Name)-1]))
		}
		p.extra(e).Pattern = strings.Join(names, "|")
	default:
		panic(failure{first, graph.GapUnsupported, "the columns that COLUMNS picks by such a function are not traced"})
	}
	e.Text = "columns"
	p.starChanges(e)
	e.Span = p.since(first)
	return e
}

// eachColumn turns f(COLUMNS(*)), which DuckDB repeats for each column, into a star. It leaves any other expression.
func (p *grammar) eachColumn(e *Expr) *Expr {
	var functions []string
	inner := e
	for inner.Kind == Call || inner.Kind == Operator {
		var operands []*Expr
		for _, arg := range inner.Args {
			operands = p.operand(operands, arg)
		}
		if len(operands) != 1 || inner.Extra != nil {
			return e
		}
		if functions = append(functions, ""); inner.Kind == Call {
			functions[len(functions)-1] = inner.Name[len(inner.Name)-1]
		}
		inner = operands[0]
	}
	if inner == e || inner.Kind != Star || inner.Text != "columns" {
		return e
	}
	inner.Span, p.extra(inner).Apply = e.Span, functions
	return inner
}

// isLateExclude reports whether Redshift's EXCLUDE, which follows the whole select list, is next.
func (p *grammar) isLateExclude() bool {
	return p.dialect.LateExclude && (p.peek(1) == "(" || p.isName(1) && p.ahead(1).role&clause == 0)
}

func (p *grammar) lateExclude(items []Item) {
	p.at++
	var excluded Extra
	for ok := true; ok; ok = p.take(",") {
		p.oneOrList(func() { p.except(&excluded) })
	}
	for _, item := range items {
		if item.Expr.Kind == Star {
			p.extra(item.Expr).Except = append(p.extra(item.Expr).Except, excluded.Except...)
		}
	}
}
