package secret

import "strings"

// loginWords announce a login in a comment, as a password's name does.
var loginWords = []string{"login", "logon", "credential", "credentials", "pass", "pw", "账号"}

// longestComment bounds how far a comment is followed on each side of such a word.
const longestComment = 200

// commentAround gives the end of the comment's line if i lies in a comment, or in the string after COMMENT.
func (m *masker) commentAround(i int) (end int, found bool) {
	text := m.text[:min(len(m.text), i+longestComment)]
	before := text[max(0, i-longestComment):i]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if quote := strings.LastIndexAny(before, `'"`); quote >= 0 {
		if keyword, _ := tokenBefore(before, quote); isOneOf(keyword, "comment", "is") {
			return until(text, i, "'\"\n"), true
		}
	}
	found = m.isComment || isIn(byteAt(strings.TrimLeft(before, " \t"), 0), "*#") ||
		strings.Contains(before, "-- ") || strings.Contains(before, "/*") || strings.Contains(before, "// ") || strings.Contains(before, "# ")
	rest, _, _ := strings.Cut(text[i:until(text, i, "\r\n")], "*/")
	return i + len(rest), found
}

// loginInComment masks, after a word that ends at i, the x of ": user/x", of "is x", and each word that looks made up.
func (m *masker) loginInComment(i int) {
	end, found := m.commentAround(i)
	if !found {
		return
	}
	line := strings.TrimRight(m.text[:end], " \t")
	rest := strings.TrimSpace(line[min(i, len(line)):])
	if word, isAll := strings.CutPrefix(rest, "is "); isAll && !strings.Contains(word, " ") && !strings.HasSuffix(word, "ed") {
		m.hide(len(line)-len(word), len(line))
	}
	if user, password, isPair := strings.Cut(rest, "/"); isPair && assignment(user) > 0 && len(strings.Fields(user[assignment(user):])) == 1 {
		start := skipBlanks(line, len(line)-len(password))
		m.hide(start, until(line, start, " \t"))
	}
	for ; i < len(line); i++ {
		start := i
		for i < len(line) && line[i] < 0x80 && !isIn(line[i], " \t/:=,;()'\"") {
			i++
		}
		if looksMadeUp(line[start:i]) {
			m.hide(start, i)
		}
	}
}

// looksMadeUp is true of a word of six bytes or more, with a digit or a sign, that is no date or algorithm.
func looksMadeUp(word string) bool {
	isDate := len(word) >= 8 && word[4] == '-' && isDigit(word[0])
	return len(word) >= 6 && strings.ContainsAny(word, "0123456789!#$%^&*+") && !isDate && !isOption(word)
}
