package kettle

import (
	"fmt"
	"html"
	"iter"
	"strings"
)

const maxXMLDepth = 100

// An element is a piece of a Kettle file, which keeps everything in elements and nothing in attributes. A nil element
// is an absent one: it has no text and no children.
type element struct {
	tag         string
	raw         string // its content as written, if it has no children
	line        int
	child, next *element
}

type xmlError struct {
	line    int
	message string
}

// An xmlParser slices elements out of the text and decodes only those that are asked for. Kettle files are mostly
// layout and logging settings, on which encoding/xml would spend nine tenths of an ingest.
type xmlParser struct {
	text string
	at   int
	line int
	pool []element
}

func parseXML(text string) (*element, *xmlError) {
	p := xmlParser{text: text, line: 1}
	var document element
	if err := p.content(&document, 0); err != nil {
		return nil, err
	}
	if document.child == nil {
		return nil, p.errorf("there is no element")
	}
	return document.child, nil
}

// content reads up to and including the end tag of parent, or at depth 0 to the end of the text.
func (p *xmlParser) content(parent *element, depth int) *xmlError {
	if depth > maxXMLDepth {
		return p.errorf("elements nest more than %d deep", maxXMLDepth)
	}
	start, link := p.at, &parent.child
	for {
		if _, found := p.through("<"); !found {
			if depth == 0 {
				return nil
			}
			return &xmlError{parent.line, fmt.Sprintf("<%.40s> is never closed", parent.tag)}
		}
		open, line, end := p.at-1, p.line, tagEnd(p.text[p.at:])
		tag, found := p.through(end)
		switch {
		case !found || tag == "":
			return p.errorf("a tag is broken")
		case end != ">" || tag[0] == '!':
		case tag[0] == '/' && (depth == 0 || strings.TrimSpace(tag[1:]) != parent.tag):
			return p.errorf("an end tag does not match <%.40s>", parent.tag)
		case tag[0] == '/':
			if parent.child == nil {
				parent.raw = p.text[start:open]
			}
			return nil
		default:
			e := p.newElement(tag, line)
			*link, link = e, &e.next
			if tag[len(tag)-1] != '/' {
				if err := p.content(e, depth+1); err != nil {
					return err
				}
			}
		}
	}
}

func tagEnd(afterBracket string) string {
	switch {
	case strings.HasPrefix(afterBracket, "!--"):
		return "-->"
	case strings.HasPrefix(afterBracket, "![CDATA["):
		return "]]>"
	case strings.HasPrefix(afterBracket, "?"):
		return "?>"
	}
	return ">"
}

// through moves past the next mark, and gives the text before it. A > in an attribute's value ends no tag.
func (p *xmlParser) through(mark string) (string, bool) {
	rest := p.text[p.at:]
	end := strings.Index(rest, mark)
	if mark == ">" && end > 0 && strings.IndexByte(rest[:end], '=') >= 0 {
		end = indexOutsideQuotes(rest, '>')
	}
	if end < 0 {
		return "", false
	}
	p.at += end + len(mark)
	p.line += strings.Count(rest[:end], "\n")
	return rest[:end], true
}

func indexOutsideQuotes(text string, mark byte) int {
	var quote byte
	for i := range len(text) {
		switch c := text[i]; {
		case quote == 0 && c == mark:
			return i
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		}
	}
	return -1
}

func (p *xmlParser) newElement(tag string, line int) *element {
	if len(p.pool) == 0 {
		p.pool = make([]element, 256)
	}
	e := &p.pool[0]
	p.pool = p.pool[1:]
	end := 0
	for end < len(tag) && tag[end] > ' ' && tag[end] != '/' {
		end++
	}
	e.tag, e.line = tag[:end], line
	return e
}

func (p *xmlParser) errorf(format string, args ...any) *xmlError {
	return &xmlError{p.line, fmt.Sprintf(format, args...)}
}

// all gives the elements at a path such as fields/field. Like Kettle, it ignores letter case.
func (e *element) all(path string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.walk(path, yield) }
}

func (e *element) walk(path string, yield func(*element) bool) bool {
	if e == nil {
		return true
	}
	if path == "" {
		return yield(e)
	}
	tag, rest, _ := strings.Cut(path, "/")
	for c := e.child; c != nil; c = c.next {
		if len(c.tag) == len(tag) && strings.EqualFold(c.tag, tag) && !c.walk(rest, yield) {
			return false
		}
	}
	return true
}

func (e *element) find(path string) *element {
	for found := range e.all(path) {
		return found
	}
	return nil
}

// get gives the text, without the space around it, at the first of the paths that has any.
func (e *element) get(paths ...string) string {
	for _, path := range paths {
		if text := strings.TrimSpace(e.find(path).text()); text != "" {
			return text
		}
	}
	return ""
}

// texts gives each text at the paths that is not empty.
func (e *element) texts(paths ...string) []string {
	var texts []string
	for _, path := range paths {
		for found := range e.all(path) {
			if text := found.get(""); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// is reads a flag, which steps write as Y and some entries as T.
func (e *element) is(path string) bool {
	value := e.get(path)
	return value != "" && strings.ContainsAny(value[:1], "YyTt")
}

func (e *element) text() string {
	if e == nil {
		return ""
	}
	if !strings.Contains(e.raw, "<") {
		return html.UnescapeString(e.raw)
	}
	var text strings.Builder
	for rest := e.raw; rest != ""; {
		var plain, inner string
		plain, rest, _ = strings.Cut(rest, "<")
		text.WriteString(html.UnescapeString(plain))
		inner, rest, _ = strings.Cut(rest, tagEnd(rest))
		if data, ok := strings.CutPrefix(inner, "![CDATA["); ok {
			text.WriteString(data)
		}
	}
	return text.String()
}

// leaves calls visit for each element under e that has no children.
func (e *element) leaves(visit func(leaf *element)) {
	if e == nil {
		return
	}
	if e.child == nil {
		visit(e)
	}
	for c := e.child; c != nil; c = c.next {
		c.leaves(visit)
	}
}

func (e *element) firstChild() *element {
	if e == nil {
		return nil
	}
	return e.child
}
