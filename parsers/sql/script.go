package sql

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/internal/slab"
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
	// Audit fills that of each statement, from the next Reset on.
	Audit bool
	// Frontend, if set, gets each statement first.
	Frontend func(text string) (Statement, bool)
	// Dynamic says that a program built the text, so that ? and :name stand for values that it is given.
	Dynamic bool

	grammar
	stream
	cut    bool // the statement is being read again, without the prose after it
	parsed Parsed

	pieces    []*Parsed // of the last statement, if it holds others
	served    int       // how many of them Next has given
	strays    []*Parsed // read between the statements of a block, and not yet in its body
	innermost *Block
	spare     []token // for a body in quotes
	kept      slab.Of[Parsed]
	lists     slab.Of[*Parsed]
}

// A stream is a script, or a body in quotes within one, and how far it has been read.
type stream struct {
	script     string
	shift      int    // where it starts in the outermost script
	resume     int    // where the next chunk starts in it
	origin     int    // where the text of this one does
	pending    string // what is left of a text whose variables held several statements
	cursor     cursor // in the script
	inner      cursor // in the chunk's text
	batchEnded bool   // GO, / or a chosen delimiter follows the chunk
}

// Parsed is one statement. It and its tree are valid until the next is read; the strings in them stay valid.
type Parsed struct {
	Statement            Statement    // nil with Err
	Text                 string       // from the first token to the last, variables filled in; spans index it
	Offset, Line, Column int          // in the script; Line and Column count from 1
	Loose                []string     // unknown variables that stand for whole clauses
	Dependencies         []Dependency // of DDL, if Parser.Dependencies asks for them
	Err                  *Error
	Audit                *Audit

	lexed   string // Text, if unusual tells of it
	unusual []secret.Stretch
	base    int // of lexed, in their offsets
}

// Masked gives Text without its secrets, among them some known ones.
func (p *Parsed) Masked(known secret.Known) string {
	if p.Text != p.lexed {
		return known.Mask(p.Text)
	}
	return known.MaskBy(p.Text, p.unusual, p.base)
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
	p.stream = stream{script: text, cursor: cursor{line: 1, column: 1}}
	p.everyToken = p.Audit
	p.dialect, p.delimiter, p.versioned, p.tokens, p.at = d, "", false, p.tokens[:0], 0
	p.program = program{language: languageOf(d), dynamic: p.Dynamic, marks: p.marks[:0]}
	p.explainsSet, p.broken, p.pieces, p.strays, p.innermost = false, 0, p.pieces[:0], p.strays[:0], nil
}

// Next gives the next simple statement, or nil at the end. Of a block or routine it gives each statement inside, and
// the words between them as statements too, so that every token of the script is in one.
func (p *Parser) Next() *Parsed {
	if p.served >= len(p.pieces) {
		if whole := p.NextWhole(); len(p.pieces) == 0 {
			return whole
		}
	}
	p.served++
	return p.pieces[p.served-1]
}

// NextWhole gives the next statement with all that it holds, or nil at the end.
func (p *Parser) NextWhole() *Parsed {
	p.recycle()
	p.kept.Reset()
	p.lists.Reset()
	p.parsed, p.cut, p.pieces, p.served = Parsed{}, false, p.pieces[:0], 0
	for len(p.tokens) == 0 || p.done() {
		switch p.load() {
		case scriptEnded:
			p.script, p.text = "", ""
			return nil
		case readWhole:
			if p.parsed.Line > 0 {
				return &p.parsed
			}
		case tokensReady:
		}
	}
	if whole := p.compound(); whole != nil {
		return whole
	}
	if p.read(); p.Audit && p.parsed.Err == nil {
		p.parsed.Audit = p.audit()
	}
	if p.first == 0 && p.blocks == 0 {
		p.parsed.lexed, p.parsed.unusual, p.parsed.base = p.parsed.Text, p.unusualText, int(p.base)
	}
	return &p.parsed
}

// NextInBlock is NextWhole for a statement that was taken out of a block.
func (p *Parser) NextInBlock() *Parsed {
	p.blocks++
	defer func() { p.blocks-- }()
	return p.NextWhole()
}

// Release gives up the memory of the trees so far, so that they stay valid for as long as they are held.
func (p *Parser) Release() {
	*p = Parser{grammar: grammar{lexer: lexer{words: p.words, tokens: p.tokens[:0]}}, spare: p.spare}
}

type loaded uint8

const (
	tokensReady loaded = iota
	readWhole          // the text needed no tokens; its result, if it has one, is at hand
	scriptEnded
)

// load goes on to the next chunk.
func (p *Parser) load() loaded {
	if p.pending != "" {
		p.lex(p.pending)
		return tokensReady
	}
	if p.resume = p.blank(p.script, p.resume); p.resume >= len(p.script) {
		return scriptEnded
	}
	p.tokens, p.batchEnded = p.tokens[:0], false
	p.cursor.advance(p.script, p.resume)
	if p.loadChunk() {
		return readWhole
	}
	return tokensReady
}

// endsBatch reports whether a terminator ends more than a statement.
func endsBatch(terminator string) bool {
	return terminator != "" && terminator != ";" && terminator != wideSemicolon
}

// loadChunk makes tokens of the script up to its next semicolon. It reports whether that text has instead been dealt
// with whole, as one result.
func (p *Parser) loadChunk() (finished bool) {
	start := p.resume
	if end := p.clientCommand(start); end > start {
		p.resume = end
		if p.parsed.Statement != nil {
			p.whole(start, end)
		}
		return true
	}
	rest := p.script[start:min(len(p.script), start+math.MaxInt32/2)]
	if start > 0 && p.script[start-1] == '\\' { // psql's \copy ends with its line
		rest = rest[:lineEnd(rest, 0)]
	}
	p.unclosed = p.unclosed[:0]
	first := *p.token(rest, 0)
	p.tokens = p.tokens[:0]
	if p.blocks == 0 && !p.canStart(&first, rest) {
		p.skipText(start)
		return true
	}
	// Sizing a statement up is far cheaper than making its tokens.
	scannable := p.Skim && p.delimiter == "" && !p.dialect.OptionalSemicolons && (!p.dialect.SlashBatches || p.blocks > 0)
	if scannable && !p.declares(&first) && !setsSchema(rest) {
		if end := skimEnd(p.dialect, rest, 0); end >= 0 {
			p.resume += end
			p.whole(start, p.resume)
			return true
		}
	}
	if len(rest) > maxStatement && !p.dialect.OptionalSemicolons {
		if end := statementEnd(p.dialect, rest, 0); end > maxStatement {
			p.resume += end
			p.refuse(graph.GapLimit, fmt.Sprintf("the statement is longer than %d MB", maxStatement>>20))
			return true
		}
	}
	p.headOnly, p.skim = scannable && (p.language.NoRoutines || !p.mayDefineRoutine(rest)), p.Skim
	versioned := p.versioned
	end := p.chunk(rest, 0)
	p.text, p.at, p.origin, p.resume = rest[:end], 0, start, start+end
	if stop := int(p.tokens[p.last()].start); stop < end && p.terminatorEnd(rest, stop) == end {
		p.batchEnded = endsBatch(rest[stop:end])
	}
	p.inner = cursor{line: p.cursor.line, column: p.cursor.column}
	if p.Vars == nil {
		return false
	}
	if text := p.usualVariables(p.text); hasVariable(text) {
		filled, ok := substitute(text, p.Vars)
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
	case "select", "insert", "with", "from", "delete", "merge", "explain", "(":
		return false
	case "replace": // REPLACE TABLE, where there is no REPLACE INTO
		return !p.dialect.ReplaceInserts
	}
	return true
}

func (p *Parser) whole(start, end int) {
	p.parsed.Text, p.parsed.Offset, p.parsed.Line, p.parsed.Column = p.script[start:end], p.shift+start, p.cursor.line, p.cursor.column
}

func (p *Parser) refuse(code, message string) {
	p.whole(p.cursor.offset, min(max(p.resume, p.cursor.offset), len(p.script)))
	p.parsed.Err = &Error{Line: p.cursor.line, Column: p.cursor.column, Code: code, Message: message}
}

// start begins a result at the next token.
func (p *Parser) start() {
	p.first, p.base = p.at, p.tok().start
	p.inner.advance(p.text, int(p.base))
	p.parsed = Parsed{Offset: p.shift + p.origin + int(p.base), Line: p.inner.line, Column: p.inner.column}
	p.depth, p.into, p.captured, p.loose, p.continues, p.inMerge, p.readsInput, p.wholeBatch = 0, nil, nil, nil, false, false, false, false
	p.binds = p.blocks > 0 || p.dynamic || p.language.DollarVariables
}

// read parses the simple statement at the next token.
func (p *Parser) read() {
	p.start()
	out := &p.parsed
	if p.dialect.OptionalSemicolons {
		f := p.raise(p.unterminatedEnd())
		defer p.lower(&f)
	}
	defer p.finish()

	if p.Skim && (p.blocks > 0 || p.fences > 0) && !p.declares(p.tok()) && (!p.language.Batches || p.find(p.at, "into") == p.last() || p.is("insert")) {
		p.at = p.last()
		return
	}
	if p.Frontend != nil && !p.Skim && !p.binds {
		last := len(p.tokens) - lookahead
		if statement, ok := p.Frontend(p.text[p.base:p.tokens[last-1].end]); ok {
			out.Statement, p.at = statement, last
			return
		}
	}
	explained := p.explainsSet && !p.is("end")
	if p.looseVariable() {
		out.Statement, p.continues = &Other{Verb: "variable"}, true
	} else if out.Statement = p.simpleStatement(); explained {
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
	if p.dialect.OptionalSemicolons || p.blocks > 0 && isAny(p.peek(0), "end", "else", "until") || p.is("end") && p.dialect.StatementSets {
		return true
	}
	return p.startsLine() && !isAny(p.peek(0), "from", "values", "table", "map", "reduce", "end", "else", "when", "case", "if", "for",
		"count", "replace", "comment", "desc") && p.peek(1) != "," && p.peek(1) != "." && p.peek(1) != "("
}

// lacksUnion reports whether the SELECT at hand may be meant for the write before it, which would then lose a source.
func (p *grammar) lacksUnion(s Statement) bool {
	if !p.is("select") || p.dialect.OptionalSemicolons || strings.Count(p.text[p.ahead(-1).end:p.tok().start], "\n") > 1 {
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
	if p.cut || p.blocks > 0 || p.fences > 0 {
		return false
	}
	end := int(p.base) + p.proseStart(p.text[p.base:], min(failed, len(p.text))-int(p.base))
	if end == int(p.base) || !p.giveBack(end) {
		return false
	}
	p.text, p.at, p.cut = p.text[:end], 0, true
	p.chunk(p.text, int(p.base))
	p.recycle()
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

// batchEnd gives the end of a body that holds semicolons and is not read: a line with END, or else the next CREATE.
func (p *Parser) batchEnd(i int) int {
	if !strings.HasSuffix(p.text, ";") {
		return i
	}
	for i < len(p.script) {
		end := lineEnd(p.script, i)
		line := strings.ToLower(strings.TrimSpace(p.script[i:end]))
		switch {
		case line == "end;" || line == "end":
			return end
		case strings.HasPrefix(line, "create or ") || strings.HasPrefix(line, "create proc"):
			return i
		}
		i = end + 1
	}
	return len(p.script)
}
