package sql

import (
	"encoding/binary"
	"math/bits"
)

// This file is the lexer's short cut for the tokens that are the same in every dialect and context. They are nearly
// all tokens, so it reads eight bytes at a time. Whatever it leaves, lexer.token reads.

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// plainTokens adds the run of known words, whole numbers, strings and common marks at i, and gives its end.
func (l *lexer) plainTokens(text string, i int) int {
	tokens := l.tokens
run:
	for len(text)-i > keyBytes {
		rest := text[i : i+keyBytes+1]
		t := token{text: rest[:1], start: int32(i), end: int32(i + 1), kind: markToken}
		switch c := rest[0]; {
		case c <= ' ':
			i += 1 + leadingSpaces(rest[1:])
			continue
		case c >= 'A' && wordBytes[c]:
			first, second := wordLength(eightBytes(rest)), wordLength(eightBytes(rest[8:]))
			if first < 8 {
				second = 0
			}
			key, n := wordKey{a: firstBytes(eightBytes(rest), first), b: firstBytes(eightBytes(rest[8:]), second)}, first+second
			if n == 16 {
				third := wordLength(eightBytes(rest[16:]))
				key.c, n = firstBytes(eightBytes(rest[16:]), third), n+third
			}
			w := l.words.slot(key.hash())
			if next := rest[n]; w.key != key || w.role&watched != 0 || n == keyBytes || next >= '{' || next == '$' || next == '#' {
				break run
			}
			t.text, t.end, t.kind, t.role = w.lower, int32(i+n), wordToken, w.role
		case c == ',' || c == '.' && !isDigit(rest[1]):
		case c == '(':
			l.unclosed = append(l.unclosed, int32(len(tokens)))
		case c == ')' && len(l.unclosed) > 0:
			last := len(l.unclosed) - 1
			tokens[l.unclosed[last]].partner, l.unclosed = int32(len(tokens)), l.unclosed[:last]
		case c == '<' || c == '>' || c == '+' || (c == '=' || c == '-' || c == '*' || c == '/') && (rest[1] == ' ' || wordBytes[rest[1]]):
			t.kind = operatorToken
		case isDigit(c) && i > 0 && text[i-1] != '.':
			n := 1
			for n < keyBytes && isDigit(rest[n]) {
				n++
			}
			if rest[n] > ' ' && rest[n] != ',' && rest[n] != ')' {
				break run
			}
			t.text, t.end, t.kind = "", int32(i+n), numberToken
		case c == '\'':
			end := quotedEnd(l.dialect, text, i)
			if end < 0 || end == len(text) {
				break run
			}
			t.text, t.end, t.kind = "", int32(end), stringToken
		default:
			break run
		}
		tokens = append(tokens, t)
		if i = int(t.end); text[i] == ' ' {
			i++
		}
	}
	l.tokens = tokens
	return i
}

func eightBytes(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// leadingSpaces counts up to eight.
func leadingSpaces(s string) int { return bits.TrailingZeros64(eightBytes(s)^ones*' ') / 8 }

// wordLength counts the letters, digits and underscores that eight bytes start with.
func wordLength(bytes uint64) int {
	// Adding 0x80-c to an ASCII byte sets its high bit if it is c or above.
	ascii := bytes &^ highs
	lower := ascii | ones*0x20
	letters := (lower + ones*(0x80-'a')) &^ (lower + ones*(0x7f-'z'))
	digits := (ascii + ones*(0x80-'0')) &^ (ascii + ones*(0x7f-'9'))
	return bits.TrailingZeros64((((ascii^ones*'_')+ones*0x7f)&^letters&^digits|bytes)&highs) / 8
}

func firstBytes(bytes uint64, n int) uint64 { return bytes & (1<<(8*uint(n)) - 1) }
