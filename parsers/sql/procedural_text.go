package sql

import (
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// An Expr keeps only what lineage needs. To work out the SQL that a program builds, an expression is read again as Text.

// TextKind says which fields of a Text are set.
type TextKind uint8

// The kinds of text.
const (
	UnknownText TextKind = iota // Value: what to call it, if anything in it suggests a name
	LiteralText                 // Value
	NumberText                  // Value
	NullText
	NamedText   // Name: a variable or column
	JoinedText  // Args, one after the other; Value: the operator
	CalledText  // Value: the function; Args
	CaseText    // Args: a test and its result, any number of times, and then the ELSE
	ShorterText // the length of Args[0], less the number in Value
	ListText    // Args
	TestText    // Value: in, null, not, and, or; Args
)

// A Text is an expression as far as its value can be worked out from those of its variables.
type Text struct {
	Kind  TextKind
	Value string
	Name  Name
	Start int32 // of a call, in the expression
	Args  []*Text
}

type textGrammar struct{ grammar }

var textGrammars = sync.Pool{New: func() any { return &textGrammar{grammar{lexer: lexer{words: new(dictionary)}}} }}

// TextOf reads an expression.
func TextOf(expression string, d *engine.Engine) *Text {
	p := textGrammars.Get().(*textGrammar) //nolint:forcetypeassert // the pool holds nothing else
	defer textGrammars.Put(p)
	p.dialect, p.language, p.text, p.at, p.depth, p.broken = d, languageOf(d), expression, 0, 0, 0
	p.strings.Reset()
	p.chunk(expression, 0)
	return p.within(p.last())
}

// within reads the tokens before an index. What is not understood there is unknown.
func (p *textGrammar) within(end int) (text *Text) {
	first, depth := p.at, p.depth
	defer func() {
		if thrown := recover(); thrown != nil || p.at != end {
			if _, ours := thrown.(failure); thrown != nil && !ours {
				panic(thrown)
			}
			text, p.at, p.depth = p.unknown(first, end), end, depth
		}
	}()
	p.enter()
	text = p.logical("or")
	p.depth--
	return text
}

// unknown names a value after the clock or the first name that it is made from.
func (p *textGrammar) unknown(first, end int) *Text {
	text := &Text{}
	for i := first; i < end; i++ {
		switch t := &p.tokens[i]; {
		case isAny(t.text, "sysdate", "systimestamp", "getdate", "getutcdate", "sysdatetime", "now", "curdate", "current_date", "current_timestamp"):
			return &Text{Value: "date"}
		case text.Value == "" && t.kind == variableToken:
			text.Value = strings.ToLower(p.raw(t))
		}
	}
	return text
}

func (p *textGrammar) logical(word string) *Text {
	operand := p.comparison
	if word == "or" {
		operand = func() *Text { return p.logical("and") }
	}
	text := operand()
	if p.is(word) {
		text = &Text{Kind: TestText, Value: word, Args: []*Text{text}}
		for p.take(word) {
			text.Args = append(text.Args, operand())
		}
	}
	return text
}

func (p *textGrammar) comparison() *Text {
	negated := false
	for p.take("not") {
		negated = !negated
	}
	text := p.joined()
	test := func(operator string, not bool, args ...*Text) {
		text, negated = &Text{Kind: TestText, Value: operator, Args: append([]*Text{text}, args...)}, negated != not
	}
	switch {
	case p.take("="):
		test("in", false, p.joined())
	case p.takePair("<", ">"), p.takePair("!", "="):
		test("in", true, p.joined())
	case p.takePair("is", "null"), p.takeAll("is", "not", "null"):
		test("null", p.peek(-2) == "not")
	case p.takePair("in", "("), p.takeAll("not", "in", "("):
		p.at--
		not := p.peek(-2) == "not"
		test("in", not, p.list()...)
	}
	if negated {
		return &Text{Kind: TestText, Value: "not", Args: []*Text{text}}
	}
	return text
}

func (p *textGrammar) joined() *Text {
	text := &Text{Kind: JoinedText, Value: "||", Args: []*Text{p.operand()}}
	if first := text.Args[0]; first.Kind == CalledText && isAny(first.Value, "len", "length", "char_length") && p.is("-") && p.ahead(1).kind == numberToken {
		p.at++
		return &Text{Kind: ShorterText, Value: p.raw(p.next()), Name: Name{first.Value}, Args: first.Args}
	}
	for p.takePair("|", "|") || p.language.PlusJoinsText && p.take("+") {
		if p.peek(-1) == "+" {
			text.Value = "+"
			p.takeEach("=", "+")
		}
		text.Args = append(text.Args, p.operand())
	}
	if len(text.Args) == 1 {
		return text.Args[0]
	}
	return text
}

// list: brackets with expressions between commas.
func (p *textGrammar) list() (items []*Text) {
	end := int(p.tok().partner)
	if end == 0 {
		p.fail("a closing bracket")
	}
	for p.at++; p.at < end; p.take(",") {
		next := p.at
		for next < end && p.tokens[next].text != "," {
			next = max(next, int(p.tokens[next].partner)) + 1
		}
		items = append(items, p.within(next))
	}
	p.at = end + 1
	return items
}

func (p *textGrammar) operand() *Text {
	text := p.atom()
	for {
		switch {
		case p.take("::"):
			p.dataType()
		case p.take("collate"):
			p.label()
		case p.is("[") && p.tok().partner > 0:
			text = &Text{Kind: CalledText, Value: "element", Args: append([]*Text{text}, p.list()...)}
		default:
			return text
		}
	}
}

func (p *textGrammar) atom() *Text {
	first, t := p.at, p.tok()
	switch {
	case t.kind == stringToken || t.kind == wordToken && p.isString(1) && p.touches(1):
		return &Text{Kind: LiteralText, Value: p.literal()}
	case t.kind == numberToken:
		return &Text{Kind: NumberText, Value: p.raw(p.next())}
	case p.take("null"):
		return &Text{Kind: NullText}
	case p.is("true") || p.is("false"):
		return &Text{Kind: LiteralText, Value: p.next().text}
	case p.is("case"):
		return p.caseText()
	case p.is("(") && p.startsQuery(0) && t.partner > 0:
		p.at = int(t.partner) + 1
		return &Text{}
	case p.is("(") || p.is("[") || p.peek(1) == "[" && p.take("array"):
		bracket, items := p.peek(0), p.list()
		if bracket == "(" && len(items) == 1 {
			return items[0]
		}
		return &Text{Kind: ListText, Args: items}
	}
	p.take(":")
	name := Name{p.label()}
	for p.take(".") {
		name = append(name, p.identifier())
	}
	if !p.is("(") {
		if clock := p.unknown(first, p.at); clock.Value == "date" {
			return clock
		}
		if p.language.DollarVariables {
			name[0] = strings.TrimPrefix(name[0], "$")
		}
		return &Text{Kind: NamedText, Name: name}
	}
	return p.called(name, first)
}

func (p *textGrammar) called(name Name, first int) *Text {
	function, end := name[len(name)-1], int(p.tok().partner)
	if isAny(function, "cast", "try_cast", "safe_cast") && end > 0 {
		p.at++
		text := p.within(min(p.find(p.at, "as"), end))
		p.at = end + 1
		return text
	}
	args := p.list()
	if clock := p.unknown(first, first+1); clock.Value == "date" {
		return clock
	}
	if p.dialect.ConvertTypeFirst && isAny(function, "convert", "try_convert") && len(args) > 1 {
		return args[1]
	}
	return &Text{Kind: CalledText, Value: function, Name: name, Args: args, Start: p.tokens[first].start}
}

// literal gives the value of a string, with any prefix.
func (p *textGrammar) literal() string {
	if p.tok().kind == wordToken {
		prefix, raw := p.peek(0), p.raw(p.ahead(1))
		switch {
		case strings.HasSuffix(prefix, "q") && len(raw) >= len("'[]'"):
			p.at += 2
			return raw[2 : len(raw)-2]
		case prefix == "e":
			p.at += 2
			return unquote(raw, true)
		}
	}
	return p.stringValue()
}

func (p *textGrammar) caseText() *Text {
	text := &Text{Kind: CaseText}
	var subject *Text
	if p.at++; !p.is("when") {
		subject = p.within(p.find(p.at, "when"))
	}
	for p.take("when") {
		test := p.within(p.find(p.at, "then"))
		if p.want("then"); subject != nil {
			test = &Text{Kind: TestText, Value: "in", Args: []*Text{subject, test}}
		}
		text.Args = append(text.Args, test, p.within(p.find(p.at, "when", "else", "end")))
	}
	otherwise := &Text{Kind: NullText}
	if p.take("else") {
		otherwise = p.within(p.find(p.at, "end"))
	}
	p.want("end")
	text.Args = append(text.Args, otherwise)
	return text
}
