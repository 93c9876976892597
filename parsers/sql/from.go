package sql

import (
	"slices"
	"strings"
)

// fromList: source {("," | join) source [ON expr | USING columns]}.
func (p *grammar) fromList() []*Source {
	p.enter()
	list := p.joins(p.fromLists.Append(nil, p.source()))
	p.depth--
	return list
}

func (p *grammar) joins(list []*Source) []*Source {
	for {
		last := list[len(list)-1]
		switch t := p.tok(); {
		case t.text == ",":
			if !p.takeComma() {
				return list
			}
			list = p.fromLists.Append(list, p.source())
		case t.role&clause == 0 || t.text == "where":
			return list
		case t.text == "array" && p.peek(1) == "join", p.peek(1) == "array" && p.peek(2) == "join":
			p.arrayJoin(last)
		case p.takePair("match_condition", "("):
			last.AsOf = p.expr()
			p.want(")")
		case t.text == "using" && p.dialect.NamedExpressions && p.isName(1) && len(list) > 1:
			for ok := p.take("using"); ok; ok = p.take(",") {
				last.Using = append(last.Using, p.identifier())
			}
		case p.isSetOperator():
			return list
		case t.text == "lateral" && p.peek(1) == "view":
			list = p.fromLists.Append(list, p.lateralView())
		case t.text == "on" && len(list) > 1 && !isAny(p.peek(1), "duplicate", "conflict") && (last.On == nil || !p.inMerge):
			first := p.at
			p.at++
			if on := p.condition(); last.On == nil {
				last.On = on
			} else { // of an earlier join: a JOIN b JOIN c ON x ON y
				both := p.node(Operator, first)
				both.Args, last.On = []*Expr{last.On, on}, both
			}
		case t.text == "using" && p.peek(1) == "(" && len(list) > 1 && !p.startsQuery(1):
			p.at++
			last.Using = append(last.Using, p.identifiers()...)
			if p.is("as") && !p.dialect.ValuesFunction {
				last.UsingAlias = p.alias()
			}
		case (t.text == "pivot" || t.text == "unpivot") && p.isReshape():
			list = p.fromLists.Append(nil, p.reshape(list))
		default:
			kind, natural, lateral, ok := p.joinOperator()
			if !ok {
				return list
			}
			source := p.source()
			source.Join, source.Natural, source.Lateral = kind, natural, source.Lateral || lateral
			list = p.fromLists.Append(list, source)
		}
	}
}

// joinOperator: [NATURAL] [LEFT | RIGHT | FULL | INNER | CROSS] [OUTER | SEMI | ANTI] JOIN, or APPLY.
func (p *grammar) joinOperator() (kind JoinKind, natural, lateral, ok bool) {
	for first := p.at; ; {
		switch p.peek(0) {
		case "natural":
			natural = true
		case "left":
			kind = Left
		case "right":
			kind = Right
		case "full":
			kind = Full
		case "semi", "anti":
			if kind = LeftSemi; p.peek(-1) == "right" || p.peek(1) == "right" {
				kind = RightSemi
			}
			if isAny(p.peek(1), "left", "right") {
				p.at++
			}
		case "inner", "cross", "outer", "asof", "hash", "loop", "merge", "remote", "directed", "global", "any", "all", "paste", "positional",
			"reduce", "replicate", "redistribute":
		case "join", "straight_join", "apply":
			lateral = p.next().text == "apply"
			if p.is("[") { // [broadcast]
				p.skip()
			}
			return kind, natural, lateral, true
		default:
			if p.at > first && !isAny(p.tokens[first].text, "merge", "reduce") {
				p.fail("JOIN")
			}
			p.at = first
			return kind, false, false, false
		}
		p.at++
	}
}

// arrayJoin: [LEFT] ARRAY JOIN array [AS name] {"," ...}. Each name stands for an element.
func (p *grammar) arrayJoin(last *Source) {
	first := p.at
	for !p.take("join") {
		p.at++
	}
	arrays := p.operand(nil, last.AsOf)
	for _, item := range p.itemList() {
		if arrays = p.operand(arrays, item.Expr); item.Alias != "" {
			p.aliased = append(p.aliased, Item{Expr: &Expr{Kind: Element, Span: item.Expr.Span, Args: []*Expr{item.Expr}}, Alias: item.Alias})
		}
	}
	last.AsOf = p.node(Operator, first)
	last.AsOf.Args = arrays
}

// lateralView: LATERAL VIEW [OUTER] call alias [[AS] column {"," column}].
func (p *grammar) lateralView() *Source {
	first := p.at
	p.at += 2
	if p.peek(1) != "(" {
		p.take("outer")
	}
	s := p.sources.New()
	s.Lateral, s.LateralView = true, true
	start := p.at
	if name := p.name(); p.take(":") {
		s.Call = p.call(append(name, p.identifier()), start)
	} else {
		s.Call = p.call(name, start)
	}
	if !p.is("as") {
		s.Alias = p.identifier()
	}
	switch {
	case p.take("as") && p.is("("):
		s.Columns = p.identifiers()
	case p.peek(-1) == "as" || p.isName(0) && p.tok().role&(clause|opener) == 0:
		for ok := true; ok; ok = p.is(",") && p.isName(1) && !isAny(p.peek(2), ".", "(", "as") && !p.ahead(2).isPlainWord() && p.take(",") {
			s.Columns = p.strings.Append(s.Columns, p.identifier())
		}
	}
	s.Span = p.since(first)
	return s
}

// source: a table, query or function with its alias and its trimmings.
func (p *grammar) source() *Source {
	var alias string
	if p.dialect.ColonAliases && p.isName(0) && p.peek(1) == ":" {
		alias = p.identifier()
		p.at++
	}
	s := p.plainTable()
	if s == nil {
		s = p.tablePrimary()
	}
	if alias != "" {
		s.Alias = alias
	} else if t := p.tok(); t.trait&endsExpr != 0 && t.text != "as" && s.Alias == "" && !p.dialect.NamedExpressions {
		return s
	}
	for {
		p.trimmings(s)
		if s.Alias == "" {
			if s.Alias = p.alias(); s.Alias != "" || p.is("as") && p.peek(1) == "(" && s.Call != nil && p.take("as") {
				if p.is("(") && (!p.dialect.BareHints || s.Table == nil) && !p.startsQuery(0) && !p.isString(1) && !p.isStageOptions() {
					s.Columns = p.identifiers()
				}
				p.trimmings(s)
			}
		}
		s.AliasUnused = p.dialect.UnnestGivesValue && s.Alias != "" && s.Query == nil && (s.Call != nil || len(s.Table) == 2) && p.occursOnce(s.Alias)
		// Spark's PIVOT takes the whole FROM before it; elsewhere it takes one table.
		if !p.isReshape() || p.dialect.PivotTakesAll && p.is("pivot") {
			return s
		}
		s = p.reshape(p.fromLists.Append(nil, s))
	}
}

// occursOnce reports whether a word is in the statement just once, as far as a look around the token at hand shows.
func (p *grammar) occursOnce(word string) bool {
	const reach = 4000
	n := 0
	for i := max(p.first, p.at-reach); i < min(len(p.tokens), p.at+reach) && n < 2; i++ {
		if t := &p.tokens[i]; t.text == word || t.kind == quotedToken && strings.EqualFold(unquote(p.raw(t), false), word) {
			n++
		}
	}
	return n == 1
}

func (p *grammar) tablePrimary() *Source {
	s := p.sources.New()
	s.Lateral = (p.peek(1) == "(" || p.isName(1)) && p.take("lateral")
	if p.dialect.Inheritance && (p.isName(1) || p.peek(1) == "(") {
		p.take("only")
	}
	p.take("::") // SQL Server's old way to a function of its own
	first := p.at
	switch {
	case p.is("("):
		p.bracketedSource(s)
	case p.is("values") && p.dialect.NamedExpressions && p.peek(1) == "(" && p.isString(2):
		p.at++
		p.skip()
		s.Call = &Expr{Kind: Call, Span: p.since(first), Name: Name{"unnest"}}
	case p.is("values") && (p.peek(1) == "(" || p.startsQuery(0)):
		s.Query = p.values()
	case p.is("table") && p.peek(1) == "(":
		p.tableOperator(s)
	case p.takeAll("rows", "from", "("):
		s.Call = p.node(Call, first)
		s.Call.Name = Name{"unnest"}
		for ; !p.take(")"); p.take(",") {
			if s.Call.Args = append(s.Call.Args, p.expr()); p.take("as") {
				p.identifiers()
			}
		}
	case p.takePair("{", "oj"):
		s.Group = p.fromList()
		p.want("}")
	case p.is("uniquejoin"):
		p.uniqueJoin(s)
	case p.isPathTable():
		p.at += 2
		s.Path = p.stringValue()
	case p.dialect.StreamReads && p.is("stream") && (p.peek(1) == "(" || p.isName(1) && p.ahead(1).role&clause == 0):
		p.at++
		return p.tablePrimary()
	case p.dialect.NestedTables && p.is("unpivot") && p.isName(1): // Redshift's, of an object's attributes
		p.at++
		s.Table = p.name()
	case p.externalSource(s):
	case p.tok().kind == variableToken && p.peek(1) == "." && p.peek(3) == "(": // a method of a variable
		s.Call = p.unary()
	case p.peek(1) != "." && p.tok().role&special != 0 && strings.HasPrefix(p.peek(0), "current_"):
		s.Call = p.primary()
	default:
		name := p.tableName()
		if p.is("(") && p.dialect.TypedParameters && p.peek(2) == "=" && !p.dialect.Functions.Has(name[0]) { // a view's parameters
			p.skip()
		}
		if p.is("(") && (!p.isTableOption() || p.dialect.BareHints && p.dialect.Functions.Has(name[0])) {
			p.tableCall(s, name, first)
		} else {
			s.Table, s.Options = name, p.hintedOptions()
		}
		if p.dialect.Inheritance {
			p.take("*")
		}
	}
	s.Span = p.since(first)
	return s
}

// isTableOption tells t ('k' = 'v') and t (NOLOCK) from a call.
func (p *grammar) isTableOption() bool {
	return p.dialect.BareHints && isAny(p.peek(1), "updlock", "holdlock", "tablock", "tablockx", "rowlock", "readpast", "noexpand", "index") ||
		p.isString(1) && p.peek(2) == "=" && p.dialect.TableProperties || p.dialect.BareHints && isAny(p.peek(1), "nolock", "readuncommitted") ||
		p.startsQuery(0) && p.dialect.BareHints
}

func (p *grammar) isPathTable() bool {
	return p.peek(1) == "." && p.ahead(2).kind == quotedToken && p.dialect.PathTables &&
		(strings.Contains(p.raw(p.ahead(2)), "/") || hasVariable(p.raw(p.ahead(2))) &&
			isAny(p.peek(0), "parquet", "orc", "json", "csv", "text", "avro", "delta"))
}

func (p *grammar) bracketedSource(s *Source) {
	if s.Query = p.writtenRows(); s.Query != nil {
		return
	}
	// In ((SELECT 1) a JOIN b), the query is only the first of a group.
	if p.startsQuery(0) {
		end := p.open()
		if s.Query = p.query(); p.is("with") && isAny(p.peek(1), "check", "read") {
			p.skipTo(end)
		}
		p.want(")")
		return
	}
	p.at++
	s.Group = p.fromList()
	p.want(")")
	if only := s.Group[0]; len(s.Group) == 1 && (only.Alias == "" || !p.is("as") && !p.isName(0) || p.tok().role&clause != 0 && !p.is("as")) {
		*s = *only
	}
}

// tableOperator: TABLE "(" call | query | string | expr ")".
func (p *grammar) tableOperator(s *Source) {
	if p.at++; p.startsQuery(0) {
		s.Query = p.subquery(Subquery, p.at).Query
		return
	}
	end := p.open()
	first := p.at
	switch {
	case p.externalSource(s):
	case p.isString(0) && p.at+1 == end:
		s.Table = p.parsedName(p.stringValue())
	case p.dialect.IdentifierClause && (p.is(":") || p.tok().isVariable()):
		p.at -= 2
		s.Table = p.identifierClause()
		return
	case p.isName(0) && p.tok().role&special == 0 && !p.is("cast"):
		if name := p.name(); p.is("(") {
			p.tableCall(s, name, first)
			break
		}
		p.at = first
		fallthrough
	default:
		s.Call = p.expr()
	}
	p.close(end)
	p.takeAll("(", "+", ")")
}

// tableCall reads a call in FROM, and the columns that JSON_TABLE and XMLTABLE list among their arguments.
func (p *grammar) tableCall(s *Source, name Name, first int) {
	open := p.at
	s.Call = p.call(name, first)
	if s.Call.Kind == Call && len(s.Call.Args) == 1 && s.Call.Args[0].Kind == Subquery && p.dialect.ParameterisedViews {
		s.Call.Args[0].Kind = TableArg
	}
	if slices.ContainsFunc(s.Call.Args, func(arg *Expr) bool { return arg.Kind == Constant && arg.Text == "model" }) {
		for _, arg := range s.Call.Args {
			if arg.Kind == Subquery {
				arg.Kind = TableArg
			}
		}
	}
	if !isAny(name[len(name)-1], "json_table", "xmltable") {
		return
	}
	after, listing := p.at, false
	for p.at = open + 1; p.at < after-1; p.at++ {
		listing = p.is("columns") || listing && (!p.is("plan") || p.peek(-1) != ")")
		before := p.peek(-1)
		if listing && p.isName(0) && !p.is("nested") && (before == "columns" || before == "(" && p.peek(-2) == "columns" || before == ",") {
			s.Columns = append(s.Columns, p.identifier())
			p.at--
		}
	}
	p.at = after
}

// uniqueJoin: UNIQUEJOIN [PRESERVE] table alias "(" keys ")" {"," ...}.
func (p *grammar) uniqueJoin(s *Source) {
	for ok := p.take("uniquejoin"); ok; ok = p.take(",") {
		p.take("preserve")
		first, entry := p.at, p.sources.New()
		entry.Table = p.tableName()
		entry.Span = p.since(first)
		p.trimmings(entry)
		entry.Alias = p.alias()
		entry.On = p.parenthesised()
		s.Group = append(s.Group, entry)
	}
}
