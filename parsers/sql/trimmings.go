package sql

import "cmp"

// trimmings: samples, partitions, hints and times, which may come before or after an alias.
func (p *grammar) trimmings(s *Source) {
	for {
		t := p.tok()
		switch {
		case t.role&reserved != 0 && t.text != "as" && !p.dialect.NamedExpressions, t.text == ",", t.text == ")":
			return
		case t.text == "(" && s.Table != nil && p.isTableOption() && !p.startsQuery(0), t.text == "[" && s.Table != nil,
			t.text == "(" && s.Path != "" && p.isStageOptions():
			p.skip()
		case t.kind == variableToken && p.touches(0) && p.peek(1) == "(": // Doris's t@branch(b)
			p.at++
			p.skip()
		case t.kind != wordToken:
			return
		case t.role&clause == 0 && !p.plainTrimming(s), t.role&clause != 0 && !p.keywordTrimming(s):
			return
		}
	}
}

// isStageOptions reports whether (FILE_FORMAT => f) is next.
func (p *grammar) isStageOptions() bool { return p.peek(2) == "=>" }

// plainTrimming reads one that starts with a word that could be an alias.
func (p *grammar) plainTrimming(s *Source) bool {
	switch word, next := p.peek(0), p.peek(1); {
	case p.asOf(s):
	case next == "(" && isAny(word, "partitions", "repeatable", "seed", "tablet", "subpartition", "replica"),
		next == "(" && isAny(word, "at", "before", "changes") && p.peek(3) == "=>":
		p.at++
		p.pointInTime(s)
		if p.is("end") && p.peek(1) == "(" {
			p.at++
			p.pointInTime(s)
		}
	case word == "at" && p.dialect.NestedTables && s.Alias != "" && p.isName(1):
		p.at++
		s.Position = p.identifier()
	case word == "versions" && next == "between":
		p.at += 2
		p.takeAny("scn", "timestamp")
		p.expr()
	case word == "watermark" && p.isName(1) && p.dialect.StreamReads && p.holds("delay"):
		p.at += p.distanceTo("delay") + 2
		p.expr()
	case word == "index" && p.dialect.NamedPartitions && p.isName(1) && p.ahead(1).role&clause == 0 && s.Alias == "": // Doris's rollup
		p.at += 2
	case word == "in" && next == "partition":
		p.at += 2
		p.take("id")
		p.unary()
	case word == "temporary" && isAny(next, "partition", "partitions"):
		p.at++
	default:
		return false
	}
	return true
}

// pointInTime passes (TIMESTAMP => t), of which only a query bears on lineage.
func (p *grammar) pointInTime(s *Source) {
	end := p.open()
	for p.at < end {
		if p.is("(") && p.startsQuery(0) {
			s.AsOf = p.parenthesised()
		} else {
			p.at++
		}
	}
	p.want(")")
}

// keywordTrimming reads one that starts with a word that may open a clause.
func (p *grammar) keywordTrimming(s *Source) bool {
	switch word, next := p.peek(0), p.peek(1); {
	case word == "on":
		return p.onCluster()
	case p.takePair("with", "ordinality"):
		s.Ordinality = true
	case p.takePair("with", "offset"):
		s.Position = cmp.Or(p.alias(), "offset")
	case word == "final" && s.Call == nil:
		p.at++
	case word == "sample" && isAny(next, "(", "block", "system", "bernoulli", "row"),
		word == "tablesample" && !p.nextEndsItem() && !p.dialect.MapReduce:
		p.at++
		if p.isName(0) && p.peek(1) == "(" { // any method
			p.at++
		}
		p.sampleSize()
	case word == "sample" && p.dialect.NamedExpressions:
		return p.sample()
	case word == "with" && next == "(" && !p.startsQuery(1):
		switch p.at++; {
		case s.Call != nil: // OPENJSON's columns
			s.Columns = p.identifiers()
		case s.Path != "" && p.dialect.BareHints: // OPENROWSET's, which it finds in its files by name
			first, files := p.at, *s
			rows := p.starOver(&files, first)
			rows.Select.Items = nil
			for _, name := range p.identifiers() {
				rows.Select.Items = append(rows.Select.Items, Item{Expr: &Expr{Kind: Column, Span: p.since(first), Name: Name{name}}})
			}
			*s = Source{Span: s.Span, Query: rows}
		default:
			p.skip()
		}
	case word == "partition" && (next == "(" || next == "for"):
		p.at++
		p.take("for")
		p.skip()
	case word == "partition" && next == "by" && p.peek(2) == "(" && isAny(p.after(2).text, "left", "right", "on"): // of an outer join
		p.at += 2
		s.AsOf = p.parenthesised()
	case word == "partition" && p.dialect.NamedPartitions && p.isName(1) && next != "by":
		p.at += 2
	case word == "tablesample" && !p.nextEndsItem():
		p.bucketSample(s)
	case isAny(word, "use", "force", "ignore") && isAny(next, "index", "key"):
		for !p.is("(") {
			p.next()
		}
		if p.skip(); p.is(",") && isAny(p.peek(1), "use", "force", "ignore") {
			p.at++
		}
	case word == "for" && (isAny(p.peek(2), "as", "between") || next == "system_time"):
		p.at++
		return p.asOf(s) || p.period(s)
	case word == "for" && p.peek(1) == "system" && p.peek(2) == "time":
		p.at += 2
		p.asOf(s)
	case word == "as" && next == "of" && (isAny(p.peek(2), "timestamp", "scn") || p.isString(2)):
		p.at += 2
		p.takeAny("timestamp", "scn")
		s.AsOf = p.expr()
	default:
		return false
	}
	return true
}

// bucketSample: TABLESAMPLE [method] "(" ... [ON keys] ")".
func (p *grammar) bucketSample(s *Source) {
	p.at++
	if p.isName(0) {
		p.name()
	}
	for end := p.open(); p.at < end; {
		if p.next().text == "on" {
			s.Sample = p.exprList()
		}
	}
	p.want(")")
}

// asOf: (SYSTEM_TIME | VERSION | TIMESTAMP) (AS OF expr | BETWEEN expr AND expr).
func (p *grammar) asOf(s *Source) bool {
	switch {
	case p.peek(1) == "as" && p.peek(2) == "of":
		p.at += 3
	case p.peek(1) == "between" && !p.is("versions"):
		p.at += 2
	default:
		return false
	}
	s.AsOf = p.expr()
	return true
}

// period: SYSTEM_TIME (ALL | FROM expr TO expr | CONTAINED IN "(" ... ")").
func (p *grammar) period(s *Source) bool {
	switch p.at++; {
	case p.take("from"):
		p.expr()
		p.want("to")
		s.AsOf = p.expr()
	case p.takePair("contained", "in"):
		s.AsOf = p.parenthesised()
	default:
		p.want("all")
	}
	return true
}
