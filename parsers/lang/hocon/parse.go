// Package hocon reads HOCON, and with it the loose JSON that DataX accepts: comments, single quotes, spare commas and
// bare variables. It keeps lines and the order of keys, and resolves no substitutions.
package hocon

import (
	"fmt"
	"strconv"
	"strings"
)

const maxDepth = 100

// An Error says where a text stops being readable. It never quotes the text, which may hold a password.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

type parser struct {
	text  string
	line  int
	depth int
	err   *Error
}

// Parse reads a list, or an object with or without its braces. The text's first line has the given number.
func Parse(text string, line int) (*Node, *Error) {
	p := &parser{text: text, line: line}
	p.skip()
	var root *Node
	if p.peek() == '{' || p.peek() == '[' {
		root = p.value()
	} else {
		root = &Node{Line: line, IsObject: true}
		p.members(root, 0)
	}
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

func (p *parser) peek() byte {
	if p.text == "" {
		return 0
	}
	return p.text[0]
}

func (p *parser) take(n int) string {
	taken := p.text[:n]
	p.text, p.line = p.text[n:], p.line+strings.Count(taken, "\n")
	return taken
}

func (p *parser) fail(line int, message string) {
	if p.err == nil {
		p.err = &Error{line, message}
	}
	p.text = ""
}

// skip passes over blanks, commas and comments.
func (p *parser) skip() {
	for {
		p.take(len(p.text) - len(strings.TrimLeft(p.text, " \t\r\n,\u00a0\u3000\ufeff")))
		end := "\n"
		switch {
		case strings.HasPrefix(p.text, "/*"):
			end = "*/"
		case p.peek() != '#' && !strings.HasPrefix(p.text, "//"):
			return
		}
		_, rest, _ := strings.Cut(p.text, end)
		p.take(len(p.text) - len(rest))
	}
}

func (p *parser) members(into *Node, closer byte) {
	for {
		switch p.skip(); {
		case p.text == "":
			if closer != 0 {
				p.fail(into.Line, "this bracket is never closed")
			}
			return
		case p.peek() == closer:
			p.take(1)
			return
		case p.peek() == '}' || p.peek() == ']':
			p.fail(p.line, "this bracket closes nothing")
		case into.IsList:
			into.Children = append(into.Children, p.value())
		default:
			into.Children = append(into.Children, p.member())
		}
	}
}

func (p *parser) member() *Node {
	line := p.line
	key := p.scalar("=:{")
	if p.skip(); p.peek() == '=' || p.peek() == ':' {
		p.take(1)
		if rest := strings.TrimLeft(p.text, " \t"); strings.HasPrefix(rest, ",") { // a variable that was empty
			return &Node{Key: key, Line: line}
		}
		p.skip()
	} else if p.peek() != '{' {
		p.fail(line, "a key has no value")
	}
	node := p.value()
	node.Key = key
	return node
}

func (p *parser) value() *Node {
	node := &Node{Line: p.line, IsList: p.peek() == '[', IsObject: p.peek() == '{'}
	if !node.IsList && !node.IsObject {
		node.Text = p.scalar("")
		return node
	}
	if p.depth++; p.depth > maxDepth {
		p.fail(p.line, "brackets nest more than "+strconv.Itoa(maxDepth)+" deep")
		return node
	}
	p.members(node, p.take(1)[0]+2) // ] and } each come two after their opening bracket
	p.depth--
	return node
}

// scalar joins the quoted and bare pieces up to the end of a value, or to one of the stops.
func (p *parser) scalar(stops string) string {
	var out strings.Builder
	blanks := ""
	for first := true; p.text != ""; first = false {
		var piece string
		switch c := p.peek(); {
		case c == ' ' || c == '\t' || c == '\r':
			blanks = p.take(len(p.text) - len(strings.TrimLeft(p.text, " \t\r")))
			continue
		case strings.IndexByte("\n,}]#", c) >= 0 || strings.IndexByte(stops, c) >= 0,
			!first && (strings.HasPrefix(p.text, "//") && !strings.HasSuffix(out.String(), ":") && !strings.HasSuffix(out.String(), "/") || blanks != "" && strings.HasPrefix(p.text, "/*")):
			return out.String()
		case c == '"' || c == '\'' && first:
			piece = p.quoted()
		case strings.HasPrefix(p.text, "${") && strings.Contains(p.text[:min(len(p.text), 200)], "}"):
			piece = p.take(strings.IndexByte(p.text, '}') + 1)
		default:
			piece = p.take(1)
		}
		out.WriteString(blanks)
		out.WriteString(piece)
		blanks = ""
	}
	return out.String()
}

func (p *parser) quoted() string {
	line := p.line
	if rest, ok := strings.CutPrefix(p.text, `"""`); ok {
		if end := strings.Index(rest, `"""`); end >= 0 {
			end += len(rest[end+3:]) - len(strings.TrimLeft(rest[end+3:], `"`))
			return p.take(end + 6)[3 : end+3]
		}
		p.fail(line, "this string is never closed")
		return ""
	}
	for i := 1; i < len(p.text); i++ {
		switch p.text[i] {
		case '\\':
			i++
		case p.text[0]:
			return unescape(p.take(i + 1)[1:i])
		}
	}
	p.fail(line, "this string is never closed")
	return ""
}

func unescape(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if !found || rest == "" {
			return out.String() + text
		}
		out.WriteString(before)
		if r, _, tail, err := strconv.UnquoteChar(text[len(before):], '"'); err == nil {
			out.WriteRune(r)
			text = tail
		} else {
			out.WriteByte(rest[0])
			text = rest[1:]
		}
	}
}
