package program

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/internal/slab"
)

// MaxDepth bounds how deep a program's brackets, blocks and chains of operators may nest.
const MaxDepth = 2000

// TokenKind says what a Token is.
type TokenKind uint8

// The kinds of token.
const (
	End TokenKind = iota
	Word
	Mark    // an operator or a bracket
	Literal // its Node is the value
	Newline
	Indent
	Dedent
)

// A Token is a piece of a program's text.
type Token struct {
	Text       string // empty for a Literal
	Node       *Node
	Line       int32
	Start      int32
	Partner    int32 // of an opening bracket, the index of the one that closes it
	Kind       TokenKind
	StartsLine bool
}

// A Cursor is what the parsers share: their place among the tokens, and the making of nodes.
type Cursor struct {
	Source string
	Tokens []Token
	At     int

	open  []int32
	depth int
	nodes slab.Of[Node]
	kids  slab.Of[*Node]
}

// Add appends a token, and pairs it if it is a bracket.
func (c *Cursor) Add(t Token) {
	if t.Kind == Mark && len(t.Text) == 1 {
		if mark := t.Text[0]; mark == '(' || mark == '[' || mark == '{' {
			c.open = append(c.open, int32(len(c.Tokens)))
		} else if last := len(c.open) - 1; last >= 0 && (mark == ')' || mark == ']' || mark == '}') {
			c.Tokens[c.open[last]].Partner, c.open = int32(len(c.Tokens)), c.open[:last]
		}
	}
	c.Tokens = append(c.Tokens, t)
}

// Innermost gives the bracket that is open after the tokens so far, or "".
func (c *Cursor) Innermost() string {
	if len(c.open) == 0 {
		return ""
	}
	return c.Tokens[c.open[len(c.open)-1]].Text
}

// Finish ends the tokens.
func (c *Cursor) Finish(line int32) {
	c.Tokens = append(c.Tokens, Token{Kind: End, Line: line, Start: int32(len(c.Source)), StartsLine: true})
}

// Ahead gives a token from the one at hand on, or the last.
func (c *Cursor) Ahead(n int) *Token { return &c.Tokens[max(0, min(c.At+n, len(c.Tokens)-1))] }

// Token gives the one at hand.
func (c *Cursor) Token() *Token { return &c.Tokens[c.At] }

// Is reports whether the token at hand has one of the texts.
func (c *Cursor) Is(texts ...string) bool {
	for _, text := range texts {
		if c.Tokens[c.At].Text == text {
			return true
		}
	}
	return false
}

// Take passes the token at hand if it has one of the texts.
func (c *Cursor) Take(texts ...string) bool {
	is := c.Is(texts...)
	if is {
		c.At++
	}
	return is
}

// Want passes a token that must be there.
func (c *Cursor) Want(text string) {
	if !c.Take(text) {
		c.Fail()
	}
}

// Next passes any token but the last.
func (c *Cursor) Next() *Token {
	if c.Token().Kind == End {
		c.Fail()
	}
	c.At++
	return &c.Tokens[c.At-1]
}

// Word passes a word that must be there.
func (c *Cursor) Word() string {
	if c.Token().Kind != Word {
		c.Fail()
	}
	return c.Next().Text
}

// Skip passes a token, or brackets with all that they hold.
func (c *Cursor) Skip() {
	partner := int(c.Next().Partner)
	c.At = max(c.At, partner+1)
}

// After gives the token after the brackets that open n tokens ahead.
func (c *Cursor) After(n int) *Token { return c.Ahead(max(c.At+n, int(c.Ahead(n).Partner)) + 1 - c.At) }

type failure struct{}

// Fail abandons the statement.
func (c *Cursor) Fail() { panic(failure{}) }

// Deeper counts levels of nesting, and gives how many there were for Restore.
func (c *Cursor) Deeper() int {
	if c.depth++; c.depth > MaxDepth {
		c.Fail()
	}
	return c.depth - 1
}

// Restore undoes Deeper.
func (c *Cursor) Restore(depth int) { c.depth = depth }

// Attempt gives what read makes, or nil with the cursor where it was.
func (c *Cursor) Attempt(read func() *Node) (n *Node) {
	at, depth := c.At, c.depth
	defer func() {
		if thrown := recover(); thrown == (failure{}) {
			n, c.At, c.depth = nil, at, depth
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	return read()
}

// Tolerate reads a statement. If that fails, it passes tokens until ends holds, and gives them as a Broken node.
func (c *Cursor) Tolerate(read func() *Node, ends func() bool) *Node {
	first, at := c.Token(), c.At
	if n := c.Attempt(read); n != nil && c.At > at {
		return n
	}
	for c.At = at; c.Token().Kind != End && (c.At == at || !ends()); {
		c.Skip()
	}
	return &Node{Kind: Broken, Line: first.Line, Text: c.Source[first.Start:max(first.Start, c.Token().Start)]}
}

// Node makes a node at a line.
func (c *Cursor) Node(kind Kind, line int32, text string, kids ...*Node) *Node {
	n := c.nodes.New()
	n.Kind, n.Line, n.Text, n.Kids = kind, line, text, c.kids.Copy(kids)
	return n
}

// Binary reads operands joined by operators. Strength gives that of the operator at hand, or 0, and join passes it.
func (c *Cursor) Binary(least int, operand func() *Node, strength func() int, join func(left *Node, right func() *Node) *Node) *Node {
	defer c.Restore(c.Deeper())
	left := operand()
	for own := strength(); own > least; own = strength() {
		c.Deeper()
		left = join(left, func() *Node { return c.Binary(own, operand, strength, join) })
	}
	return left
}

// WordEnd gives the end of the word at an offset.
func WordEnd(text string, i int, others string) int {
	for i < len(text) && (text[i]|0x20-'a' < 26 || text[i]-'0' < 10 || text[i] == '_' || text[i] >= utf8.RuneSelf || strings.IndexByte(others, text[i]) >= 0) {
		i++
	}
	return i
}

// NumberEnd gives the end of the number at an offset.
func NumberEnd(text string, i int) int {
	if i = WordEnd(text, i, ""); i+1 < len(text) && text[i] == '.' && text[i+1]-'0' < 10 {
		return WordEnd(text, i+1, "")
	}
	return i
}

// Unescape reads the backslashes of a string. One that means nothing stays.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		switch r, _, tail, err := strconv.UnquoteChar(text[len(before):], rest[0]); {
		case rest[0] == '\n':
			text = rest[1:]
		case strings.HasPrefix(rest, "\r\n"):
			text = rest[2:]
		case err == nil && r != 0:
			out.WriteRune(r)
			text = tail
		default:
			out.WriteByte('\\')
			text = rest
		}
	}
}
