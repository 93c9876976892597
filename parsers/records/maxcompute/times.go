package maxcompute

import (
	"strconv"
	"time"

	"github.com/araddon/dateparse"
	"github.com/xuri/excelize/v2"
)

// times gives when a task ran. Exports name no time zone, so the clock is kept as written. Where a date could be read
// day first or month first, the instance's ID or the partition stands in: both start with the year.
func (r *reader) times(t *row) (start, end time.Time) {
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
	if end.IsZero() && t.cells[endTime] != "" {
		r.log.Broken(t.line, "end_time cannot be read, so the task counts as the oldest of its job: write it as yyyy-mm-dd hh:mm:ss")
	}
	if start.IsZero() {
		start = end
	}
	return start, end
}

func (r *reader) parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	if at, err := time.Parse(time.DateTime, text); err == nil {
		return at
	}
	const year2000, year2100 = 36526, 73051 // as Excel counts days
	if days, err := strconv.ParseFloat(text, 64); err == nil && year2000 < days && days < year2100 {
		at, _ := excelize.ExcelDateToTime(days, false)
		return at
	}
	monthFirst, _ := dateparse.ParseIn(text, time.UTC)
	dayFirst, _ := dateparse.ParseIn(text, time.UTC, dateparse.PreferMonthFirst(false))
	switch {
	case monthFirst.IsZero():
		return dayFirst
	case dayFirst.IsZero() || dayFirst.Equal(monthFirst) || r.workbook: // a workbook's dates are rendered month first
		return monthFirst
	}
	return time.Time{}
}
