package secret

// isColumn reports whether the name at i stands where SQL has a column, so that a bare word after it is no password.
func (m *masker) isColumn(i int) bool {
	text := m.text
	if isIn(byteAt(text, i-1), "`[") {
		i--
	}
	if byteAt(text, i-1) == '.' {
		return m.query.covers(text, i)
	}
	previous, at := tokenBefore(text, i)
	if opening, _ := tokenBefore(text, at); previous == "set" && isOneOf(opening, "%", "-") { // of Jinja
		return false
	}
	if isOneOf(previous, "where", "on", "and", "or", "not", "when", "having", "select") {
		return true
	}
	return isOneOf(previous, ",", "(", "set", "then", "else") && m.query.covers(text, i)
}

// A queryTracker follows, in one forward pass, whether an offset is in a query and outside its strings.
type queryTracker struct {
	read    int
	inQuery bool
	quote   byte
}

func (q *queryTracker) covers(text string, offset int) bool {
	for q.read < offset {
		c := text[q.read]
		end := max(nameEnd(text, q.read), q.read+1)
		switch {
		case isOneOf(text[q.read:end], "select", "update"):
			q.inQuery, q.quote = true, 0
		case c == q.quote:
			q.quote = 0
		case q.quote != 0:
		case isQuote(c):
			q.quote = c
		case c == ';', isOneOf(text[q.read:end], "eof", "options", "tblproperties"):
			q.inQuery = false
		}
		q.read = end
	}
	return q.inQuery && q.quote == 0
}

func isTypeName(word string) bool {
	return isOneOf(word, "string", "varchar", "varchar2", "nvarchar", "text", "sysname", "raw", "char", "binary", "int", "bigint", "boolean", "double", "array", "map", "struct")
}
