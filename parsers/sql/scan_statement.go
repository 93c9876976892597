package sql

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// statementEnd finds the next semicolon without making tokens. It gives -1 if a quote or comment is never closed.
func statementEnd(d *engine.Engine, text string, i int) int { return scanStatement(d, text, i, false) }

// skimEnd is statementEnd, but also gives -1 where a missing semicolon may hide a statement that Skim must read.
func skimEnd(d *engine.Engine, text string, i int) int { return scanStatement(d, text, i, true) }

func scanStatement(d *engine.Engine, text string, i int, skims bool) int {
	for {
		if i = nextStop(text, i); i >= len(text) {
			return len(text)
		}
		switch c := text[i]; {
		case c == ';':
			return i + 1
		case d.WideMarks && strings.HasPrefix(text[i:], wideSemicolon):
			return i + len(wideSemicolon)
		case wordBytes[c]:
			if skims && opensDeclaration(text[i-len("cr"):]) {
				return -1
			}
			i++
			continue
		}
		end := quotedEnd(d, text, i)
		if end == i {
			end = commentEnd(d, text, i)
		}
		if end < 0 {
			return -1
		}
		i = max(end, i+1)
	}
}

// opensDeclaration reports whether a line starts with a word that may open DDL, USE or SET.
func opensDeclaration(line string) bool {
	return len(line) >= len("use x") &&
		(startsWithWord(line, "create") || startsWithWord(line, "alter") || startsWithWord(line, "use") || startsWithWord(line, "set"))
}

// The search is an automaton, so that it has no branch to guess at each line. A state is the place, in a byte's word of
// steps, of the state that follows it.
const (
	inLine = 6 * iota
	atLineStart
	afterC
	afterA
	afterU
	afterS
	beforeE // after CR or US
	beforeT // after AL or SE
	stopped
)

var steps = func() (words [256]uint64) {
	letters := map[[2]int]uint64{
		{atLineStart, 'c'}: afterC, {afterC, 'r'}: beforeE, {atLineStart, 'u'}: afterU, {afterU, 's'}: beforeE, {beforeE, 'e'}: stopped,
		{atLineStart, 'a'}: afterA, {afterA, 'l'}: beforeT, {atLineStart, 's'}: afterS, {afterS, 'e'}: beforeT, {beforeT, 't'}: stopped,
	}
	for from, to := range letters {
		words[from[1]] |= to << from[0]
		words[from[1]-'a'+'A'] |= to << from[0]
	}
	for c := range words {
		if words[c] |= stopped << stopped; c <= ' ' {
			words[c] |= atLineStart << atLineStart
		}
	}
	for state := inLine; state < stopped; state += atLineStart {
		words['\n'] |= atLineStart << state
		for _, c := range []byte(";'\"`[$-#/{" + wideSemicolon[:1]) {
			words[c] |= stopped << state
		}
	}
	return words
}()

// nextStop gives the offset of the next byte that may end a statement or open a quote or comment, or of the third letter
// of a line that may open a declaration.
func nextStop(text string, i int) int {
	var state uint64
	for ; i >= 0 && i <= len(text)-8; i += 8 {
		s := text[i : i+8]
		after := steps[s[1]] >> (steps[s[0]] >> (state & 63) & 63)
		after = steps[s[3]] >> (steps[s[2]] >> (after & 63) & 63)
		after = steps[s[5]] >> (steps[s[4]] >> (after & 63) & 63)
		if after = steps[s[7]] >> (steps[s[6]] >> (after & 63) & 63); after&63 == stopped {
			break
		}
		state = after
	}
	for ; i < len(text); i++ {
		if state = steps[text[i]] >> (state & 63); state&63 == stopped {
			break
		}
	}
	return i
}
