package mysql

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

var dialect, _ = engine.Named("mysql")

type token struct {
	word       string // of a keyword, number or symbol, in lower case
	name       string // of anything that may be a name, unquoted and in lower case
	start, end int
	partner    int  // of "(": the index of its ")"
	claimed    bool // a node has taken it for its position
}

// A cursor walks a statement's tokens, to find where each node of vitess's tree stands.
type cursor struct {
	tokens []token
	at     int
	open   []int // the parentheses not yet closed, while loading
}

// load reads the tokens, and reports whether the statement is one for vitess.
func (c *cursor) load(text string) bool {
	c.tokens, c.at, c.open = c.tokens[:0], 0, c.open[:0]
	for t := range sql.Tokens(text, dialect) {
		next := token{start: t.Offset, end: t.Offset + len(t.Text)}
		switch t.Kind {
		case sql.WordToken:
			if strings.ContainsAny(t.Text, "${") { // a variable
				return false
			}
			if next.name = strings.ToLower(t.Text); c.word(c.end()-1) != "." {
				next.word = next.name
			}
		case sql.QuotedToken:
			next.name = strings.ToLower(t.Text[1 : len(t.Text)-1])
		case sql.SymbolToken, sql.NumberToken:
			next.word = t.Text
		case sql.BrokenToken:
			return false
		default:
		}
		if !c.admit(next.word) {
			return false
		}
		c.tokens = append(c.tokens, next)
	}
	return len(c.open) == 0 && slices.ContainsFunc(c.tokens, func(t token) bool {
		return t.word == "select" || t.word == "update" || t.word == "delete"
	})
}

// admit pairs parentheses, and turns away early what is mere data or what vitess would misread.
func (c *cursor) admit(word string) bool {
	before := c.word(c.end() - 1)
	if c.end() == 0 && !slices.Contains([]string{"select", "with", "(", "insert", "replace", "update", "delete", "create"}, word) {
		return false
	}
	switch word {
	case "(":
		c.open = append(c.open, c.end())
		return len(c.open) <= maxNesting && before != "rollup" && before != "cube" // which vitess takes for functions
	case ")":
		last := len(c.open) - 1
		if last >= 0 {
			c.tokens[c.open[last]].partner, c.open = c.end(), c.open[:last]
		}
		return last >= 0
	case "values", "value": // rows, unless it is the function of ON DUPLICATE KEY UPDATE
		return c.word(0) != "insert" && c.word(0) != "replace" || len(c.open) > 0 || before == "=" || c.count("select") > 0
	case "join", "outer": // vitess takes these words for aliases
		return !slices.Contains([]string{"full", "semi", "anti", "for"}, before)
	case "+": // vitess drops a sign, and the value would pass for a plain copy
		return !slices.Contains([]string{"select", "all", "distinct", ",", "(", "="}, before)
	case "order", "group": // in an index hint, they would lead the cursor astray
		return before != "for"
	}
	return word != ";" && word != "minus"
}

// withoutComments blanks out all that is not a token, so that both lexers agree on what is a comment.
func (c *cursor) withoutComments(text string) string {
	var clean []byte
	done := 0
	blank := func(end int) {
		for i := done; i < end; i++ {
			if b := text[i]; b != ' ' && b != '\n' && b != '\t' && b != '\r' {
				if clean == nil {
					clean = []byte(text)
				}
				clean[i] = ' '
			}
		}
	}
	for i := range c.tokens {
		blank(c.tokens[i].start)
		done = c.tokens[i].end
	}
	if blank(len(text)); clean == nil {
		return text
	}
	return string(clean)
}

func (c *cursor) end() int { return len(c.tokens) }

func (c *cursor) word(i int) string {
	if i < 0 || i >= len(c.tokens) {
		return ""
	}
	return c.tokens[i].word
}

func (c *cursor) count(word string) (n int) {
	for i := range c.tokens {
		if c.tokens[i].word == word {
			n++
		}
	}
	return n
}

// span covers the tokens from first to before end.
func (c *cursor) span(first, end int) sql.Span {
	require(first < end)
	return sql.Span{Start: int32(c.tokens[first].start), End: int32(c.tokens[end-1].end)}
}

func (c *cursor) take(words ...string) bool {
	found := slices.Contains(words, c.word(c.at))
	if found {
		c.at++
	}
	return found
}

// seek moves past the next of these words.
func (c *cursor) seek(words ...string) {
	for !c.take(words...) {
		c.at++
		require(c.at < c.end())
	}
}

// seekName moves past the next mention of a name, and gives its span.
func (c *cursor) seekName(name sql.Name) sql.Span {
	for !c.hasName(c.at, name) {
		c.at++
		require(c.at < c.end())
	}
	first := c.at
	c.at += 2*len(name) - 1
	return c.span(first, c.at)
}

// hasName reports whether the whole of the dotted name at i is this one.
func (c *cursor) hasName(i int, name sql.Name) bool {
	end := i + 2*len(name) - 1
	if end > c.end() {
		return false
	}
	for n, part := range name {
		if c.tokens[i+2*n].name != part || n > 0 && c.word(i+2*n-1) != "." {
			return false
		}
	}
	return c.word(i-1) != "." && c.word(end) != "."
}

func (c *cursor) opensQuery(i int) bool {
	return c.word(i) == "(" && (c.word(i+1) == "select" || c.word(i+1) == "with")
}

// expressionEnd gives the index of the token that ends the expression at the cursor, with its alias if it has no AS.
func (c *cursor) expressionEnd() int {
	for i := c.at; i < c.end(); i++ {
		switch c.tokens[i].word {
		case "(":
			i = c.tokens[i].partner
		case "left", "right":
			if c.word(i+1) != "(" {
				return i
			}
		case ",", ")", "as", "from", "where", "group", "having", "window", "order", "limit", "union", "for", "lock", "into",
			"on", "using", "join", "inner", "cross", "natural", "straight_join", "set", "asc", "desc", "with":
			return i
		}
	}
	return c.end()
}
