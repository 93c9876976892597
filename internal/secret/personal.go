package secret

import (
	"strings"
	"time"
)

// personalValue masks the constants that SQL gives a column such as phone, or compares it with.
func (m *masker) personalValue(start, end int) int {
	text := m.text
	if isIn(byteAt(text, end), "`]\"") {
		end++
	}
	next := skipSpace(text, end)
	if isOneOf(text[next:nameEnd(text, next)], "not") {
		next = skipSpace(text, nameEnd(text, next))
	}
	word := text[next:nameEnd(text, next)]
	switch width := assignment(text[next:]); {
	case width > 0:
		if value := skipSpace(text, next+width); quoteAt(text, value) != "" || nameEnd(text, value)-value > 4 || byteAt(text, value+1) == '\'' {
			m.literal(value)
		}
	case isOneOf(word, "like"):
		m.literal(skipSpace(text, next+len(word)))
	case isOneOf(word, "in"):
		open := skipSpace(text, next+len(word))
		if first := byteAt(text, skipSpace(text, min(open+1, len(text)))); byteAt(text, open) == '(' && (isQuote(first) || isDigit(first)) {
			return m.eachConstant(open, func(_, start, end int) { m.hide(start, end) })
		}
	default:
		_ = m.aliased(start) || m.inserted(start, next)
	}
	return end
}

// addresses masks the e-mail addresses in a word. Outside quotes, user@host.domain may be a table behind a link.
func (m *masker) addresses(start, end int) {
	text := m.text
	if _, inComment := m.commentAround(start); !inComment && !isIn(byteAt(text, start-1), `'"<`) && !isIn(byteAt(text, end), `'">`) {
		return
	}
	for at := start; at < end; at++ {
		if text[at] != '@' {
			continue
		}
		first, last := at, nameEnd(text, at+1)
		for first > start && (isNameByte(text[first-1]) || text[first-1] == '+') {
			first--
		}
		domain := strings.TrimRight(text[at+1:last], ".")
		dot := strings.LastIndexByte(domain, '.')
		isHost := byteAt(text, first-1) == '/' || isIn(byteAt(text, last), ":/") || strings.Contains(text[max(start, first-longestComment):first], "://")
		if first < at && dot > 0 && isLetter(domain[dot+1]) && !isHost {
			m.hide(first, at+1+len(domain))
		}
	}
}

// personalNumbers masks the phone, identity and card numbers that their digits give away.
func (m *masker) personalNumbers() { m.personalNumbersIn(0, 0, len(m.text)) }

// personalNumbersIn looks for those that reach into text[first:last]. It is told, and tells, how far the text has been read.
func (m *masker) personalNumbersIn(done, first, last int) int {
	const shortest, stride = 9, 3 // no number goes for longer than a stride without a digit
	text := m.text
	for i := max(done, first); i < last; i += stride {
		if !isDigit(text[i]) {
			continue
		}
		start, end := i, i
		for start > done && isNumberByte(text[start-1]) {
			start--
		}
		for end < len(text) && isNumberByte(text[end]) {
			end++
		}
		if end-start >= shortest {
			m.numbersIn(start, end)
		}
		i, done = end, end
	}
	return done
}

func isNumberByte(c byte) bool {
	return isDigit(c) || c == ' ' || c == '-' || c == '+' || c == '(' || c == ')' || c == '.'
}

// numbersIn looks at a run of digits and the marks between them: whole if it fills a string, or else piece by piece.
func (m *masker) numbersIn(start, end int) {
	text := m.text
	if isIn(byteAt(text, start-1), `'"%`) && isIn(byteAt(text, end), `'"%\`) && isWrittenNumber(text[start:end]) {
		m.hide(start, end)
		return
	}
	for i := start; i < end; i++ {
		first := i
		for i < end && isDigit(text[i]) {
			i++
		}
		last := i
		if last-first == identityDigits-1 && byteAt(text, last)|0x20 == 'x' {
			last++
		}
		standsAlone := !isLetter(byteAt(text, first-1)) && !isIn(byteAt(text, first-1), "_./") && !isLetter(byteAt(text, last)) && byteAt(text, last) != '_'
		if digits := text[first:last]; standsAlone && (isMobile(digits) || isIdentity(digits) || isCard(digits)) {
			m.hide(first, last)
		}
	}
}

// isWrittenNumber is true of a text of 10 to 19 digits, or 9 with marks among them, that is no date, decimal or address.
func isWrittenNumber(text string) bool {
	if len(text) < 10 || text[4] == '-' && text[7] == '-' {
		return false
	}
	digits := strings.Map(func(r rune) rune {
		if isDigit(byte(r)) {
			return r
		}
		return -1
	}, text)
	dots := strings.Count(text, ".")
	return len(digits) >= 9 && len(digits) <= 19 && (dots == 0 || dots == 2) && !startsWithDate(digits) && !isRound(digits)
}

func startsWithDate(digits string) bool {
	day, err := time.Parse("20060102", digits[:8])
	return err == nil && day.Year() >= 1900 && (day.Year() < 2100 || day.Year() == 9999)
}

// isRound is true of 10000000000 and 9999999999.
func isRound(digits string) bool {
	return strings.Trim(digits[3:], "0") == "" || strings.Trim(digits[3:], "9") == ""
}

// isMobile knows China's, which databases often hold as numbers.
func isMobile(digits string) bool {
	return len(digits) == 11 && digits[0] == '1' && digits[1] >= '3' && !isRound(digits)
}

const identityDigits = 18

// isIdentity knows China's, which has the date of birth after the district.
func isIdentity(digits string) bool {
	return len(digits) == identityDigits && startsWithDate(digits[6:])
}

// isCard applies Luhn's check.
func isCard(digits string) bool {
	if len(digits) < 13 || len(digits) > 19 || digits[0] < '2' || digits[0] > '6' || startsWithDate(digits) {
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		digit += i % 2 * digit
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}
