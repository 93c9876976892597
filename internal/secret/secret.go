// Package secret finds passwords, keys and personal data in SQL, commands and configuration, and masks them.
// Every rule only replaces bytes with asterisks, so offsets into a text still hold.
package secret

import "strings"

// Mask hides the secrets that a text shows to be such. Where it cannot tell a secret from something else, it masks.
// Text without one is returned with no allocation.
func Mask(text string) string {
	m := masker{text: text}
	return m.all()
}

func (m *masker) all() string {
	m.namedValues()
	m.logins()
	m.shortFlags()
	m.personalNumbers()
	return m.result()
}

type masker struct {
	text      string
	isComment bool   // the whole text is one
	out       []byte // a copy of text, from the first password on
	query     queryTracker
	listEnd   int // of the last list that turned out to be no INSERT's
	callEnd   int // of the last call whose arguments were all masked

	named     bool // a value that has a secret's name is being masked
	keepNamed bool // such values are collected
	values    []string
}

func (m *masker) result() string {
	if m.out == nil {
		return m.text
	}
	return string(m.out)
}

// hide masks text[start:end] and returns end. A variable that stands for a password gives nothing away.
func (m *masker) hide(start, end int) int {
	if start >= end || isVariable(m.text[start:end]) {
		return end
	}
	if m.named && m.keepNamed {
		m.values = append(m.values, m.text[start:end])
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

// MaskComment is Mask for the comment on a table or column.
func MaskComment(comment string) string {
	m := masker{text: comment, isComment: true}
	return m.all()
}
