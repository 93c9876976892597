package secret

import "strings"

// aliased masks the x of 'x' AS password; name is where the alias starts.
func (m *masker) aliased(name int) bool {
	if isIn(byteAt(m.text, name-1), "`\"[") {
		name--
	}
	word, at := tokenBefore(m.text, name)
	if !isOneOf(word, "as") {
		return false
	}
	quote, end := tokenBefore(m.text, at)
	if quote != "'" {
		return false
	}
	if start := strings.LastIndexAny(m.text[:end], "'\n"); byteAt(m.text, start) == '\'' && !m.isMember(start) {
		m.hide(start+1, end)
	}
	return true
}

// inserted masks each x of (..., password, ...) VALUES (..., 'x', ...), given the offsets of the name and after it.
func (m *masker) inserted(name, after int) bool {
	const listStops = "();='"
	text := m.text
	if name < m.listEnd || !isIn(byteAt(text, skipSpace(text, after)), ",)") {
		return false
	}
	closing := until(text, after, listStops)
	keyword := skipSpace(text, min(closing+1, len(text)))
	m.listEnd = closing
	opening := strings.LastIndexAny(text[:name], listStops)
	if byteAt(text, closing) != ')' || byteAt(text, opening) != '(' || !isOneOf(text[keyword:nameEnd(text, keyword)], "values", "value") {
		return false
	}
	var secret []bool
	for column := range strings.SplitSeq(text[opening+1:closing], ",") {
		secret = append(secret, classify(strings.Trim(column, " \t\r\n`\"[]")) != notKey)
	}
	column, depth := 0, 0
	for i := nameEnd(text, keyword); i < len(text) && (depth > 0 || isIn(text[i], "(, \t\r\n")); i++ {
		switch c := text[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			column = 0
		case c == ',' && depth == 1:
			column++
		case isQuote(c) && column < len(secret) && secret[column]:
			i = m.quoted(i) - 1
		case isQuote(c):
			i = stringEnd(text, i)
		case isDigit(c) && column < len(secret) && secret[column]:
			i = m.hide(i, nameEnd(text, i)) - 1
		}
		m.listEnd = i
	}
	return true
}

// stringEnd gives the offset of the quote that closes the one at i.
func stringEnd(text string, i int) int {
	quote := text[i]
	for i++; i < len(text) && text[i] != quote; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
