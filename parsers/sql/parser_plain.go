package sql

// This file is the parser's short cut for the commonest operands, operators and tables, which are the same in every
// dialect. Whatever it leaves, the grammar's rules read, and a test holds the two to the same trees.

// A trait is what the short cut needs to know of a token. With none, the short cut does not apply.
type trait uint8

const (
	plainName        trait = 1 << iota // a word with no role, and no variable
	ordinaryName                       // such a word that opens no form of its own either
	endsName                           // after a plain name, it leaves that a column
	endsOrdinaryName                   // the same, but only after an ordinary name
	endsConstant                       // after a number or a string, it leaves that as it is
	endsExpr                           // no expression goes on with it
	joinsOperands                      // it is a whole operator, unless another's character follows

	closes = endsName | endsConstant | endsExpr
)

func traitOf(kind tokenKind, text string, r role) trait {
	switch {
	case kind == markToken && (text == "," || text == ")"):
		return closes
	case kind == operatorToken && text == "=":
		return endsName | joinsOperands
	case kind == operatorToken && isAny(text, "<", ">", "+", "-", "*", "/"):
		return endsOrdinaryName | joinsOperands
	case kind != wordToken:
		return 0
	case text == "and" || text == "or":
		return endsName | endsConstant | joinsOperands
	case r&reserved != 0:
		return closes
	case r&(clause|infix) != 0 && text != "over" || text == "desc":
		return endsOrdinaryName
	case r != 0 || text[0] <= '9':
		return 0
	}
	switch text {
	case "lambda", "approximate", "_utf", "range", "new", "identifier", "only", "stream", "uniquejoin", "live", "rows":
		return plainName
	}
	return plainName | ordinaryName
}

// four gives the next tokens, for one check of bounds.
func (p *grammar) four() *[4]token { return (*[4]token)(p.tokens[p.at : p.at+4 : p.at+4]) }

// A nameNode is an expression with room for its name.
type nameNode struct {
	Expr
	parts [2]string
}

// plainColumn reads c or t.c, if nothing after it could make it more.
func (p *grammar) plainColumn() *Expr {
	t := p.four()
	if t[0].trait&plainName == 0 {
		return nil
	}
	parts, last, next := 1, &t[0], t[1].trait
	if next == 0 && t[1].text == "." && t[2].trait&plainName != 0 {
		parts, last, next = 2, &t[2], t[3].trait
	}
	if next&endsName == 0 && (next&endsOrdinaryName == 0 || t[0].trait&ordinaryName == 0) {
		return nil
	}
	n := p.names.New()
	if n.parts[0] = t[0].text; parts == 2 {
		n.parts[1] = last.text
	}
	n.Kind, n.Start, n.End, n.Name = Column, t[0].start-p.base, last.end-p.base, n.parts[:parts:parts]
	p.at += 2*parts - 1
	return &n.Expr
}

// isPlainConstant reports whether a number or string is next, and nothing that could make it more.
func (p *grammar) isPlainConstant(t *[4]token) bool {
	return (t[0].kind == stringToken || t[0].kind == numberToken) && t[1].trait&endsConstant != 0 && !p.binds
}

// plainOperand reads such a constant, or a call by an ordinary name; or gives nil.
func (p *grammar) plainOperand() *Expr {
	t, first := p.four(), p.at
	switch {
	case p.isPlainConstant(t):
		e := p.exprs.New()
		if e.Start, e.End = t[0].start-p.base, t[0].end-p.base; t[0].kind == numberToken {
			e.Kind, e.Text = Integer, p.raw(&t[0])
		} else {
			e.Kind, e.Text = String, p.unquoted(&t[0])
		}
		p.at++
		return e
	case t[0].trait&ordinaryName != 0 && t[1].text == "(" && t[2].text != "+" && !p.binds && !p.dialect.PostfixAttributes:
		name := p.strings.Make(1)
		name[0] = t[0].text
		p.at++
		return p.call(name, first)
	}
	return nil
}

// plainInfixes reads a run of common operators, each with its right side.
func (p *grammar) plainInfixes(operands []*Expr) []*Expr {
	for {
		t := p.four()
		if t[0].trait&joinsOperands == 0 || t[1].kind == operatorToken {
			return operands
		}
		p.at++
		switch e := p.plainColumn(); {
		case e == nil && p.isPlainConstant(p.four()):
			p.at++
		case e == nil:
			operands = p.operand(operands, p.anyUnary())
		case len(operands) < cap(operands):
			operands = append(operands, e)
		default:
			operands = p.exprLists.Append(operands, e)
		}
	}
}

// plainTable reads t or db.t in FROM, if nothing after it could make it more; or gives nil.
func (p *grammar) plainTable() *Source {
	t, parts := p.four(), 1
	if t[1].text == "." && t[2].trait&plainName != 0 {
		parts = 2
	}
	if next := &t[2*parts-1]; t[0].trait&ordinaryName == 0 || next.kind != wordToken && next.trait&endsExpr == 0 ||
		p.dialect.DashedNames || p.dialect.OptionHints {
		return nil
	}
	s, last := p.sources.New(), &t[2*parts-2]
	s.Start, s.End, s.Table = t[0].start-p.base, last.end-p.base, p.strings.Make(parts)
	s.Table[0], s.Table[parts-1] = t[0].text, last.text
	p.at += 2*parts - 1
	return s
}
