package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"strings"
)

// separators are in order of preference. The control characters are Hive's and MaxCompute's.
const separators = ",\t;|\x01\x02\x1f"

// findLayout gives the separator that makes the largest table of even rows, and the header's line.
func findLayout(head []byte, wanted []string) (separator byte, line int, ok bool) {
	best := 0
	for _, candidate := range []byte(separators) {
		if candidate != ',' && bytes.IndexByte(head, candidate) < 0 {
			continue
		}
		rows := topRows(newDelimited(bufio.NewReader(bytes.NewReader(head)), candidate))
		i := findHeader(rows, wanted)
		if i < 0 {
			continue
		}
		score := 0
		for _, row := range rows[i:] {
			if len(row.Cells) == len(rows[i].Cells) {
				score += names(rows[i])
			}
		}
		if score > best {
			best, separator, line = score, candidate, rows[i].Line
		}
	}
	return separator, line, best > 0
}

// topRows gives the first rows that are not empty.
func topRows(from source) []Row {
	var rows []Row
	for len(rows) < maxTitleRows {
		row, err := from.next()
		if rowError := (*RowError)(nil); errors.As(err, &rowError) {
			continue
		} else if err != nil {
			break
		}
		if !row.isEmpty() {
			rows = append(rows, row)
		}
	}
	return rows
}

// findHeader gives the index of the header among rows, or -1.
func findHeader(rows []Row, wanted []string) int {
	if len(wanted) > 0 {
		return slices.IndexFunc(rows, func(row Row) bool {
			return !slices.ContainsFunc(wanted, func(name string) bool { return column(row.Cells, []string{name}) < 0 })
		})
	}
	// Titles fill few cells. The header is the first row of names that is more than half as full as any row.
	fullest := 0
	for _, row := range rows {
		fullest = max(fullest, filled(row))
	}
	for i, row := range rows {
		if 2*names(row) > filled(row) && 2*filled(row) > fullest && !isNarrowerThanRest(rows[i:]) {
			return i
		}
	}
	return -1
}

func isNarrowerThanRest(rows []Row) bool {
	return len(rows) > 2 && filled(rows[0]) < names(rows[1]) && len(rows[1].Cells) == len(rows[2].Cells)
}

func filled(row Row) int {
	return count(row, func(cell string) bool { return cell != "" })
}

// names counts the cells that could name a column.
func names(row Row) int {
	return count(row, func(cell string) bool {
		name := canonical(cell)
		return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsAny(cell, "\t\n=:'\x01")
	})
}

func count(row Row, accept func(cell string) bool) (n int) {
	for i := range row.Cells {
		if accept(row.Get(i)) {
			n++
		}
	}
	return n
}
