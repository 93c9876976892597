package secret

import (
	"bytes"
	"strings"
)

// Quoting says how an engine writes its strings.
type Quoting struct {
	DoubleQuotes bool // "x" is a string, and not a name
	Backslashes  bool // \' goes on with the string
}

// MaskData is Mask for SQL that a person sent to an engine. It also hides every string and number that is data,
// but for 0 and 1. Those that give the statement its shape stay: paths, JSON paths, keys of maps, options, comments
// on columns, sizes of types and places in ORDER BY.
func MaskData(sql string, quoting Quoting) string { return maskData(sql, quoting, '*') }

// MaskDataToTrace is MaskData for SQL that will be parsed again. Where it hides a number or a word, it leaves zeros.
func MaskDataToTrace(sql string, quoting Quoting) string { return maskData(sql, quoting, '0') }

type dataMasker struct {
	masker
	Quoting
	digit    byte
	previous [2]string // the last token, and the one before
	groups   []group   // the brackets that are open, after the statement itself
}

// A group is a statement, or what a pair of brackets holds.
type group struct {
	shape    bool // its constants are no data
	ordinals bool // it is in GROUP BY or ORDER BY
	keys     bool // its arguments after the first name fields
	pairs    bool // every other argument names a field
	commas   int
}

func maskData(sql string, quoting Quoting, digit byte) string {
	m := dataMasker{masker: masker{text: sql, out: make([]byte, 0, len(sql))}, Quoting: quoting, digit: digit, groups: make([]group, 1, 8)}
	for i := 0; i < len(sql); {
		end := m.tokenEnd(i)
		if sql[i] == ';' { // a password's mask ends with its statement
			m.out = append(append(m.out, Mask(sql[len(m.out):i])...), ';')
		}
		i = end
	}
	m.out = append(m.out, Mask(sql[len(m.out):])...)
	for i := 0; i < len(sql); {
		end := m.tokenEnd(i)
		m.token(i, end)
		i = end
	}
	return string(m.out)
}

func (m *dataMasker) tokenEnd(i int) int {
	text := m.text
	through := func(from int, closing string) int {
		if found := strings.Index(text[from:], closing); found >= 0 {
			return from + found + len(closing)
		}
		return len(text)
	}
	switch c, rest := text[i], text[i:]; {
	case strings.HasPrefix(rest, "--"):
		return through(i, "\n")
	case strings.HasPrefix(rest, "/*"):
		return through(i+2, "*/")
	case strings.HasPrefix(rest, "$$"):
		return through(i+2, "$$")
	case c == '`', c == '"' && !m.DoubleQuotes, isQuote(c) && (!m.Backslashes || isRaw(text, i)):
		return through(i+1, rest[:1])
	case isQuote(c):
		return min(stringEnd(text, i)+1, len(text))
	case isWordByte(c):
		for i++; isWordByte(byteAt(text, i)) || isDigit(c) && byteAt(text, i) == '.' && isDigit(byteAt(text, i+1)); {
			i++
		}
		return i
	}
	return i + 1
}

func isRaw(text string, quote int) bool {
	return byteAt(text, quote-1)|0x20 == 'r' && !isWordByte(byteAt(text, quote-2))
}

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= 0x80 }

func (m *dataMasker) token(start, end int) {
	token, inner := m.text[start:end], &m.groups[len(m.groups)-1]
	switch c := token[0]; {
	case isSpace(c):
		return
	case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
		m.comment(start, end)
		return
	case c == '\'', c == '"' && m.DoubleQuotes, strings.HasPrefix(token, "$$"):
		m.string(start, end, inner)
	case isDigit(c) && isNumber(token) && m.previous[0] != ".":
		m.number(start, end, inner)
	case c == '(' || c == '[':
		m.groups = append(m.groups, m.opened(inner))
	case (c == ')' || c == ']') && len(m.groups) > 1:
		m.groups = m.groups[:len(m.groups)-1]
	case c == ',':
		inner.commas++
	case c == ';':
		m.groups, token = append(m.groups[:0], group{}), ""
	case isOneOf(token, "by"):
		inner.ordinals = isOneOf(m.previous[0], "group", "order", "sort", "distribute", "cluster")
	case isOneOf(token, "select", "having", "where", "union", "values"):
		*inner = group{}
	case m.previous[0] == "" && isOneOf(token, "add", "use"):
		inner.shape = true
	}
	if m.digit != '*' && isWordByte(m.text[start]) && bytes.IndexByte(m.out[start:end], '*') >= 0 {
		m.fill(start, end)
	}
	m.previous = [2]string{token, m.previous[0]}
}

func (m *dataMasker) opened(outer *group) group {
	before := m.previous[0]
	return group{
		shape: outer.shape || isOneOf(before, "tblproperties", "serdeproperties", "properties", "options", "with",
			"char", "varchar", "nvarchar", "varchar2", "decimal", "numeric", "number", "timestamp", "tablesample"),
		keys: isOneOf(before, "json_tuple", "element_at"), pairs: isOneOf(before, "named_struct"),
	}
}

func (m *dataMasker) string(start, end int, inner *group) {
	quote := 1
	if m.text[start] == '$' {
		quote = 2
	}
	content := strings.TrimSuffix(m.text[start+quote:end], m.text[start:start+quote])
	next := byteAt(m.text, skipSpace(m.text, end))
	isKey := m.previous[0] == "[" && next == ']' && !isOneOf(m.previous[1], "array") ||
		m.previous[0] == ">" && isOneOf(m.previous[1], "-", ">") ||
		inner.keys && inner.commas > 0 || inner.pairs && inner.commas%2 == 0
	isShape := inner.shape || isKey || content == "$" || strings.HasPrefix(content, "$.") || strings.HasPrefix(content, "$[") ||
		isOneOf(m.previous[0], "location", "inpath", "directory", "comment", "using", "as", "by", "jar", "inputformat", "outputformat", "serde")
	if !isShape {
		m.hide(start+quote, start+quote+len(content))
	}
}

func (m *dataMasker) number(start, end int, inner *group) {
	next := skipSpace(m.text, end)
	isOrdinal := inner.ordinals && isOneOf(m.previous[0], "by", ",") && end-start <= 3
	isShape := inner.shape || isOrdinal || isOneOf(m.text[start:end], "0", "1") ||
		isOneOf(m.previous[0], "limit", "offset", "top", "lifecycle") ||
		m.previous[0] == "[" && byteAt(m.text, next) == ']' && end-start <= 3 ||
		isOneOf(m.text[next:nameEnd(m.text, next)], "preceding", "following", "buckets")
	if !isShape {
		m.fill(start, end)
	}
}

// isNumber is false of a name that starts with a digit, as Hive allows.
func isNumber(token string) bool {
	suffix := strings.TrimLeft(token, "0123456789.")
	return isOneOf(suffix, "", "l", "s", "y", "d", "f", "bd") || token[0] == '0' && suffix[0]|0x20 == 'x' ||
		suffix[0]|0x20 == 'e' && strings.Trim(suffix[1:], "0123456789") == ""
}

func (m *dataMasker) fill(start, end int) {
	for i := start; i < end; i++ {
		m.out[i] = m.digit
	}
}

// comment masks the constants of SQL that was commented out. A hint holds none.
func (m *dataMasker) comment(start, end int) {
	text := strings.TrimSuffix(m.text[:end], "*/")
	if strings.HasPrefix(text[start:], "/*+") {
		return
	}
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case isQuote(c) && !isLetter(text[i-1]):
			i = m.hide(i+1, until(text, i+1, text[i:i+1]+"\n"))
		case isDigit(c) && !isWordByte(text[i-1]):
			i = m.hide(i, nameEnd(text, i))
		}
	}
}
