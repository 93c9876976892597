package sheet

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
)

type cellKind uint8

const (
	numberCell cellKind = iota
	sharedCell
	textCell
	truthCell
)

func kindOf(mark []byte) cellKind {
	switch string(mark) {
	case "s":
		return sharedCell
	case "inlineStr", "str", "e", "d":
		return textCell
	case "b":
		return truthCell
	}
	return numberCell
}

// A numberFormat is as much of a cell's format as can change what its number means.
type numberFormat struct {
	layout string // of a date or time
	digits int    // that leading zeros make up
}

var (
	decoration = lazy.Regexp(`"[^"]*"|\[[^\]]*\]|general|;.*`)
	yearFirst  = lazy.Regexp(`^yyyy([-/_.]?mm([-/_.]?dd)?)?$`)
)

// formatOf keeps a format that starts with the year, since such a date may be part of a table's name. Every other date
// is given as yyyy-mm-dd, which no reader can take for another day.
func formatOf(id int, code string) numberFormat {
	code = decoration().ReplaceAllString(strings.ToLower(strings.ReplaceAll(code, `\`, "")), "")
	hasDay, hasTime := strings.ContainsAny(code, "yd"), strings.ContainsAny(code, "hs")
	if code == "" { // the built-in formats, those of East Asia among them
		hasDay = 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
		hasTime = 18 <= id && id <= 22 || 32 <= id && id <= 35 || 45 <= id && id <= 47
	}
	switch {
	case yearFirst().MatchString(code):
		return numberFormat{layout: strings.NewReplacer("yyyy", "2006", "mm", "01", "dd", "02").Replace(code)}
	case hasDay || hasTime:
		return numberFormat{layout: time.DateTime}
	case strings.Trim(code, "0") == "":
		return numberFormat{digits: len(code)}
	}
	return numberFormat{}
}

// shown gives the text of a cell's stored value.
func (x *xlsx) shown(value []byte, kind cellKind, style int) string {
	switch kind {
	case sharedCell:
		if i := number(bytes.TrimSpace(value)); 0 <= i && i < len(x.strings) {
			return x.strings[i]
		}
		return ""
	case textCell:
		return unescaped(value)
	case truthCell:
		return strings.ToUpper(strconv.FormatBool(string(value) != "0"))
	}
	var format numberFormat
	if 0 <= style && style < len(x.formats) {
		format = x.formats[style]
	}
	text := string(value)
	if format.layout == "" && !strings.ContainsAny(text, ".eE-") {
		if len(text) < format.digits {
			text = strings.Repeat("0", format.digits-len(text)) + text
		}
		return text
	}
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return text
	case format.layout != "":
		return x.date(n, format.layout)
	}
	const shownDigits = 15 // Excel stores more, which are noise
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', shownDigits, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func (x *xlsx) date(days float64, layout string) string {
	switch {
	case layout != time.DateTime:
	case days < 1:
		layout = time.TimeOnly
	case days == math.Trunc(days):
		layout = time.DateOnly
	}
	if x.from1904 {
		days += 1462
	}
	return DayNumber(days).Format(layout)
}

// DayNumber gives the time that a spreadsheet means by a count of days, to the second.
func DayNumber(days float64) time.Time {
	const unixEpoch, daySeconds = 25569, 24 * 60 * 60
	return time.Unix(int64(math.Round((days-unixEpoch)*daySeconds)), 0).UTC()
}
