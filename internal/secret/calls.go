package secret

import (
	"bytes"
	"slices"
	"strings"
)

// A function with one of these in its name encrypts or hashes, so its constants are keys and salts.
var cipherWords = []string{"crypt", "cipher", "hash", "hmac", "digest", "md5", "sha1", "sha2", "sha3", "sha5", "sm3", "sm4", "aes"}

// The constants that such a function takes, and that are no secret, are made of these.
var cipherOptions = []string{
	"sha", "md", "aes", "des", "sm", "rsa", "ecb", "cbc", "gcm", "ctr", "cfb", "ofb", "pkcs", "padding", "none", "default",
	"utf", "hex", "base", "null", "hmac", "bf", "cipher", "algo",
}

// firstCredential gives the place, from 0, of the first argument that is a credential, for an engine or table function
// that takes them by position. The count of arguments tells its forms apart.
func firstCredential(function string, count int) (place int, takesAny bool) {
	switch {
	case isOneOf(function, "mysql", "postgresql", "materializedmysql", "materializedpostgresql", "mongodb"):
		return min(count, 5) - 1, count > 3
	case isOneOf(function, "remote", "remoteSecure"):
		return 3, true
	case isOneOf(function, "redis", "getConnection", "DriverManager.getConnection"):
		return 2, true
	case isOneOf(function, "s3", "s3Queue", "gcs", "oss", "cosn", "iceberg", "icebergS3", "deltaLake", "hudi"):
		return 1, count > 2
	case isOneOf(function, "s3Cluster"):
		return 2, count > 3
	case isOneOf(function, "azureBlobStorage", "icebergAzure"):
		return 4, true
	}
	return 0, false
}

// arguments masks the secrets among the arguments of a call, if the name before i is that of one.
func (m *masker) arguments(function string, i int) {
	open := skipBlanks(m.text, i)
	if byteAt(m.text, open) != '(' || open < m.callEnd {
		return
	}
	switch {
	case isCipher(function):
		m.callEnd = m.eachConstant(open, func(_, start, end int) {
			if value := m.text[start:end]; isQuote(m.text[start-1]) && !isOption(value) && !m.isMember(start-1) || len(value) > 4 && isDigit(value[0]) {
				m.hide(start, end)
			}
		})
	case isOneOf(function, "openrowset"): // 'server';'user';'password'
		m.callEnd = m.eachConstant(open, func(_, start, end int) {
			if mark, _ := tokenBefore(m.text, start-1); mark == ";" {
				m.hide(start, end)
			}
		})
	default:
		m.credentials(function, open)
	}
}

func (m *masker) credentials(function string, open int) {
	const many = 9
	if _, known := firstCredential(function, many); !known {
		return
	}
	count := 0
	m.callEnd = m.eachConstant(open, func(place, _, _ int) { count = place + 1 })
	first, takesAny := firstCredential(function, count)
	m.eachConstant(open, func(place, start, end int) {
		// A key, its secret and a session's token come in a row. A format or a structure may stand in their place.
		if value := m.text[start:end]; takesAny && place >= first && place < first+3 && !isFormat(value) && isQuote(m.text[start-1]) {
			m.hide(start, end)
		}
	})
}

// isMember is true of the string at i in j ->> 'name' and m['name'].
func (m *masker) isMember(i int) bool {
	before := strings.TrimRight(m.text[:i], " ")
	return strings.HasSuffix(before, "->") || strings.HasSuffix(before, "->>") || strings.HasSuffix(before, "[")
}

func isFormat(value string) bool {
	return isOneOf(value, "CSV", "CSVWithNames", "TSV", "TSVWithNames", "TabSeparated", "Parquet", "ORC", "Avro", "JSON", "JSONEachRow", "auto", "gzip")
}

func isCipher(function string) bool {
	var buffer [64]byte
	lower := buffer[:0]
	for i := max(0, len(function)-len(buffer)); i < len(function); i++ {
		lower = append(lower, function[i]|0x20)
	}
	return isOneOf(function, "sha") || slices.ContainsFunc(cipherWords, func(word string) bool { return bytes.Contains(lower, []byte(word)) })
}

// isOption knows an algorithm's name, a separator, a JSON path, a date's format and what stands for NULL in a key.
func isOption(value string) bool {
	if len(value) <= 2 || strings.HasPrefix(value, "$.") || strings.HasSuffix(value, "_null_") || strings.Trim(value, "yYMmDdHhSs%-/: ") == "" {
		return true
	}
	words, digits := 0, 0
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r < 0x80 && !isLetter(byte(r)) }) {
		if words++; !isOneOf(word, cipherOptions...) {
			return false
		}
	}
	for i := range len(value) {
		if isDigit(value[i]) {
			digits++
		}
	}
	return digits == 0 || words > 0 && digits <= 4
}

// eachConstant visits the content of each string and number in the brackets that open at i, with the place of the
// argument that holds it. It gives the offset at which they close.
func (m *masker) eachConstant(i int, visit func(place, start, end int)) int {
	text := m.text
	for depth, place := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return i
			}
		case c == ',' && depth == 1:
			place++
		case c == '\\' && isQuote(byteAt(text, i+1)): // within an outer string
			end := until(text, i+2, `\`)
			visit(place, i+2, end)
			i = end + 1
		case c == '\'' && byteAt(text, i+1) == c && isNameByte(byteAt(text, i+2)): // doubled, within dynamic SQL
			end := until(text, i+2, "'")
			visit(place, i+2, end)
			i = end + 1
		case isQuote(c):
			end := min(stringEnd(text, i), len(text))
			visit(place, i+1, end)
			i = end
		case isNameByte(c):
			end := nameEnd(text, i)
			if isDigit(c) {
				visit(place, i, end)
			}
			i = end - 1
		}
	}
	return len(text)
}
