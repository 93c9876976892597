package neo4j

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// strayBytes is where, among the private-use characters, bytes that are not UTF-8 are put.
const strayBytes = 0x10fe00

// text makes a string safe for Neo4j, which would replace the bytes of a file name in another encoding.
func text(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			r = strayBytes + rune(s[0])
		}
		b.WriteRune(r)
		s = s[size:]
	}
	return b.String()
}

// original undoes text.
func original(value any) string {
	var b strings.Builder
	for _, r := range as[string](value) {
		if r&^0xff == strayBytes {
			b.WriteByte(byte(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// indexed makes a string fit an index, whose keys may have about 8,000 bytes.
func indexed(s string) string {
	const longest = 4000
	if s = text(s); len(s) > longest {
		return fmt.Sprintf("%s…%x", strings.ToValidUTF8(s[:longest], ""), xxhash.Sum64String(s))
	}
	return s
}

func mapped(list []string, convert func(string) string) []string {
	converted := make([]string, len(list))
	for i, s := range list {
		converted[i] = convert(s)
	}
	return converted
}

// optional leaves out a property that has nothing to say.
func optional[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func optionalList(list []string) any {
	if len(list) == 0 {
		return nil
	}
	return mapped(list, text)
}
