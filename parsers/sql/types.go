package sql

import "strings"

// dataType: a type in any dialect's notation. It gives the text.
func (p *grammar) dataType() string {
	first := p.at
	switch {
	case p.isString(0) && p.dialect.NamedExpressions:
		p.at++
	case p.takeAny("interval"):
		p.intervalUnit()
	default:
		p.takeAny("national", "nchar", "setof", "long")
		if p.at == first || p.isName(0) && isAny(p.peek(0), "char", "character", "varchar", "varbinary", "raw") || p.peek(-1) == "setof" {
			p.name()
		}
	}
	for {
		switch {
		case p.is("(") && !p.startsQuery(0), p.is("[") && p.tok().partner > 0 && int(p.tok().partner) <= p.at+2:
			p.skip()
		case p.is("<") && isAny(p.peek(-1), "array", "map", "struct", "row", "uniontype", "multiset", "agg_state", "vector", "variant", "range", "table"):
			p.angles()
		case p.takeAll("with", "time", "zone"), p.takeAll("without", "time", "zone"), p.takeAll("with", "local", "time", "zone"):
		case p.takeAny("precision", "varying", "unsigned", "signed", "zerofill", "array", "multiset"):
		default:
			return p.withoutComments(first)
		}
	}
}

// withoutComments gives the text from a token to the last one read. A comment among a struct's fields would hide them.
func (p *grammar) withoutComments(first int) string {
	text := p.text[p.tokens[first].start:p.tokens[p.at-1].end]
	if first == p.at-1 || !strings.Contains(text, "--") && !strings.Contains(text, "/*") {
		return text
	}
	var plain strings.Builder
	for i, t := range p.tokens[first:p.at] {
		if i > 0 && p.tokens[first+i-1].end < t.start {
			plain.WriteByte(' ')
		}
		plain.WriteString(p.text[t.start:t.end])
	}
	return plain.String()
}

func isCommonType(word string) bool {
	return isAny(word, "string", "int", "integer", "bigint", "smallint", "tinyint", "double", "float", "decimal", "varchar",
		"varchar2", "boolean", "timestamp", "datetime", "date")
}

// angles: "<" ... ">", balanced.
func (p *grammar) angles() {
	for depth := 0; ; {
		switch p.peek(0) {
		case "<":
			depth++
		case ">":
			depth--
		}
		if p.skip(); depth == 0 {
			return
		}
	}
}

func isTimeUnit(word string) bool {
	switch word {
	case "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond", "nanosecond",
		"years", "quarters", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds",
		"nanoseconds", "year_month", "day_hour", "day_minute", "day_second", "day_microsecond", "hour_minute", "hour_second",
		"hour_microsecond", "minute_second", "minute_microsecond", "second_microsecond":
		return true
	}
	return false
}

// intervalUnit: unit [(n)] [TO unit [(n)]], or nothing.
func (p *grammar) intervalUnit() bool {
	if !isTimeUnit(p.peek(0)) {
		return false
	}
	p.at++
	if p.is("(") && p.ahead(1).kind == numberToken {
		p.skip()
	}
	if p.is("to") && isTimeUnit(p.peek(1)) {
		p.at += 2
		p.skipBrackets()
	}
	return true
}
