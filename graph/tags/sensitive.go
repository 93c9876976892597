// Package tags tells the labels that are about personal or secret data from those that only steer a tool.
package tags

import (
	"slices"
	"strings"
)

var (
	sensitiveWords = []string{"pii", "phi", "pci", "spi", "gdpr", "ccpa", "hipaa", "mask", "masked", "masking"}
	sensitiveStems = []string{"personal", "priva", "sensitiv", "confidential", "restricted", "secret", "classif", "security"}
)

// IsSensitive reports whether a name in lower case, such as contains_pii or data_classification, speaks of such data.
func IsSensitive(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(sensitiveWords, word) || slices.ContainsFunc(sensitiveStems, func(stem string) bool { return strings.HasPrefix(word, stem) }) {
			return true
		}
	}
	return false
}
