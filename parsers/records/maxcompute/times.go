package maxcompute

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"github.com/riverhead-lineage/riverhead/internal/sheet"
)

// mostWaiting is how many rows may wait for a date that settles theirs.
const mostWaiting = 100_000

// dates is what a file has shown of the way that it writes them.
type dates struct {
	dayFirst, monthFirst bool
	waiting              []*row // whose only date could be read either way
	waited               bool
	unread               int // rows without a usable time
	firstUnread          *row
}

// mustWait holds a row back until another's date, such as 13/05, tells how to read its own.
func (r *reader) mustWait(from *row) bool {
	if r.waited {
		return false
	}
	if _, end := r.statedTimes(from); end.IsZero() && r.dayFirst == r.monthFirst && from.cells[endTime]+from.cells[startTime] != "" {
		if r.waiting = append(r.waiting, from); len(r.waiting) == mostWaiting {
			r.readWaiting()
		}
		return true
	}
	if r.dayFirst || r.monthFirst {
		r.readWaiting()
	}
	return false
}

func (r *reader) readWaiting() {
	r.waited = true
	for _, from := range r.waiting {
		r.read(from)
	}
	r.waiting = nil
}

func (r *reader) endWait() {
	if r.readWaiting(); r.unread == 0 {
		return
	}
	text := cmp.Or(r.firstUnread.cells[endTime], r.firstUnread.cells[startTime])
	cause := "is not a date"
	if monthFirst, _ := readings(text); !monthFirst.IsZero() {
		cause = "could have its day or its month first, and no other date in the file settles it"
	} else if strings.Count(text, ":") == 1 && strings.Contains(text, ".") && len(text) <= len("00:00.000") {
		cause = "is what Excel leaves of a time when it saves a CSV file"
	}
	r.log.Broken(r.firstUnread.line, fmt.Sprintf("the time %.30q %s, so a job's older SQL may be taken for its newest (rows: %d): "+
		"export the history again, with times as yyyy-mm-dd hh:mm:ss", text, cause, r.unread))
}

// times gives when a task ran, and notes a row whose time is lost.
func (r *reader) times(t *row) (start, end time.Time) {
	start, end = r.statedTimes(t)
	if end.IsZero() && t.cells[endTime]+t.cells[startTime] != "" {
		r.unread, r.firstUnread = r.unread+1, cmp.Or(r.firstUnread, t)
	}
	return start, end
}

// statedTimes keeps the clock as written, since exports name no time zone. Where a date cannot be read, the instance's
// ID or the partition stands in: both start with the year.
func (r *reader) statedTimes(t *row) (start, end time.Time) {
	start, end = r.parseTime(t.cells[startTime]), r.parseTime(t.cells[endTime])
	if end.IsZero() {
		end = start
	}
	const stamp = "20060102150405"
	if id := t.cells[instID]; end.IsZero() && len(id) > len(stamp) {
		end, _ = time.Parse(stamp, id[:len(stamp)])
	}
	if end.IsZero() {
		end = r.parseTime(t.cells[ds])
	}
	if start.IsZero() {
		start = end
	}
	return start, end
}

func (d *dates) parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	if at, err := time.Parse(time.DateTime, text); err == nil {
		d.waited = d.waited || len(d.waiting) == 0 // nobody has reformatted this file
		return at
	}
	const year2000, year2100 = 36526, 73051 // as Excel counts days
	if days, err := strconv.ParseFloat(text, 64); err == nil && year2000 < days && days < year2100 {
		return sheet.DayNumber(days)
	}
	switch monthFirst, dayFirst := readings(text); {
	case monthFirst.Equal(dayFirst):
		return monthFirst
	case monthFirst.IsZero():
		d.dayFirst = true
		return dayFirst
	case dayFirst.IsZero():
		d.monthFirst = true
		return monthFirst
	case d.dayFirst && !d.monthFirst:
		return dayFirst
	case d.monthFirst && !d.dayFirst:
		return monthFirst
	}
	return time.Time{}
}

// readings gives what a date means in either order; zero where it means nothing.
func readings(text string) (monthFirst, dayFirst time.Time) {
	if date, rest, _ := strings.Cut(text, " "); strings.IndexAny(date, ".-") > 0 && strings.IndexAny(date, ".-") <= 2 && strings.Trim(date, "0123456789.-") == "" {
		text = strings.TrimSpace(strings.NewReplacer(".", "/", "-", "/").Replace(date) + " " + rest) // 01.06.2024
	}
	read := func(preferMonth bool) time.Time {
		if at, _ := dateparse.ParseIn(text, time.UTC, dateparse.PreferMonthFirst(preferMonth)); at.Year() >= 2000 {
			return at
		}
		return time.Time{}
	}
	return read(true), read(false)
}
