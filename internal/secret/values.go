package secret

import "strings"

// quoted masks the string that opens at i, and returns the offset after it. One that is never closed ends with its
// line, unless it is a key in PEM form.
func (m *masker) quoted(i int) int {
	text, quote := m.text, quoteAt(m.text, i)
	if isQuote(byteAt(text, i)) && byteAt(text, i+1) == text[i] && isLetter(byteAt(text, i+2)) {
		quote = text[i : i+2] // doubled inside an SQL string or a CSV cell
	}
	start := i + len(quote)
	spansLines := strings.HasPrefix(text[start:], "-----BEGIN")
	end := start
	for end < len(text) && (spansLines || text[end] != '\n') {
		switch rest := text[end:]; {
		case len(quote) == 1 && end > start && rest[0] == quote[0] && byteAt(rest, 1) == quote[0]:
			end += 2
		case strings.HasPrefix(rest, quote):
			return m.hide(start, end) + len(quote)
		case len(quote) == 1 && rest[0] == '\\' && len(rest) > 1 && rest[1] != '\n':
			end += 2
		default:
			end++
		}
	}
	return m.hide(start, end)
}

// word masks a shell word, which may be made of several quoted and bare pieces, and returns the offset after it.
func (m *masker) word(i int) int {
	text := m.text
	for quoteAt(text, i) != "" {
		if i = m.quoted(i); i == len(text) || isIn(text[i], " \t\r\n;,)]}>/&|") {
			return i
		}
		if quote := quoteAt(text, i); quote != "" && isIn(byteAt(text, i+len(quote)), " \t\r\n;,)\x00") {
			return i // the end of an outer string
		}
	}
	end := i
	for end < len(text) && !isSpace(text[end]) {
		if text[end] == '\\' && byteAt(text, end+1) == ' ' {
			end++
		}
		end++
	}
	m.hide(i, i+len(strings.TrimRight(text[i:end], `;,)'"\`)))
	return end
}

// element masks the content of the XML element whose start tag ends before i.
func (m *masker) element(i int) int {
	i = skipSpace(m.text, i)
	if content, ok := strings.CutPrefix(m.text[i:], "<![CDATA["); ok {
		start := len(m.text) - len(content)
		content, _, _ = strings.Cut(content, "]]>")
		return m.hide(start, start+len(content))
	}
	return m.hide(i, until(m.text, i, "<\n"))
}

// siblingValue masks the x of <name>password</name><value>x</value>; i is at the name's end tag.
func (m *masker) siblingValue(i int) int {
	const maxTagsBetween = 6
	text, depth := m.text, 1
	for at, tags := i, 0; tags <= maxTagsBetween && depth >= 0; tags++ {
		end := until(text, at, ">\n")
		if byteAt(text, end) != '>' || end-at > 64 {
			break
		}
		switch tag := text[at+1 : end]; {
		case strings.HasPrefix(tag, "/"):
			depth--
		case strings.HasSuffix(tag, "/"):
		case strings.HasSuffix(tag, "value") || tag == "attribute":
			return m.element(end + 1)
		default:
			depth++
		}
		at = until(text, end, "<")
	}
	return i
}
