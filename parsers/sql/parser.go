package sql

import (
	"fmt"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/slab"
)

// maxDepth bounds how deep expressions and queries may nest.
const maxDepth = 1000

// A grammar reads the tokens of one chunk.
type grammar struct {
	lexer
	text  string // that the tokens index
	at    int    // the next token
	first int    // the first token of the statement
	base  int32  // its offset, from which spans count
	depth int
	skim  bool

	into        *selectInto
	aliased     []Item // the expressions that have been given a name in the blocks still open
	inModel     bool   // a subscript picks a cell
	inMerge     bool   // a second ON is the MERGE's own
	explainsSet bool   // the statements up to END are only explained
	wholeBatch  bool   // the statement runs on past its semicolons, to the end of the batch
	readsInput  bool   // rows of data follow the statement
	loose       []string
	continues   bool // the statement just read needs no terminator, as with BEGIN
	program

	exprs     slab.Of[Expr]
	names     slab.Of[nameNode]
	exprLists slab.Of[*Expr]
	strings   slab.Of[string]
	items     slab.Of[Item]
	queries   slab.Of[Query]
	selects   slab.Of[Select]
	sources   slab.Of[Source]
	fromLists slab.Of[*Source]
	extras    slab.Of[Extra]
	overs     slab.Of[Window]
	branches  slab.Of[Branch]
	ctes      slab.Of[CTE]
	columns   slab.Of[ColumnDef]
	creates   slab.Of[CreateTable]
}

func (p *grammar) recycle() {
	p.exprs.Reset()
	p.names.Reset()
	p.exprLists.Reset()
	p.strings.Reset()
	p.items.Reset()
	p.queries.Reset()
	p.selects.Reset()
	p.sources.Reset()
	p.fromLists.Reset()
	p.extras.Reset()
	p.overs.Reset()
	p.branches.Reset()
	p.ctes.Reset()
	p.columns.Reset()
	p.creates.Reset()
	p.aliased, p.inModel = p.aliased[:0], false
	p.wholeBatch = false
	p.depth, p.into, p.loose, p.continues, p.inMerge, p.readsInput = 0, nil, nil, false, false, false
}

// A failure is the panic that abandons a statement.
type failure struct {
	token         int
	code, message string
}

func (p *grammar) fail(wanted string) {
	panic(failure{p.at, graph.GapSyntax, "expected " + wanted + ", found " + p.describe(p.tok())})
}

// describe names a token for a message. It never shows a string, which may be a password.
func (p *grammar) describe(t *token) string {
	text := p.raw(t)
	switch {
	case t.kind == endToken:
		return "the end of the statement"
	case t.kind == stringToken:
		return "a string"
	case t.kind == quotedToken && text[0] == '"':
		return "a name in double quotes"
	case t.kind == brokenToken && strings.ContainsAny(text, "'\"`[$"):
		return "a quote that is never closed"
	case t.kind == brokenToken && (text == "/" || text == "{"):
		return "a comment that is never closed"
	case t.kind == brokenToken:
		text = string([]rune(p.text[t.start:min(int(t.start)+4, len(p.text))])[:1])
	}
	return fmt.Sprintf("%.40q", text)
}

func (p *grammar) enter() {
	if p.depth++; p.depth > maxDepth {
		panic(failure{p.at, graph.GapLimit, fmt.Sprintf("the statement nests more than %d levels deep", maxDepth)})
	}
}

func (p *grammar) tok() *token         { return &p.tokens[p.at] }
func (p *grammar) ahead(n int) *token  { return &p.tokens[p.at+n] }
func (p *grammar) peek(n int) string   { return p.tokens[p.at+n].text }
func (p *grammar) is(text string) bool { return p.tokens[p.at].text == text }
func (p *grammar) done() bool          { return p.tokens[p.at].kind == endToken }
func (p *grammar) raw(t *token) string { return p.text[t.start:t.end] }
func (p *grammar) touches(n int) bool  { return p.ahead(n).start == p.ahead(n-1).end }
func (p *grammar) startsLine() bool    { return startsLine(p.text, int(p.tok().start)) }
func (p *grammar) isName(n int) bool   { k := p.ahead(n).kind; return k == wordToken || k == quotedToken }
func (p *grammar) isString(n int) bool { return p.ahead(n).kind == stringToken }
func (p *grammar) since(first int) Span {
	return Span{p.tokens[first].start - p.base, p.tokens[max(first, p.at-1)].end - p.base}
}

func (p *grammar) next() *token {
	if p.done() {
		p.fail("more")
	}
	p.at++
	return &p.tokens[p.at-1]
}

// take passes a token if it is there.
func (p *grammar) take(text string) bool {
	if p.tokens[p.at].text != text {
		return false
	}
	p.at++
	return true
}

// takePair passes two words if both are there.
func (p *grammar) takePair(first, second string) bool {
	if p.tokens[p.at].text != first || p.tokens[p.at+1].text != second {
		return false
	}
	p.at += 2
	return true
}

// takeAll passes a few words if they are all there.
func (p *grammar) takeAll(words ...string) bool {
	for i, word := range words {
		if p.peek(i) != word {
			return false
		}
	}
	p.at += len(words)
	return true
}

// takeAny passes one of the words if it is there.
func (p *grammar) takeAny(words ...string) bool {
	if isAny(p.peek(0), words...) {
		p.at++
		return true
	}
	return false
}

// takeEach passes any number of the words.
func (p *grammar) takeEach(words ...string) {
	for isAny(p.peek(0), words...) {
		p.at++
	}
}

func isAny(text string, words ...string) bool {
	for _, word := range words {
		if text == word {
			return true
		}
	}
	return false
}

func (p *grammar) want(text string) {
	if own := p.tok().text; len(own) == 1 && len(text) == 1 && own[0] == text[0] || own == text {
		p.at++
		return
	}
	if wordBytes[text[0]] {
		p.fail(strings.ToUpper(text))
	}
	p.fail(`"` + text + `"`)
}

// after gives the token after the brackets that open n tokens ahead.
func (p *grammar) after(n int) *token {
	if partner := p.ahead(n).partner; partner > 0 {
		return &p.tokens[partner+1]
	}
	return &p.tokens[len(p.tokens)-1]
}

// skip passes a token that cannot bear on lineage, or brackets full of them.
func (p *grammar) skip() {
	t := p.tok()
	switch {
	case t.kind == brokenToken || t.text == ")":
		p.fail("the rest of the statement")
	case t.text == "(" && t.partner == 0:
		p.at = len(p.tokens) - lookahead
		p.fail(`")"`)
	case t.partner > 0:
		p.skipTo(int(t.partner))
	}
	p.next()
}

// skipTo passes tokens that cannot bear on lineage. A query among them would.
func (p *grammar) skipTo(end int) {
	for ; p.at < end; p.at++ {
		if p.is("select") && p.ahead(1).kind != markToken && !p.skim || p.tok().kind == brokenToken {
			p.fail("no query here")
		}
	}
}

func (p *grammar) skipBrackets() {
	if p.is("(") {
		p.skip()
	}
}

// open passes "(" and gives the index of its ")".
func (p *grammar) open() int {
	partner := int(p.tok().partner)
	if p.want("("); partner == 0 {
		return len(p.tokens) - lookahead
	}
	return partner
}

// close passes whatever is left before a ")", and it.
func (p *grammar) close(partner int) {
	p.skipTo(partner)
	p.want(")")
}

// passBrackets passes brackets whatever they hold, even a query.
func (p *grammar) passBrackets() {
	p.at = p.open()
	p.want(")")
}
