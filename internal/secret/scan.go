package secret

import (
	"math/bits"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/octet"
)

// Every name that namedValues acts on holds one of these. Each is four bytes long, so one of its two trigrams starts
// at an even offset, and the search can step two bytes at a time. A question mark is any byte.
var cues = [...]string{
	"pass", "?pw?", "pswd", "secr", "toke", "dent", "auth", "?key", "密码", "口令", "密钥", "sqlp", "sqll", "xpdp", "mpdp", "usin",
	"salt", "pepp", "sig=", "sign", "logi", "logo", "conn", "acce", "账号",
	"phon", "mobi", "tel ", "tel=", "tel,", "tel)", "tel`", "mail", "card", "ssn?", "iban", "id_n", "idno", "cert",
	"cryp", "ciph", "hash", "hmac", "dige", "md5?", "sha(", "sha1", "sha2", "sha3", "sha5", "sm3?", "sm4?", "aes(", "aes_",
	"mysq", "gres", "mong", "redi", "remo", "?s3?", "gcs(", "oss(", "cosn", "azur", "iceb", "delt", "hudi", "nrow",
}

const (
	lowerCase = 0x20202020
	cueBits   = 15
)

// A pattern is a cue as a number, with the bits that have to match.
type pattern struct{ bytes, mask uint32 }

// cueTable has, by the hash of a trigram, a bit for each of eight groups of patterns that holds it.
var cuePatterns, cueTable = func() (patterns [len(cues)]pattern, table [1 << cueBits]uint8) {
	for i, cue := range cues {
		p := &patterns[i]
		for at := range 4 {
			if cue[at] != '?' {
				p.mask |= 0xff << (8 * at)
			}
		}
		p.bytes = (fourBytes(cue, 0) | lowerCase) & p.mask
		for anyByte := range uint32(32) {
			filled := p.bytes | anyByte*0x01010101&^p.mask
			table[cueHash(filled)] |= 1 << (i % 8)
			table[cueHash(filled>>8)] |= 1 << (i % 8)
		}
	}
	return patterns, table
}()

// cueHash hashes the low five bits of the three low bytes, which tell letters apart in any case.
func cueHash(bytes uint32) uint32 { return bytes & 0x1f1f1f << 8 * 0x9e3779b1 >> (32 - cueBits) }

func fourBytes(text string, i int) uint32 {
	return uint32(byteAt(text, i)) | uint32(byteAt(text, i+1))<<8 | uint32(byteAt(text, i+2))<<16 | uint32(byteAt(text, i+3))<<24
}

// nextCue gives the offset of a byte inside the next cue, or -1.
func nextCue(text string, from int) int {
	for rest := text[from:]; len(rest) >= 3; rest = rest[2:] {
		for len(rest) >= 10 {
			w := octet.Of(rest)
			if cueTable[cueHash(uint32(w))]|cueTable[cueHash(uint32(w>>16))]|cueTable[cueHash(uint32(w>>32))] != 0 {
				break
			}
			rest = rest[6:]
		}
		for len(rest) >= 5 && cueTable[cueHash(octet.Half(rest))] == 0 {
			rest = rest[2:]
		}
		if cueTable[cueHash(uint32(rest[0])|uint32(rest[1])<<8|uint32(rest[2])<<16)] == 0 {
			continue
		}
		at := len(text) - len(rest)
		here := fourBytes(rest, 0) | lowerCase
		for groups := cueTable[cueHash(here)]; groups != 0; groups &= groups - 1 {
			before := here<<8 | uint32(byteAt(text, at-1)) | lowerCase
			for i := bits.TrailingZeros8(groups); i < len(cuePatterns); i += 8 {
				if p := cuePatterns[i]; here&p.mask == p.bytes || before&p.mask == p.bytes {
					return at + 1
				}
			}
		}
	}
	return -1
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isQuote(c byte) bool  { return c == '\'' || c == '"' }

func isNameByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '-'
}

func isIn(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isOneOf(word string, words ...string) bool {
	for _, w := range words {
		if len(w) == len(word) && strings.EqualFold(w, word) {
			return true
		}
	}
	return false
}

// byteAt gives 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func nameStart(text string, i int) int {
	for i > 0 && isNameByte(text[i-1]) {
		i--
	}
	return i
}

func nameEnd(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

// until gives the offset of the first of the stop bytes from i on, or the end of the text.
func until(text string, i int, stops string) int {
	for i < len(text) && !isIn(text[i], stops) {
		i++
	}
	return i
}

// skipBlanks passes the blanks of one line, and goes on to the next after a backslash.
func skipBlanks(text string, i int) int {
	for i < len(text) {
		switch rest := text[i:]; {
		case rest[0] == ' ' || rest[0] == '\t':
			i++
		case strings.HasPrefix(rest, "\u00a0"):
			i += len("\u00a0")
		case strings.HasPrefix(rest, "\u3000"):
			i += len("\u3000")
		case rest[0] == '\\':
			after := strings.TrimLeft(rest[1:], " \t\r\u00a0\u3000")
			if !strings.HasPrefix(after, "\n") {
				return i
			}
			i = len(text) - len(after) + 1
		default:
			return i
		}
	}
	return i
}

func skipSpace(text string, i int) int {
	for i = skipBlanks(text, i); isSpace(byteAt(text, i)); {
		i = skipBlanks(text, i+1)
	}
	return i
}

// tokenBefore gives the name or the one other byte that comes before offset i, and where it starts.
func tokenBefore(text string, i int) (string, int) {
	for i > 0 && isSpace(text[i-1]) {
		i--
	}
	start := nameStart(text, i)
	if start == i && i > 0 {
		start--
	}
	return text[start:i], start
}

func startsLine(text string, i int) bool {
	for i > 0 && (text[i-1] == ' ' || text[i-1] == '\t') {
		i--
	}
	return i == 0 || text[i-1] == '\n'
}

// quoteAt gives the quotation mark at i, which may be escaped for an outer string, or "".
func quoteAt(text string, i int) string {
	rest := text[i:]
	if escapes := len(rest) - len(strings.TrimLeft(rest, `\`)); isQuote(byteAt(rest, escapes)) {
		return rest[:escapes+1]
	}
	for _, entity := range [...]string{"&quot;", "&apos;", "&#39;", "&#x27;", "&#x22;"} {
		if strings.HasPrefix(rest, entity) {
			return entity
		}
	}
	return ""
}
