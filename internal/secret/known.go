package secret

import (
	"slices"
	"strings"
	"unicode"
)

// Known are values that are secrets wherever they turn up, since a variable or option with a secret's name has them.
type Known []string

// shortestKnown keeps the 1 of pass=1 from being masked everywhere.
const shortestKnown = 4

// Among adds the values of the variables that have a secret's name, and the secrets that the others hold.
func (k Known) Among(variables map[string]string) Known {
	for name, value := range variables {
		if IsKey(name) {
			k = k.with(value)
		} else {
			k = k.In(value)
		}
	}
	return k
}

// And adds other known values.
func (k Known) And(others Known) Known {
	for _, value := range others {
		k = k.with(value)
	}
	return k
}

// In adds the values that a text gives to names such as password.
func (k Known) In(text string) Known {
	m := masker{text: text, keepNamed: true}
	m.namedValues()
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
	if len(value) < shortestKnown || len(k) == mostKnown || isPlaceholder(value) || slices.Contains(k, value) {
		return k
	}
	return append(slices.Clip(k), strings.Clone(value))
}

// isPlaceholder is true of what only says where a value comes from, or that it was masked.
func isPlaceholder(value string) bool {
	isCall := isIn(byteAt(value, nameEnd(value, 0)), "([") && isIn(value[len(value)-1], ",)]")
	return isCall || strings.Contains(value, "${") || strings.Contains(value, "{{") || strings.Trim(value, "*") == "" || isOneOf(value, "null", "none", "true", "false")
}

// Mask is the package's Mask, which also hides the known values.
func (k Known) Mask(text string) string { return k.maskKnown(text, Mask(text)) }

func (k Known) maskKnown(text, masked string) string {
	if len(k) == 0 {
		return masked
	}
	m := masker{text: masked}
	for _, value := range k {
		// Masking a plain word where it is a name would tell what the password is.
		isWord := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_.,", r) })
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

// MaskEcho hides the words of a message that come from a text, and that only its masked parts hold.
func MaskEcho(message, text, masked string) string {
	m := masker{text: message}
	for start := 0; start < len(message) && text != masked; start++ {
		end := start
		for end < len(message) && isWordByte(message[end]) {
			end++
		}
		if word := strings.TrimSuffix(message[start:end], "…"); len(word) > 1 && strings.Contains(text, word) && !strings.Contains(masked, word) {
			m.hide(start, start+len(word))
		}
		start = end
	}
	return m.result()
}
