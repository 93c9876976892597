package secret

import (
	"slices"
	"strings"
)

// Known are values that are secrets wherever they turn up, since a variable or option with a secret's name has them.
type Known []string

// shortestKnown keeps the 1 of pass=1 from being masked everywhere.
const shortestKnown = 4

// Named adds a value if its name is a secret's, and otherwise the secrets that it holds.
func (k Known) Named(name, value string) Known {
	if IsKey(name) {
		return k.with(value)
	}
	return k.In(value)
}

// In adds the values that a text gives to names such as password.
func (k Known) In(text string) Known {
	m := masker{text: text, keepNamed: true}
	m.namedValues(0)
	for _, value := range m.values {
		// A shell's ${KEY:-value} gives the name a value too.
		if _, fallback, found := strings.Cut(value, ":-"); found && strings.HasPrefix(value, "${") {
			value = strings.TrimSuffix(fallback, "}")
		}
		k = k.with(strings.TrimSpace(value))
	}
	return k
}

// mostKnown bounds the work of masking. A text with more is a table of accounts, and Mask hides those where they stand.
const mostKnown = 1000

func (k Known) with(value string) Known {
	if len(value) < shortestKnown || len(k) == mostKnown || strings.Contains(value, "${") || slices.Contains(k, value) {
		return k
	}
	return append(slices.Clip(k), strings.Clone(value))
}

// Mask is the package's Mask, which also hides the known values.
func (k Known) Mask(text string) string {
	masked := Mask(text)
	if len(k) == 0 {
		return masked
	}
	m := masker{text: masked}
	for _, value := range k {
		// Masking a plain word where it is a name would tell what the password is.
		isWord := strings.Trim(value, "abcdefghijklmnopqrstuvwxyz_") == ""
		for from := 0; ; {
			found := strings.Index(text[from:], value)
			if found < 0 {
				break
			}
			start, end := from+found, from+found+len(value)
			if before, after := byteAt(text, start-1), byteAt(text, end); !isWord || isIn(before, `'"=`) && !isNameByte(after) {
				m.hide(start, end)
			}
			from = end
		}
	}
	return m.result()
}
