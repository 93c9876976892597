package secret

import (
	"strings"
)

const wordStops = " \t\r\n'\"<>"

// logins masks the x of scheme://user:x@host, user/x@service and user:x@tcp(host).
func (m *masker) logins() {
	text := m.text
	for from := 0; ; {
		found := strings.IndexByte(text[from:], '@')
		if found < 0 {
			return
		}
		at := from + found
		start := from + strings.LastIndexAny(text[from:at], wordStops) + 1
		if byteAt(text, at-1) == '"' { // user/"x"@service
			if open := strings.LastIndexByte(text[:at-1], '"'); byteAt(text, open-1) == '/' && at-open < 64 {
				m.hide(open+1, at-1)
			}
		}
		from = until(text, at, wordStops)
		m.addresses(start, from)
		for _, part := range splitURLs(text[start:from]) {
			if first, last := loginPassword(part); first < last {
				m.hide(start+first, start+last)
			}
			start += len(part)
		}
	}
}

// splitURLs cuts a list of URLs before each :// but the first.
func splitURLs(word string) []string {
	var parts []string
	for from := strings.Index(word, "://") + 1; from > 0; from = 1 {
		next := strings.Index(word[from:], "://")
		if next < 0 {
			break
		}
		parts, word = append(parts, word[:from+next]), word[from+next:]
	}
	return append(parts, word)
}

// loginPassword gives the place of the password in a word. A password may hold an @ itself.
func loginPassword(word string) (start, end int) {
	end = strings.LastIndexByte(word, '@')
	if end < 0 {
		return 0, 0
	}
	login := word[:end]
	if _, authority, isURL := strings.Cut(login, "://"); isURL {
		user, password, _ := strings.Cut(authority, ":")
		afterPort := strings.TrimLeft(password, "0123456789")
		if strings.ContainsAny(user, "/?;") || afterPort != password && isIn(byteAt(afterPort, 0), "/?;,") {
			return 0, 0
		}
		return end - len(password), end
	}
	if strings.HasPrefix(word[end:], "@tcp(") {
		_, password, _ := strings.Cut(login, ":")
		return end - len(password), end
	}
	user, password, _ := strings.Cut(login, "/")
	if name := user[nameStart(user, len(user)):]; strings.Contains(user, "@") || !isLetter(byteAt(name, 0)) && !strings.HasSuffix(user, "}") {
		return 0, 0
	}
	return end - len(password), end
}

// oracleLogin masks the x of sqlplus [-s] user/x; i is after the program's name.
func (m *masker) oracleLogin(i int) int {
	text := m.text
	for i = skipBlanks(text, i); byteAt(text, i) == '-'; {
		i = skipBlanks(text, max(nameEnd(text, i), i+1))
	}
	i += len(quoteAt(text, i))
	end := until(text, i, wordStops)
	if user, password, _ := strings.Cut(text[i:end], "/"); user != "" && !strings.Contains(password, "@") {
		m.hide(end-len(password), end)
	}
	return end
}

// teradataLogin masks the x of .LOGON host/user,x.
func (m *masker) teradataLogin(i int) int {
	if comma := until(m.text, i, ",;\n"); byteAt(m.text, comma) == ',' {
		return m.word(skipBlanks(m.text, comma+1))
	}
	return i
}
