package resolve

import (
	"reflect"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// followIdentifiers traces a statement that has IDENTIFIER(variable) in it, once for each name that this may give.
// It reports false if there is no such thing, or nothing is known of it.
func (c *client) followIdentifiers(parsed *sql.Parsed) bool {
	s := c.session
	if !c.dialect.IdentifierClause || c.names == nil || parsed.Statement == nil || s.pass != tracing ||
		!strings.Contains(parsed.Text, "IDENTIFIER") && !strings.Contains(parsed.Text, "dentifier") {
		return false
	}
	text, isAnyTold := c.withIdentifiers(parsed.Text)
	if !isAnyTold {
		return false
	}
	texts, _ := s.variants(text)
	forms := make([]*sql.Parsed, len(texts))
	for i, text := range texts {
		parser := borrowParser()
		parser.Reset(text.Text, c.dialect)
		form := parser.NextInBlock()
		forms[i] = new(*form)
		parser.Release()
		spareParsers.Put(parser)
		if reflect.TypeOf(forms[i].Statement) != reflect.TypeOf(parsed.Statement) {
			return false
		}
		forms[i].Offset, forms[i].Line, forms[i].Column = parsed.Offset, parsed.Line, parsed.Column
	}
	for _, form := range forms {
		c.simple(form, (*tracer).traceParsed)
	}
	return len(forms) > 0
}

// withIdentifiers gives a statement's text with a string for the argument of each IDENTIFIER.
func (c *client) withIdentifiers(text string) (filled eval.Value, isAnyTold bool) {
	var parts []eval.Value
	w := c.wording()
	copied, start, depth, previous := 0, 0, 0, ""
	for token := range sql.Tokens(text, c.dialect) {
		switch {
		case token.Text == "(" && depth > 0:
			depth++
		case token.Text == "(" && strings.EqualFold(previous, "identifier"):
			start, depth = token.Offset+1, 1
		case token.Text == ")" && depth > 0:
			if depth--; depth > 0 {
				break
			}
			argument := sql.TextOf(text[start:token.Offset], c.dialect)
			w.bindText(c, argument)
			name := w.of(argument)
			known, isString := name.(*eval.String)
			c.noteText(isString && known.Known())
			if isTold(name) && argument.Kind != sql.LiteralText {
				parts = append(parts, new(eval.Received(text[copied:start]+"'")), name, new(eval.Literal("'")))
				copied, isAnyTold = token.Offset, true
			}
		}
		previous = token.Text
	}
	return c.session.concat(append(parts, new(eval.Received(text[copied:])))...), isAnyTold
}
