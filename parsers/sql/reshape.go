package sql

import "github.com/riverhead-lineage/riverhead/graph"

func (p *grammar) isReshape() bool {
	return p.tok().role&clause != 0 && (isAny(p.peek(0), "pivot", "unpivot", "match_recognize") && p.peek(1) == "(" ||
		p.is("unpivot") && p.peek(2) == "nulls" || p.is("pivot") && p.peek(1) == "xml")
}

// reshape: PIVOT, UNPIVOT or MATCH_RECOGNIZE over some sources, with its alias.
func (p *grammar) reshape(input []*Source) *Source {
	// Each is one level deeper in the tree than the one before, though not in the text.
	p.enter()
	first := p.at
	r := &Reshape{Input: input}
	word := p.next().text
	_ = p.takePair("include", "nulls") || p.takePair("exclude", "nulls") || p.take("xml")
	p.want("(")
	switch word {
	case "pivot":
		r.Pivot = p.pivot()
	case "unpivot":
		r.Unpivot = p.unpivot()
	default:
		r.Match = p.match()
	}
	p.want(")")
	s := p.sources.New()
	s.Reshape, s.Span = r, p.since(first)
	if s.Alias = p.alias(); s.Alias != "" && p.is("(") {
		s.Columns = p.identifiers()
	}
	return s
}

func flatten(e *Expr) []*Expr {
	if e.Kind == Row {
		return e.Args
	}
	return []*Expr{e}
}

// pivot: aggregates FOR keys IN values {keys IN values} [GROUP BY keys] [DEFAULT ON NULL value].
func (p *grammar) pivot() *Pivot {
	pivot := &Pivot{Aggregates: p.itemList()}
	p.want("for")
	for more := true; more; more = p.isName(0) && p.peek(1) == "in" {
		p.pivotKey(pivot)
	}
	if p.takePair("group", "by") {
		pivot.GroupBy = p.exprList()
	}
	if p.takeAll("default", "on", "null") {
		p.skip()
	}
	return pivot
}

// pivotKey: keys [IN ("(" values ")" | "(" ANY ... ")" | "(" query ")")].
func (p *grammar) pivotKey(pivot *Pivot) {
	several := len(pivot.Keys) > 0
	for more := true; more; more = p.takePair("|", "|") {
		pivot.Keys = append(pivot.Keys, flatten(p.unary())...)
	}
	if p.is("as") {
		p.alias()
	}
	switch {
	case !p.take("in"):
	case p.startsQuery(0):
		pivot.Among = p.parenthesised()
	case p.peek(1) == "any" || !p.is("("):
		p.skip()
	default:
		p.at++
		pivot.Values = p.itemList()
		p.want(")")
	}
	if several { // the names of all combinations are not worked out
		pivot.Values = nil
	}
}

// reshapeStatement: DuckDB's PIVOT source ON keys USING aggregates GROUP BY keys, and UNPIVOT source ON columns INTO names.
func (p *grammar) reshapeStatement() *Query {
	first := p.at
	word := p.next().text
	r := &Reshape{Input: []*Source{p.source()}}
	if word == "pivot" {
		r.Pivot = &Pivot{}
		for ok := p.take("on"); ok; ok = p.takeComma() && !p.is("using") {
			p.pivotKey(r.Pivot)
		}
		if p.take("using") {
			r.Pivot.Aggregates = p.itemList()
		}
		if p.takePair("group", "by") {
			r.Pivot.GroupBy = p.sortKeys()
		}
	} else {
		r.Unpivot = &Unpivot{Labels: []string{"name"}, Values: []string{"value"}}
		p.want("on")
		for _, item := range p.itemList() {
			r.Unpivot.Groups = append(r.Unpivot.Groups, flatten(item.Expr))
		}
		if p.takePair("into", "name") {
			r.Unpivot.Labels[0], r.Unpivot.Values = p.label(), nil
			for ok := p.takeAny("value", "values"); ok; ok = p.take(",") {
				r.Unpivot.Values = append(r.Unpivot.Values, p.label())
			}
		}
	}
	return p.starOver(&Source{Span: p.since(first), Reshape: r}, first)
}

// unpivot: values FOR labels IN "(" columns [AS label] {"," ...} ")".
func (p *grammar) unpivot() *Unpivot {
	names := func() []string {
		if p.is("(") {
			return p.identifiers()
		}
		list := []string{p.identifier()}
		for p.take(",") {
			list = append(list, p.identifier())
		}
		return list
	}
	u := &Unpivot{Values: names()}
	p.want("for")
	u.Labels = names()
	p.want("in")
	for p.want("("); !p.take(")"); p.take(",") {
		group := flatten(p.unary())
		for len(group) < len(u.Values) && p.take(",") {
			group = append(group, p.unary())
		}
		for u.Groups = append(u.Groups, group); !p.is(",") && !p.is(")"); {
			p.skip()
		}
	}
	return u
}

// match: [PARTITION BY] [ORDER BY] [MEASURES] [rows] [AFTER MATCH] PATTERN [WITHIN] [SUBSET] DEFINE.
func (p *grammar) match() *Match {
	m := &Match{}
	for !p.is(")") {
		switch {
		case p.takePair("partition", "by"):
			m.PartitionBy = p.exprList()
		case p.takePair("order", "by"):
			m.OrderBy = p.sortKeys()
		case p.take("measures"):
			m.Measures = p.itemList()
		case p.takePair("all", "rows"):
			m.AllRows = true
		case p.take("pattern"):
			for end := p.open(); p.at <= end; {
				if p.isName(0) {
					m.Variables = append(m.Variables, p.identifier())
				} else {
					p.next()
				}
			}
		case p.take("subset"):
			for ok := true; ok; ok = p.take(",") {
				m.Variables = append(m.Variables, p.identifier())
				p.want("=")
				p.identifiers()
			}
		case p.take("define"):
			for ok := true; ok; ok = p.take(",") {
				p.identifier()
				p.want("as")
				m.Define = append(m.Define, p.expr())
			}
		default:
			p.skip()
		}
	}
	return m
}

func (p *grammar) isModel() bool {
	return p.is("model") && (isAny(p.peek(1), "partition", "dimension") && p.peek(2) == "by" ||
		isAny(p.peek(1), "return", "ignore", "keep", "unique", "main", "reference") && p.holds("measures"))
}

// model: MODEL [options] [PARTITION BY items] DIMENSION BY items MEASURES items [RULES] "(" rules ")". It takes the
// place of the block's FROM.
func (p *grammar) model(s *Select) {
	first := p.at
	m := &Model{Where: s.Where, GroupBy: s.GroupBy}
	for !p.is("(") {
		switch {
		case p.is("reference") && p.peek(-1) != "single":
			panic(failure{p.at, graph.GapUnsupported, "a MODEL that refers to another is not traced"})
		case p.takeAll("partition", "by", "("), p.takeAll("dimension", "by", "("), p.takePair("measures", "("):
			m.Columns = append(m.Columns, p.itemList()...)
			p.want(")")
		case p.takeAny("iterate", "until"):
			p.skip()
		default:
			p.next()
		}
	}
	p.inModel = true
	for p.at++; !p.take(")"); p.take(",") {
		p.takeEach("update", "upsert", "all")
		measure := p.name()
		for end := int(p.tok().partner); p.at < end; { // FOR key IN (query)
			if p.is("(") && p.startsQuery(0) {
				m.Keys = append(m.Keys, p.parenthesised())
			} else {
				p.at++
			}
		}
		for !p.take("=") {
			p.skip()
		}
		m.Rules = append(m.Rules, Assignment{Columns: []Name{measure}, Value: p.expr()})
	}
	p.inModel = false
	s.From, s.Where, s.GroupBy = []*Source{{Span: p.since(first), Reshape: &Reshape{Input: s.From, Model: m}}}, nil, nil
}
