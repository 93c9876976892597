package secret

import "strings"

// namedValues masks each value that follows a name such as password.
func (m *masker) namedValues() { m.namedValuesIn(0, 0, len(m.text)) }

// namedValuesIn looks for such names in text[first:last]. It is told, and tells, how far the text has been read.
func (m *masker) namedValuesIn(from, first, last int) int {
	text := m.text
	for {
		cue := nextCue(text[:last], min(max(from, first), last))
		if cue < 0 {
			return from
		}
		start, end := nameAround(text, cue)
		if start >= from && end > start {
			end = max(end, m.afterName(start, end))
		}
		from = max(end, cue)
	}
}

func nameAround(text string, i int) (start, end int) {
	if text[i] < 0x80 {
		return nameStart(text, i), nameEnd(text, i)
	}
	for start = max(0, i-2); start <= i; start++ {
		if end = start + len("密码"); end <= len(text) && isOneOf(text[start:end], "密码", "口令", "密钥", "账号") {
			return start, end
		}
	}
	return i, i
}

// afterName masks what the name at text[start:end] introduces, and returns how far it read.
func (m *masker) afterName(start, end int) int {
	text := m.text
	name := text[start:end]
	switch {
	case isOneOf(name, "identified"):
		return m.identifiedBy(end)
	case isOneOf(name, "using"):
		return m.connectUsing(start, end)
	case isOneOf(name, "sqlplus", "sqlldr", "expdp", "impdp"):
		return m.oracleLogin(end)
	case isOneOf(name, "sshpass") && byteAt(text, end) != '=':
		return end
	case isOneOf(name, "conn", "connect") && startsLine(text, start):
		return m.oracleLogin(end)
	case isOneOf(name, ".logon"):
		return m.teradataLogin(end)
	case isIn(byteAt(text, start-1), "?&;") && byteAt(text, end) == '=' && isOneOf(name, urlKeys...):
		return m.hide(end+1, until(text, end, "&; \t\r\n'\"<"))
	}
	m.arguments(name, end)
	class := classify(name)
	if class == passwordKey || isOneOf(name, loginWords...) {
		m.loginInComment(end)
	}
	switch class {
	case notKey:
		return end
	case personalKey:
		return m.personalValue(start, end)
	}
	m.named = true
	defer func() { m.named = false }()
	return m.afterKey(start, end, class)
}

// afterKey masks the value of the secret whose name is at text[start:end].
func (m *masker) afterKey(start, end int, class keyClass) int {
	text := m.text
	name := text[start:end]
	switch before, after := byteAt(text, start-1), byteAt(text, end); {
	case before == '<' && after == '>':
		return m.element(end + 1)
	case before == '<' && after == ' ' && byteAt(text, until(text, end, "<>\n")) == '>':
		return m.element(until(text, end, ">") + 1)
	case before == '>' && after == '<':
		return m.siblingValue(end)
	}
	closing := quoteAt(text, end)
	next := end + len(closing)
	if isIn(byteAt(text, next), "`]") {
		next++
	}
	sign := skipBlanks(text, next)
	if closing != "" {
		sign = skipSpace(text, next)
	}
	if width := assignment(text[sign:]); width > 0 {
		return m.assigned(key{start, end, class, closing != ""}, sign, sign+width)
	}
	switch {
	case name[0] == '-':
		return m.flagValue(start, sign)
	case class == passwordKey && (m.aliased(start) || m.inserted(start, sign)):
	case closing != "":
		return m.pairedValue(start, sign)
	case isOneOf(name, "password") && isOneOf(text[sign:nameEnd(text, sign)], "for"): // SET PASSWORD FOR u = 'x'
		const longestUser = 200
		if equals := strings.IndexByte(text[sign:min(sign+longestUser, len(text))], '='); equals >= 0 {
			return m.literal(skipSpace(text, sign+equals+1))
		}
	case isTypeName(text[sign:nameEnd(text, sign)]), isOneOf(text[sign:nameEnd(text, sign)], "constant"):
		return m.initialValue(sign)
	case isSetByConsole(text, start):
		return m.word(sign)
	case byteAt(text, sign) == '(':
		return m.literal(start)
	case sign > end && quoteAt(text, sign) != "" && !isIn(byteAt(text, sign+1), " \t\r\n,);\x00"): // WITH PASSWORD 'x'
		return m.quoted(sign)
	}
	return end
}

// A key is a name that holds a secret, at text[start:end].
type key struct {
	start, end int
	class      keyClass
	quoted     bool
}

// assignment gives the width of the sign that text starts with, if it gives a name a value or compares it with one.
func assignment(text string) int {
	if strings.HasPrefix(text, "::") {
		return 0
	}
	for _, sign := range [...]string{"=>", "==", ":=", ":-", "!=", "<>", "=", ":", "："} {
		if strings.HasPrefix(text, sign) {
			return len(sign)
		}
	}
	return 0
}

// assigned masks the value after the sign at text[sign:after].
func (m *masker) assigned(k key, sign, after int) int {
	text := m.text
	value := skipBlanks(text, after)
	if next := skipSpace(text, value); quoteAt(text, next) != "" && (k.quoted || sign > k.end) {
		value = next
	}
	before, first := byteAt(text, k.start-1), byteAt(text, value)
	switch {
	case first == 0, text[k.start] >= 0x80 && first >= 0x80:
		return value
	case text[sign] != ':' && m.isColumn(k.start):
		if k.class != passwordKey {
			return value
		}
		return m.literal(value)
	case text[sign] == ':' && isIn(before, "<, `") && isTypeName(text[value:nameEnd(text, value)]): // struct<password:string>
		return value
	case !k.quoted && first == before && isQuote(first) && isIn(byteAt(text, value+1), " ,)|+"): // 'password=' || x
		return value
	case quoteAt(text, value) != "":
		return m.word(value)
	case first == 'N' && byteAt(text, value+1) == '\'':
		return m.quoted(value + 1)
	case sign == k.end && value > after && text[sign] == '=' && first == '-': // an empty value, then a flag
		return value
	}
	return m.bareValue(k, value, value > after)
}

func (m *masker) bareValue(k key, value int, spaced bool) int {
	text := m.text
	switch before := byteAt(text, k.start-1); {
	case k.quoted:
		if isIn(text[value], "{[") && !strings.HasPrefix(text[value:], "{{") {
			return value
		}
		return m.hide(value, until(text, value, ",)\r\n"))
	case before == '?' || before == '&':
		return m.hide(value, until(text, value, "& \t\r\n'\"<"))
	case before == ';' && text[value] == '{':
		return m.hide(value+1, until(text, value, "}\n"))
	case before == ';':
		return m.hide(value, until(text, value, ";\r\n'\"<"))
	case isOneOf(text[k.start:k.end], "authorization"):
		return m.hide(value, until(text, value, "\r\n'\""))
	case spaced && startsLine(text, k.start): // a line of YAML or of a properties file
		return m.hide(value, until(text, value, "\r\n"))
	}
	return m.word(value)
}

// literal masks an SQL string or number, bare or as a function's first argument. Any other expression stays.
func (m *masker) literal(i int) int {
	text := m.text
	end := nameEnd(text, i)
	if next := skipBlanks(text, end); byteAt(text, next) == '(' {
		if inner := skipBlanks(text, next+1); quoteAt(text, inner) != "" {
			return m.quoted(inner)
		}
		return i
	}
	switch {
	case end-i <= 1 && quoteAt(text, end) != "": // with a prefix such as N
		return m.quoted(end)
	case isDigit(byteAt(text, i)):
		return m.hide(i, end)
	}
	return i
}

// flagValue masks the x of --password x. An options file has it on the next line, and an argument list after a comma.
func (m *masker) flagValue(flag, value int) int {
	text := m.text
	previous, _ := tokenBefore(text, flag)
	if (previous == "," || startsLine(text, flag) && previous != `\`) && m.query.covers(text, flag) {
		return value // a comment in SQL
	}
	if text[flag+1] != '-' && m.query.covers(text, flag) {
		return value // a subtraction
	}
	if byteAt(text, value) == ',' {
		value++
	}
	for value = skipSpace(text, value); byteAt(text, value) == '#' && startsLine(text, value); {
		value = skipSpace(text, until(text, value, "\n"))
	}
	if strings.HasPrefix(text[value:], "--") {
		return value
	}
	return m.word(value)
}

// pairedValue masks the x of option("password", "x"), of name="password" value="x" and of its like in JSON.
func (m *masker) pairedValue(start, next int) int {
	text := m.text
	if quoteAt(text, next) != "" && isSpace(text[next-1]) && isQuote(byteAt(text, start-1)) { // OPTIONS ('password' 'x')
		return m.quoted(next)
	}
	if byteAt(text, next) == ',' {
		next = skipSpace(text, next+1)
	}
	if quoteAt(text, next) != "" && byteAt(text, start-2) == '(' {
		if call, _ := tokenBefore(text, start-2); isOneOf(lastWord(call), "option", "config", "set", "put", "property", "var", "get", "getenv") {
			return m.quoted(next)
		}
	}
	name := next + len(quoteAt(text, next))
	end := nameEnd(text, name)
	if !isOneOf(lastWord(text[name:end]), "value") {
		return next
	}
	sign := skipBlanks(text, end+len(quoteAt(text, end)))
	if value := skipSpace(text, sign+assignment(text[sign:])); value > sign && quoteAt(text, value) != "" {
		return m.quoted(value)
	}
	return next
}

// identifiedBy masks the x of IDENTIFIED [WITH plugin] {BY | AS} [PASSWORD | VALUES] x.
func (m *masker) identifiedBy(i int) int {
	text := m.text
	take := func(words ...string) bool {
		start := skipSpace(text, i)
		end := nameEnd(text, start)
		found := isOneOf(text[start:end], words...)
		if found {
			i = end
		}
		return found
	}
	plugin := take("with", "via")
	if plugin {
		i = until(text, skipSpace(text, i), " \t\r\n")
	}
	if !take("by") && (!plugin || !take("as", "using")) {
		return i
	}
	if by := i; take("password", "values") && quoteAt(text, skipSpace(text, i)) == "" {
		i = by
	}
	return m.word(skipSpace(text, i))
}

// connectUsing masks the x of DB2's CONNECT TO db USER u USING x.
func (m *masker) connectUsing(start, end int) int {
	var words [5]string
	for i := range words {
		words[i], start = tokenBefore(m.text, start)
	}
	if isOneOf(words[1], "user") && isOneOf(words[3], "to") && isOneOf(words[4], "connect") {
		return m.word(skipBlanks(m.text, end))
	}
	return end
}

// initialValue masks the x of password varchar(20) := 'x' and of password string DEFAULT 'x'; i is at the type.
func (m *masker) initialValue(i int) int {
	const longestType = 4 // in words and brackets
	text := m.text
	for next, parts := i, 0; parts <= longestType; parts++ {
		end := nameEnd(text, next)
		if width := assignment(text[next:]); width > 0 || isOneOf(text[next:end], "default") {
			return max(i, m.literal(skipSpace(text, end+width)))
		}
		if byteAt(text, next) == '(' {
			end = min(until(text, next+1, "();\n")+1, len(text))
		}
		next = skipBlanks(text, end)
	}
	return i
}

// isSetByConsole knows :setvar name x and \set name x.
func isSetByConsole(text string, name int) bool {
	command, at := tokenBefore(text, name)
	return isOneOf(command, "setvar", "set") && isIn(byteAt(text, at-1), `:\`)
}
