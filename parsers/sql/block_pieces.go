package sql

import (
	"fmt"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A statement that holds others is read in pieces: the simple statements, and the words between them that steer, such
// as IF ... THEN. Each piece is a Parsed with its own text and its own error, so a broken one costs only itself.

// maxBlocks bounds how deep blocks, arms and loops may nest.
const maxBlocks = 200

// A fence hides the tokens from an index on, so that a rule sees its statement end there.
type fence struct {
	at, length int
	hidden     [lookahead]token
}

func (p *grammar) raise(at int) (f fence) {
	f.at, f.length = at, len(p.tokens)
	copy(f.hidden[:], p.tokens[at:])
	p.tokens = p.tokens[:at+lookahead]
	for i := range lookahead {
		p.tokens[at+i] = token{start: f.hidden[0].start, end: f.hidden[0].start}
	}
	p.fences++
	return f
}

func (p *grammar) lower(f *fence) {
	p.tokens = p.tokens[:f.length]
	copy(p.tokens[f.at:], f.hidden[:])
	p.fences--
}

// upTo reads the tokens before an index with a rule, which must use them all.
func (p *grammar) upTo(end int, rule func()) {
	f := p.raise(end)
	defer p.lower(&f)
	if rule(); !p.done() {
		p.fail("the end of the clause")
	}
}

func (p *grammar) last() int { return len(p.tokens) - lookahead }

// find gives the index of the first of some words outside brackets and CASE expressions, or that of the end.
func (p *grammar) find(from int, words ...string) int {
	for i, cases := from, 0; i < p.last(); i = max(i, int(p.tokens[i].partner)) + 1 {
		switch text := p.tokens[i].text; {
		case i > 0 && p.tokens[i-1].text == "." && (i < 2 || p.tokens[i-2].text != "."):
		case text == "case":
			cases++
		case text == "end" && cases > 0:
			cases--
		case cases == 0 && isAny(text, words...):
			return i
		}
	}
	return p.last()
}

// keep makes the result at hand a piece.
func (p *Parser) keep() *Parsed {
	piece := p.kept.New()
	*piece, p.parsed = p.parsed, Parsed{}
	p.pieces = append(p.pieces, piece)
	return piece
}

// piece reads the tokens up to an index with a rule, and passes some after them. It goes on there even if the rule fails.
func (p *Parser) piece(end, after int, rule func() Statement) *Parsed {
	func() {
		p.start()
		f := p.raise(end)
		defer p.lower(&f)
		defer p.finish()
		if p.parsed.Statement = rule(); !p.done() {
			p.fail("the end of the clause")
		}
	}()
	p.at = min(end+after, p.last())
	p.parsed.Text = p.text[p.base:p.tokens[max(p.first, p.at-1)].end]
	return p.keep()
}

// steering makes a piece of words that only steer.
func (p *Parser) steering(words int) *Parsed {
	p.start()
	p.parsed.Statement = &Other{Verb: p.peek(0)}
	p.at += words
	p.parsed.Text = p.text[p.base:p.ahead(-1).end]
	return p.keep()
}

// problem makes a piece that says what is wrong with the structure at a place.
func (p *Parser) problem(at *Parsed, code, message string) *Parsed {
	p.parsed = Parsed{Offset: at.Offset, Line: at.Line, Column: at.Column, Text: at.Text}
	p.parsed.Err = &Error{Line: at.Line, Column: at.Column, Code: code, Message: message}
	return p.keep()
}

// holder gives a statement that holds others the place of its first piece.
func (p *Parser) holder(first *Parsed, s Statement) *Parsed {
	whole := p.kept.New()
	*whole = Parsed{Statement: s, Offset: first.Offset, Line: first.Line, Column: first.Column, Text: first.Text}
	return whole
}

// ready makes sure that a token is at hand, and reports false at the end of the script or of its batch.
func (p *Parser) ready() bool {
	for len(p.tokens) == 0 || p.done() {
		if p.batchEnded {
			return false
		}
		switch p.load() {
		case scriptEnded:
			return false
		case readWhole:
			if p.parsed.Statement != nil || p.parsed.Err != nil {
				p.strays = append(p.strays, p.keep())
			}
			p.parsed = Parsed{}
		case tokensReady:
		}
	}
	return true
}

// part reads the next statement of a block.
func (p *Parser) part() *Parsed {
	if whole := p.compound(); whole != nil {
		return whole
	}
	p.read()
	return p.keep()
}

// body reads statements up to a word that ends or divides a block, which it leaves.
func (p *Parser) body() (list []*Parsed) {
	for p.ready() && !p.divides() {
		list = p.lists.Append(p.takeStrays(list), p.part())
	}
	return p.takeStrays(list)
}

func (p *Parser) takeStrays(list []*Parsed) []*Parsed {
	list, p.strays = append(list, p.strays...), p.strays[:0]
	return list
}

// divides reports whether the token at hand is no statement of the open block.
func (p *Parser) divides() bool {
	switch p.peek(0) {
	case "end":
		return p.peek(1) != "conversation"
	case "else", "elsif", "elseif", "when", "until":
		return p.peek(1) != ":="
	case "exception":
		return p.peek(1) == "when"
	case "create", "alter":
		// The END of the routine before it is missing.
		return p.routine != nil && !p.language.NestedCreates && p.routineWord() > 0
	}
	return false
}

// closing reads END, with the kind of what it closes and a label. Words that divide no open block are errors on the way.
func (p *Parser) closing(opened *Parsed, kind string, list []*Parsed) []*Parsed {
	for p.ready() && !p.is("create") && !p.is("alter") {
		closes := p.peek(1)
		if p.language.OneStatementArm || !isAny(closes, "if", "loop", "case", "while", "repeat", "for") {
			closes = ""
		}
		if p.is("end") && (closes == "") == (kind == "") && (closes == "if") == (kind == "if") {
			p.steering(p.endWords())
			return list
		}
		if p.is("end") && kind != "" {
			break // of a block around this one
		}
		words := 1
		if p.is("end") {
			words = p.endWords()
		} else if then := p.find(p.at, "then"); then < p.last() && !p.is("else") {
			words = then + 1 - p.at
		}
		stray := p.steering(words)
		stray.Statement, stray.Err = nil, &Error{
			Line: stray.Line, Column: stray.Column, Code: graph.GapSyntax, Message: fmt.Sprintf("expected a statement, found %q", strings.Fields(stray.Text)[0]),
		}
		list = append(append(list, stray), p.body()...)
	}
	return append(p.takeStrays(list), p.problem(opened, graph.GapSyntax, strings.TrimSpace("this has no END "+strings.ToUpper(kind))))
}

// endWords counts the tokens of the END at hand.
func (p *grammar) endWords() int {
	n := 1
	if p.language.OneStatementArm {
		if isAny(p.peek(1), "try", "catch") {
			n++
		}
		return n
	}
	if isAny(p.peek(1), "if", "loop", "case", "while", "repeat", "for") {
		n++
	}
	for most := n + 3; n < most && p.isName(n) && (p.ahead(n).role&opener == 0 || p.ahead(n+1).kind == endToken); n++ { //nolint:revive // a label, or BEFORE EACH ROW
	}
	return n
}

// inString reads the text of a string token as a script of its own, in which places stay those of the file.
func (p *Parser) inString(at int, read func()) {
	t := p.tokens[at]
	raw, opener := p.raw(&t), 1
	if raw[0] == '$' {
		opener = strings.IndexByte(raw[1:], '$') + len("$$")
	}
	place := p.inner
	place.advance(p.text, int(t.start)+opener)
	inside := stream{script: p.unquoted(&t), shift: p.shift + p.origin + int(t.start) + opener, cursor: cursor{line: place.line, column: place.column}}

	outer, tokens, text, next, delimiter := p.stream, p.tokens, p.text, p.at, p.delimiter
	p.stream, p.tokens, p.spare, p.delimiter = inside, p.spare[:0], nil, ""
	read()
	p.stream, p.tokens, p.spare, p.text, p.at, p.delimiter = outer, tokens, p.tokens, text, next, delimiter
}

// toEnd reads statements to the end of the script or batch.
func (p *Parser) toEnd() (list []*Parsed) {
	for list = p.body(); p.ready() && !p.is("create") && !p.is("alter"); list = append(list, p.body()...) {
		p.read() // a stray END or ELSE
		list = append(list, p.keep())
	}
	return list
}
