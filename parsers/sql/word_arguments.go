package sql

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// Some functions take a bare word, such as DAY or the name of a model, which is no column.

// wordPlace gives the position at which the arguments at hand may have such a word, or -1.
func (p *grammar) wordPlace(function string) int {
	last := p.dialect.DateParts == engine.DatePartsLast
	switch function {
	case "timestampadd", "timestampdiff", "get_format":
		return 0
	case "normalize", "normalize_and_casefold":
		return 1
	case "time_slice", "date_slice":
		return 2
	case "dateadd", "datediff", "date_add", "date_diff", "date_sub", "datesub", "datediff_big", "timeadd", "timediff", "time_diff",
		"timestamp_add", "timestamp_sub", "timestamp_diff", "datetime_diff", "date_bucket":
		if n := p.argumentsLeft(); n >= 3 && last {
			return 2
		} else if n >= 3 && (p.dialect.DateParts == engine.DatePartsFirst || isTimeUnit(p.peek(0)) && p.dialect.BareIntervals) {
			return 0
		}
	case "date_trunc", "datetime_trunc", "time_trunc", "timestamp_trunc", "datetrunc", "datepart", "date_part", "pgdate_part", "datename", "extract":
		if last {
			return 1
		} else if p.dialect.DateParts == engine.DatePartsFirst {
			return 0
		}
	case "last_day", "trunc", "previous_day", "next_day":
		if p.dialect.DateParts != engine.DatePartsQuoted {
			return 1
		}
	}
	return -1
}

// skipsWord passes the word that a function takes, if it is next.
func (p *grammar) skipsWord(function string) bool {
	word, next := p.peek(0), p.peek(1)
	if p.tok().kind == quotedToken && p.dialect.ConvertTypeFirst {
		word = lowerName(unquote(p.raw(p.tok()), false))
	}
	known := dateParts[word]
	switch function {
	case "timestampadd", "timestampdiff", "get_format":
		known = p.isName(0)
	case "normalize", "normalize_and_casefold":
		known = isAny(word, "nfc", "nfd", "nfkc", "nfkd")
	case "time_slice", "date_slice":
		known = word == "floor" || word == "ceil"
	case "trunc", "last_day":
		known = isTimeUnit(word) || len(word) > 3 && known
	}
	if !known || next != "," && next != ")" && (word != "week" || next != "(" || p.dialect.DateParts != engine.DatePartsLast) {
		return false
	}
	p.at++
	p.skipBrackets()
	return true
}

func (p *grammar) argumentsLeft() int {
	n := 1
	for i := p.at; p.tokens[i].kind != endToken && p.tokens[i].text != ")"; i = max(i, int(p.tokens[i].partner)) + 1 {
		if p.tokens[i].text == "," {
			n++
		}
	}
	return n
}

// dateParts has each spelling that SQL Server, Snowflake, Redshift, BigQuery or ClickHouse takes.
var dateParts = func() map[string]bool {
	parts := make(map[string]bool)
	for word := range strings.FieldsSeq(`millennium millennia mil mils century centuries c cent cents decade decades dec decs
		year years y yy yyy yyyy yr yrs isoyear yearofweek yearofweekiso quarter quarters q qq qtr qtrs
		month months m mm mon mons week weeks w wk ww wy woy weekofyear isoweek iso_week isowk isoww weekiso week_iso
		weekofyeariso weekofyear_iso day days d dd dayofmonth dayofweek weekday dow dw dayofweekiso dayofweek_iso weekday_iso
		dow_iso dw_iso dayofyear yearday doy dy hour hours h hh hr hrs minute minutes mi n min mins second seconds s ss sec secs
		millisecond milliseconds ms msec msecs msecond mseconds millisec millisecs millisecon microsecond microseconds us mcs usec usecs
		usecond useconds microsec microsecs nanosecond nanoseconds ns nsec nsecs nanosec nanosecs nsecond nseconds
		epoch epoch_second epoch_seconds epoch_millisecond epoch_milliseconds epoch_microsecond epoch_microseconds epoch_nanosecond
		epoch_nanoseconds timezone timezone_hour timezone_minute tz tzh tzm tzoffset`) {
		parts[word] = true
	}
	return parts
}()

func isMiningFunction(name string) bool {
	return strings.HasPrefix(name, "prediction") || name == "ora_dm_partition_name" || name == "vector_embedding" ||
		isAny(strings.TrimPrefix(strings.TrimPrefix(name, "cluster_"), "feature_"), "id", "set", "details", "probability", "distance", "value", "compare") &&
			strings.Contains(name, "_")
}

// miningArguments: (model | FOR target) ... USING items ")".
func (p *grammar) miningArguments(e *Expr, end int) {
	for p.at < end {
		if !p.take("using") {
			p.skip()
			continue
		}
		for _, item := range p.itemList() {
			e.Args = p.exprLists.Append(e.Args, item.Expr)
		}
	}
	p.want(")")
}
