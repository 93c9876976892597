package sql

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/riverhead-lineage/riverhead/internal/octet"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// This file is the lexer's short cut for the tokens that are the same in every dialect and context. They are nearly
// all tokens, so it reads eight bytes at a time. Whatever it leaves, lexer.token reads. Of what it takes, only a string
// can show that the statement holds a secret.

const ones, highs = octet.Ones, octet.Highs

// endsWord marks the bytes that no dialect's word goes on with.
var endsWord = func() (set [256]bool) {
	for c := range byte(0x40) {
		set[c] = !wordBytes[c] && c != '$' && c != '#'
	}
	return set
}()

// A window is the text from a token's start on, as far as the short cut may look.
type window [32]byte

func (w *window) eight(at int) uint64 { return binary.LittleEndian.Uint64(w[at:]) }

// plainTokens adds the run of known words, short numbers and common marks at i, and gives its end. It does without
// bounds checks, which would make it a third slower: a token takes at least one byte, so one limit keeps it within
// both the text and the room for tokens.
func (l *lexer) plainTokens(text string, i int) int {
	limit := min(len(text)-len(window{}), i+cap(l.tokens)-len(l.tokens)-1)
	if i <= 0 || i >= limit {
		return i
	}
	t, bytes := &l.tokens[:len(l.tokens)+1][len(l.tokens)], unsafe.Pointer(unsafe.StringData(text))
run:
	for i < limit {
		rest, length := (*window)(unsafe.Add(bytes, i)), 1
		switch c := rest[0]; {
		case c >= 'A':
			var w *word
			a := rest.eight(0)
			if ends := wordEnds(a); ends != 0 {
				length = bits.TrailingZeros64(ends) >> 3
				a &= firstBytes[length&7]
				if w = l.words.slot(wordKey{a: a}.hash()); w.key.a != a {
					w = l.words.known(wordKey{a: a})
				}
			} else if b := rest.eight(8); wordEnds(b) != 0 {
				length = 8 + bits.TrailingZeros64(wordEnds(b))>>3
				b &= firstBytes[length&7]
				if w = l.words.slot(wordKey{a: a, b: b}.hash()); w.key.a != a || w.key.b != b {
					w = l.words.known(wordKey{a: a, b: b})
				}
			} else if c := rest.eight(16); wordEnds(c) != 0 {
				length = 16 + bits.TrailingZeros64(wordEnds(c))>>3
				w = l.words.known(wordKey{a, b, c & firstBytes[length&7]})
			}
			if w == nil || w.concerns&l.concerns != 0 || !endsWord[rest[length&31]] {
				break run
			}
			t.text, t.class = w.lower, w.class
		case c <= ' ':
			i += 1 + bits.TrailingZeros64(rest.eight(1)&^(1<<63)^(ones*' '|1<<63))>>3
			continue
		case c == ',':
			t.text, t.class = ",", class{kind: markToken, trait: closes}
		case c == '(':
			if len(l.unclosed) == cap(l.unclosed) {
				break run
			}
			l.unclosed = l.unclosed[:len(l.unclosed)+1]
			l.unclosed[len(l.unclosed)-1] = l.indexOf(t)
			t.text, t.class = "(", class{kind: markToken}
		case c == ')' && len(l.unclosed) > 0:
			last := len(l.unclosed) - 1
			l.tokens[:cap(l.tokens)][l.unclosed[last]].partner = l.indexOf(t)
			l.unclosed = l.unclosed[:last]
			t.text, t.class = ")", class{kind: markToken, trait: closes}
		case c == '=' && rest[1] != '>':
			t.text, t.class = "=", class{kind: operatorToken, trait: endsName | joinsOperands}
		case c == '.' && !isDigit(rest[1]):
			t.text, t.class = ".", class{kind: markToken}
		case isDigit(c):
			for length < secret.FewDigits && isDigit(rest[length]) {
				length++
			}
			if next := rest[length&31]; next > ' ' && next != ',' && next != ')' || *(*byte)(unsafe.Add(bytes, i-1)) == '.' {
				break run
			}
			t.text, t.class = "", class{kind: numberToken}
		case c == '<' || c == '>' || c == '+' || c == '*' && rest[1] != '/' ||
			c == '-' && (rest[1] == ' ' || isDigit(rest[1])) || c == '/' && (rest[1] == ' ' || wordBytes[rest[1]]):
			t.text, t.class = unsafe.String(&rest[0], 1), class{kind: operatorToken, trait: endsOrdinaryName | joinsOperands}
		default:
			break run
		}
		t.start, t.partner = int32(i), 0
		i += length
		t.end, t = int32(i), (*token)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)))
		if rest[length&31] <= ' ' {
			i++
		}
	}
	l.tokens = l.tokens[:l.indexOf(t)]
	return i
}

func (l *lexer) indexOf(t *token) int32 {
	return int32((uintptr(unsafe.Pointer(t)) - uintptr(unsafe.Pointer(unsafe.SliceData(l.tokens)))) / unsafe.Sizeof(*t))
}

// plainRun is plainTokens, and the strings among them.
func (l *lexer) plainRun(text string, i int) int {
	l.tokens = slices.Grow(l.tokens, min(len(text)-i, 2048))
	for {
		if i = l.plainTokens(text, i); byteAt(text, i) != '\'' {
			return i
		}
		end := quotedEnd(l.dialect, text, i)
		if end < 0 {
			return i
		}
		l.tokens = append(l.tokens, token{start: int32(i), end: int32(end), class: class{kind: stringToken}})
		l.noteUnusual(i, end)
		i = end
	}
}

// noteUnusual adds to the stretches of the chunk in which a secret may show.
func (l *lexer) noteUnusual(start, end int) {
	const near = 4 // as far as the masker looks around a stretch anyway
	switch last := len(l.unusualText) - 1; {
	case last >= 0 && start-l.unusualText[last].End <= near:
		l.unusualText[last].End = end
	case start < end:
		l.unusualText = append(l.unusualText, secret.Stretch{Start: start, End: end})
	}
}

// wordEnds sets the high bit of each byte that is below "@" and no digit. That is quick to find, and where it takes in
// more than a word, the dictionary has no such key.
func wordEnds(bytes uint64) uint64 {
	// The digits become 0 to 9, and so only they stay below 0x80.
	return ((bytes ^ ones*'0') + ones*(0x80-10)) &^ (bytes << 1) & highs
}

var firstBytes = [8]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1}
