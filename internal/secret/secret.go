// Package secret finds passwords in SQL, commands and configuration, and masks them.
package secret

import "strings"

// Mask replaces each byte of each password in text with an asterisk, so offsets into text still hold. Where it
// cannot tell a password from something else, it masks. Text without a password is returned with no allocation.
func Mask(text string) string {
	m := masker{text: text}
	m.namedValues()
	m.logins()
	m.shortFlags()
	if m.out == nil {
		return text
	}
	return string(m.out)
}

type masker struct {
	text    string
	out     []byte // a copy of text, from the first password on
	query   queryTracker
	listEnd int // of the last list that turned out to be no INSERT's
}

// hide masks text[start:end] and returns end. A variable that stands for a password gives nothing away.
func (m *masker) hide(start, end int) int {
	if start >= end || isVariable(m.text[start:end]) {
		return end
	}
	if m.out == nil {
		m.out = []byte(m.text)
	}
	for i := start; i < end; i++ {
		if c := m.out[i]; c != '\n' && c != '\r' {
			m.out[i] = '*'
		}
	}
	return end
}

func isVariable(value string) bool {
	name, ok := strings.CutPrefix(value, "${")
	if !ok {
		return false
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "hivevar:"), "hiveconf:")
	return name[nameEnd(name, 0):] == "}"
}
