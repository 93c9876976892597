package sql

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// maxStatement bounds one statement's text, after its variables are filled in.
const maxStatement = 64 << 20

// A Parser reads the statements of a script one at a time. It can be reused, and its zero value is ready for Reset.
type Parser struct {
	// Vars gives the value of what stands inside ${...} or {{ ... }}. It is asked as each statement is reached.
	Vars func(name string) (string, bool)
	// Skim reads only DDL, USE and SET, without their queries. Other statements may have a nil Statement.
	Skim bool
	// Dependencies fills Parsed.Dependencies.
	Dependencies bool
	// Frontend, if set, gets each statement first.
	Frontend func(text string) (Statement, bool)

	grammar
	script  string
	resume  int    // where the next chunk starts in the script
	origin  int    // where the text of this one does
	pending string // what is left of a text whose variables held several statements
	cursor  cursor // in the script
	inner   cursor // in the chunk's text
	cut     bool   // the statement is being read again, without the prose after it
	parsed  Parsed
}

// Parsed is one statement. It and its tree are valid until the next is read; the strings in them stay valid.
type Parsed struct {
	Statement            Statement    // nil with Err
	Text                 string       // from the first token to the last, variables filled in; spans index it
	Offset, Line, Column int          // in the script; Line and Column count from 1
	Routine              *Routine     // whose body it is in
	Loose                []string     // unknown variables that stand for whole clauses
	Dependencies         []Dependency // of DDL, if Parser.Dependencies asks for them
	Err                  *Error
}

// An Error says why a statement was not understood, and where in the script.
type Error struct {
	Line, Column int
	Code         string // one of graph's gap codes
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// InternalFault starts the message of a gap that is our fault and not the input's.
const InternalFault = "Riverhead failed on this statement: "

// A cursor turns ascending offsets into lines and columns.
type cursor struct{ offset, line, column int }

func (c *cursor) advance(text string, offset int) {
	passed := text[min(c.offset, offset):offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.line, c.column, passed = c.line+strings.Count(passed, "\n"), 1, passed[last+1:]
	}
	c.offset, c.column = max(offset, c.offset), c.column+utf8.RuneCountInString(passed)
}

// Reset starts on a script.
func (p *Parser) Reset(text string, d *engine.Engine) {
	if p.words == nil {
		p.words = new(dictionary)
	}
	p.script, p.resume, p.pending, p.cursor = text, 0, "", cursor{line: 1, column: 1}
	p.dialect, p.delimiter, p.versioned, p.tokens, p.at = d, "", false, p.tokens[:0], 0
	p.routine, p.blocks, p.explainsSet, p.broken = nil, 0, false, 0
}

// Next gives the next statement, or nil at the end.
func (p *Parser) Next() *Parsed {
	p.recycle()
	p.parsed, p.cut = Parsed{}, false
	for len(p.tokens) == 0 || p.done() {
		if p.pending != "" {
			p.lex(p.pending)
			continue
		}
		p.resume = p.blank(p.script, p.resume)
		if p.resume >= len(p.script) {
			p.script, p.text = "", ""
			return nil
		}
		p.tokens = p.tokens[:0]
		p.cursor.advance(p.script, p.resume)
		if p.loadChunk() {
			return &p.parsed
		}
	}
	p.read()
	return &p.parsed
}

// loadChunk makes tokens of the script up to its next semicolon. It reports whether that text has instead been dealt
// with whole, as one result.
func (p *Parser) loadChunk() (finished bool) {
	start := p.resume
	if end := p.clientCommand(start); end > start {
		p.resume = end
		if p.parsed.Statement == nil {
			return false
		}
		p.whole(start, end)
		return true
	}
	rest := p.script[start:min(len(p.script), start+math.MaxInt32/2)]
	if start > 0 && p.script[start-1] == '\\' { // psql's \copy ends with its line
		rest = rest[:lineEnd(rest, 0)]
	}
	p.unclosed = p.unclosed[:0]
	first := *p.token(rest, 0)
	p.tokens = p.tokens[:0]
	if !p.canStart(&first, rest) {
		p.skipText(start)
		return true
	}
	// Sizing a statement up is far cheaper than making its tokens.
	scannable := p.Skim && p.delimiter == "" && !p.dialect.Brackets && p.dialect != engine.Oracle
	if scannable && !p.declares(&first) && !setsSchema(rest) && p.routine == nil {
		if end := skimEnd(p.dialect, rest, 0); end >= 0 {
			p.resume += end
			p.whole(start, p.resume)
			return true
		}
	}
	if len(rest) > maxStatement && !p.dialect.Brackets {
		if end := statementEnd(p.dialect, rest, 0); end > maxStatement {
			p.resume += end
			p.refuse(graph.GapLimit, fmt.Sprintf("the statement is longer than %d MB", maxStatement>>20))
			return true
		}
	}
	p.headOnly, p.skim = scannable, p.Skim
	versioned := p.versioned
	end := p.chunk(rest, 0)
	p.text, p.at, p.origin, p.resume = rest[:end], 0, start, start+end
	p.inner = cursor{line: p.cursor.line, column: p.cursor.column}
	if p.Vars != nil && hasVariable(p.text) {
		filled, ok := substitute(p.text, p.Vars)
		if !ok {
			p.tokens = p.tokens[:0]
			p.refuse(graph.GapLimit, "its variables refer to themselves, or expand too far")
			return true
		}
		if filled != p.text {
			p.versioned = versioned
			p.lex(filled)
		}
	}
	return false
}

// lex makes tokens of a text that is not the script's own.
func (p *Parser) lex(text string) {
	if p.pending != "" {
		p.inner.advance(p.text, len(p.text))
		p.inner.offset = 0
	}
	end := p.chunk(text, 0)
	p.text, p.pending, p.at = text[:end], text[end:], 0
}

// declares reports whether a statement that starts with a token can bear on the catalog or on later names.
func (p *Parser) declares(first *token) bool {
	switch first.text {
	case "select", "insert", "with", "from", "update", "delete", "merge", "explain", "(":
		return false
	case "replace": // REPLACE TABLE, where there is no REPLACE INTO
		return !p.dialect.HashComments
	}
	return true
}

func (p *Parser) whole(start, end int) {
	p.parsed.Text, p.parsed.Offset, p.parsed.Line, p.parsed.Column = p.script[start:end], start, p.cursor.line, p.cursor.column
}

func (p *Parser) refuse(code, message string) {
	p.whole(p.cursor.offset, p.cursor.offset)
	p.parsed.Err = &Error{Line: p.cursor.line, Column: p.cursor.column, Code: code, Message: message}
}

// read parses the statement at the next token.
func (p *Parser) read() {
	p.first, p.base = p.at, p.tok().start
	p.inner.advance(p.text, int(p.base))
	out := &p.parsed
	out.Offset, out.Line, out.Column, out.Routine = p.origin+int(p.base), p.inner.line, p.inner.column, p.routine
	defer p.finish()

	if p.Frontend != nil && !p.Skim && p.routine == nil {
		last := len(p.tokens) - lookahead
		if statement, ok := p.Frontend(p.text[p.base:p.tokens[last-1].end]); ok {
			out.Statement, p.at = statement, last
			return
		}
	}
	explained := p.explainsSet && !p.is("end")
	if p.looseVariable() {
		out.Statement, p.continues = &Other{Verb: "variable"}, true
	} else if out.Statement = p.statement(); explained {
		out.Statement = &Explain{Verb: "explain", Statement: out.Statement}
	}
	if p.Dependencies {
		out.Dependencies = p.dependencies(out.Statement, p.first)
	}
	if !p.done() && !p.continues && (!p.startsAnother() || p.lacksUnion(out.Statement)) {
		p.fail("the end of the statement")
	}
}

// startsAnother reports whether a semicolon is missing before the token at hand.
func (p *grammar) startsAnother() bool {
	if p.tok().role&opener == 0 {
		return false
	}
	if p.dialect.Brackets || p.blocks > 0 && isAny(p.peek(0), "end", "else", "until") || p.is("end") && p.dialect == engine.Flink {
		return true
	}
	return p.startsLine() && !isAny(p.peek(0), "from", "values", "table", "map", "reduce", "end", "else", "when", "case", "if", "for",
		"count", "replace", "comment", "desc") && p.peek(1) != "," && p.peek(1) != "." && p.peek(1) != "("
}

// lacksUnion reports whether the SELECT at hand may be meant for the write before it, which would then lose a source.
func (p *grammar) lacksUnion(s Statement) bool {
	if !p.is("select") || p.dialect.Brackets || strings.Count(p.text[p.ahead(-1).end:p.tok().start], "\n") > 1 {
		return false
	}
	switch s := s.(type) {
	case *Insert:
		return s.Query != nil && s.Query.Values == nil
	case *CreateTable:
		return s.HasQuery
	}
	return false
}

// finish completes the result, and turns a failure into its error.
func (p *Parser) finish() {
	out := &p.parsed
	switch f := recover().(type) {
	case nil:
	case failure:
		if f.code == graph.GapSyntax && p.cutBeforeProse(int(p.tokens[f.token].start)) {
			return
		}
		at := p.inner
		at.advance(p.text, min(int(p.tokens[f.token].start), len(p.text)))
		out.Statement, out.Err = nil, &Error{Line: at.line, Column: at.column, Code: f.code, Message: f.message}
		p.recover(f.token)
	default: // our fault, which must not cost the other statements
		out.Statement, out.Err = nil, &Error{Line: out.Line, Column: out.Column, Code: graph.GapUnsupported, Message: InternalFault + fmt.Sprint(f)}
		p.at = len(p.tokens) - lookahead
	}
	out.Text, out.Loose = p.text[p.base:p.tokens[max(p.first, p.at-1)].end], p.loose
	switch {
	case p.readsInput:
		p.resume = inlineDataEnd(p.script, p.resume)
	case p.wholeBatch:
		p.resume = p.batchEnd(p.resume)
	}
	if p.blocks == 0 && !p.continues {
		p.routine = nil
	}
}

// giveBack has the chunk's text from an offset on read again as script, if no variable has changed it.
func (p *Parser) giveBack(offset int) bool {
	if p.pending != "" || !strings.HasSuffix(p.script[:p.resume], p.text[offset:]) {
		return false
	}
	p.resume -= len(p.text) - offset
	return true
}

// cutBeforeProse reads a failed statement again without the prose that follows it, if any does.
func (p *Parser) cutBeforeProse(failed int) bool {
	if p.cut {
		return false
	}
	end := int(p.base) + p.proseStart(p.text[p.base:], min(failed, len(p.text))-int(p.base))
	if end == int(p.base) || !p.giveBack(end) {
		return false
	}
	p.text, p.at, p.cut = p.text[:end], 0, true
	p.chunk(p.text, int(p.base))
	p.recycle()
	p.parsed = Parsed{}
	p.read()
	return true
}

// recover goes on after a failure: at a later line that plainly starts a statement, or else after the semicolon.
func (p *Parser) recover(failed int) {
	last := len(p.tokens) - lookahead
	branches := isAny(p.tokens[p.first].text, "from", "with", "merge")
	for p.at = min(max(failed, p.first+1), last); p.at < last; p.at++ {
		if p.endsStatement() && (p.is("create") || p.is("insert") && !branches) {
			return
		}
	}
}

// batchEnd gives the end of a routine that holds semicolons: a line with / or GO, or else the next CREATE.
func (p *Parser) batchEnd(i int) int {
	if !strings.HasSuffix(p.text, ";") {
		return i
	}
	for i < len(p.script) {
		end := lineEnd(p.script, i)
		line := strings.ToLower(strings.TrimSpace(p.script[i:end]))
		switch {
		case line == "/" || line == "go" || (p.dialect == engine.Postgres || p.dialect == engine.ODPS) && (line == "end;" || line == "end"):
			return end
		case strings.HasPrefix(line, "create or ") || strings.HasPrefix(line, "create proc"):
			return i
		}
		i = end + 1
	}
	return len(p.script)
}
