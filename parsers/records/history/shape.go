package history

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A Shape is what stays the same in a script from run to run: its words, without comments, settings and those
// literals that cannot change its lineage.
type Shape struct {
	Hash   uint64
	Target string // the first table that it seems to write, for naming it
	Inert  bool   // it only reads, describes or drops, so it has no lineage
	Reads  bool   // it is Inert, but a query in it names a table, and so uses it
	Local  bool   // it may change its session, with USE or a temporary table
}

// Name names a job that no scheduler has named.
func (s Shape) Name() string {
	target := s.Target
	if target == "" || s.Reads {
		target = "query"
	}
	return fmt.Sprintf("%s#%012x", target, s.Hash>>16)
}

// IsNamedByShape reports whether a job's name ends in a Shape's, so that all its runs have the same lineage.
func IsNamedByShape(job string) bool {
	hash := job[strings.LastIndexByte(job, '#')+1:]
	return len(hash) == 12 && hash != job && strings.Trim(hash, "0123456789abcdef") == ""
}

// A Shaper finds the shapes of scripts. It reuses its memory.
type Shaper struct {
	Dialect *engine.Engine
	out     []byte
	target  []byte
	writes  bool
	reads   bool
	local   bool
	statement
}

// statement is what a Shaper knows of the statement that it is in.
type statement struct {
	start       int // in out
	words       int
	verb, last  role // of the first word and of the latest
	seen        role // of all words
	naming      bool // the target is being read
	depth       int
	clauseDepth int  // that of an open PARTITION (...), else 0
	inKeys      bool // after BY, at keysDepth
	keysDepth   int
	row, before int // where the last two rows of VALUES start in out
}

// Of gives the shape of a script. Scripts have different shapes if their contexts differ, such as the database of
// their bare names.
func (s *Shaper) Of(script string, context ...string) Shape {
	s.out, s.target, s.writes, s.reads, s.local = s.out[:0], s.target[:0], false, false, false
	for _, part := range context {
		s.out = append(appendLower(s.out, part), 0)
	}
	s.statement = statement{start: len(s.out)}
	hasVariables := strings.Contains(script, "${")
	for token := range sql.Tokens(script, s.Dialect) {
		switch token.Kind {
		case sql.WordToken, sql.QuotedToken:
			s.word(token)
		case sql.StringToken, sql.NumberToken:
			s.literal(token)
		case sql.BrokenToken:
			s.writes = true
		default:
			if token.Text == ";" {
				s.endStatement(hasVariables)
			} else {
				s.symbol(token.Text)
			}
		}
	}
	s.endStatement(hasVariables)
	return Shape{Hash: xxhash.Sum64(s.out), Target: string(s.target), Inert: !s.writes, Reads: !s.writes && s.reads, Local: s.local}
}

func (s *Shaper) word(token sql.Token) {
	start := len(s.out)
	var is role
	if token.Kind == sql.QuotedToken {
		s.out = appendLower(s.out, token.Text[1:max(1, len(token.Text)-1)])
	} else {
		s.out = appendLower(s.out, token.Text)
		is = roleOf(s.out[start:])
	}
	if is&constant != 0 {
		s.out = s.out[:start]
		s.placeholder()
		return
	}
	afterDot := bytes.HasSuffix(s.out[:start], []byte(". "))
	s.naming = s.naming && afterDot ||
		len(s.target) == 0 && s.last&beforeTarget != 0 && is&(beforeTarget|write) == 0 && s.seen&write != 0
	if s.naming {
		if afterDot {
			s.target = append(s.target, '.')
		}
		s.target = append(s.target, s.out[start:]...)
	}
	if s.words++; s.words == 1 {
		s.verb = is
	} else if s.words == 2 && is&container != 0 {
		s.verb = inert
	}
	if is&(by|query) != 0 {
		s.inKeys, s.keysDepth = is&by != 0, s.depth
	}
	s.last, s.seen = is, s.seen|is
	s.out = append(s.out, ' ')
}

func (s *Shaper) literal(token sql.Token) {
	isOption := s.verb&define != 0 && s.seen&query == 0 && s.clauseDepth == 0
	switch {
	case s.verb&setting != 0, s.seen&pivot != 0,
		token.Kind == sql.StringToken && (isOption || s.last&beforeName != 0):
		s.out, s.last = append(appendUndated(s.out, token.Text), ' '), s.last&^beforeTarget
	case token.Kind == sql.NumberToken && s.inKeys && s.depth == s.keysDepth && (s.ends("by ") || s.ends(", ")):
		s.out = append(append(s.out, token.Text...), ' ') // GROUP BY 1
	default:
		s.placeholder()
	}
}

// placeholder stands for a literal, and for a whole list of them after IN.
func (s *Shaper) placeholder() {
	if s.ends(" in ( ? , ") {
		s.out = s.out[:len(s.out)-len(", ")]
	} else {
		s.out = append(s.out, "? "...)
	}
}

func (s *Shaper) symbol(text string) {
	switch text {
	case "(":
		if s.depth++; s.ends("partition ") {
			s.clauseDepth = s.depth
		}
		s.before, s.row = s.row, len(s.out)
	case ")":
		if s.depth == s.clauseDepth {
			s.clauseDepth = 0
		}
		s.depth--
	}
	s.out = append(append(s.out, text...), ' ')
	if text == ")" && s.last&values != 0 && s.before > 0 && s.row-s.before == len(s.out)-s.row+len(", ") &&
		bytes.HasPrefix(s.out[s.before:], s.out[s.row:]) {
		s.out, s.row = s.out[:s.row-len(", ")], s.before // one row stands for all that are like it
	}
}

func (s *Shaper) ends(text string) bool {
	return len(s.out) >= len(text) && string(s.out[len(s.out)-len(text):]) == text
}

func (s *Shaper) endStatement(hasVariables bool) {
	switch {
	case s.verb&setting != 0 && !hasVariables && s.seen&namespace == 0:
		s.out = s.out[:s.start]
	case len(s.out) > s.start:
		s.out = append(s.out, ';')
		s.writes = s.writes || !s.isInert()
		s.reads = s.reads || s.verb&query != 0 && s.seen&from != 0
		s.local = s.local || s.seen&local != 0
	}
	s.statement = statement{start: len(s.out)}
}

func (s *Shaper) isInert() bool {
	switch {
	case s.verb&explain != 0:
		return s.seen&analyze == 0 || s.seen&write == 0
	case s.verb&query != 0:
		return s.seen&write == 0
	case s.verb&alter != 0:
		return s.seen&partition != 0 && s.seen&reshape == 0
	}
	return s.verb&(inert|setting) != 0
}

func appendLower(out []byte, text string) []byte {
	start := len(out)
	out = append(out, text...)
	for i, c := range out[start:] {
		if 'A' <= c && c <= 'Z' {
			out[start+i] = c + 'a' - 'A'
		}
	}
	return out
}
