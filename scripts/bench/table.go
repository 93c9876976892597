package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// A table gathers results, and keeps its rows and columns in the order that they first came.
type table struct {
	rows, columns []string
	cells         map[[2]string]string
}

// A recorder fills one column of a table.
type recorder func(row, format string, args ...any)

func (t *table) column(name string) recorder {
	t.columns = append(t.columns, name)
	return func(row, format string, args ...any) {
		if !slices.Contains(t.rows, row) {
			t.rows = append(t.rows, row)
		}
		cell := fmt.Sprintf(format, args...)
		if t.cells == nil {
			t.cells = map[[2]string]string{}
		}
		t.cells[[2]string{row, name}] = cell
		fmt.Fprintf(os.Stderr, "%s: %s: %s\n", name, row, cell)
	}
}

func (t *table) print(w io.Writer) {
	if len(t.rows) == 0 {
		return
	}
	defer fmt.Fprintln(w)
	fmt.Fprintf(w, "| | %s |\n|---|%s\n", strings.Join(t.columns, " | "), strings.Repeat("---:|", len(t.columns)))
	for _, row := range t.rows {
		fmt.Fprintf(w, "| %s |", row)
		for _, column := range t.columns {
			fmt.Fprintf(w, " %s |", t.cells[[2]string{row, column}])
		}
		fmt.Fprintln(w)
	}
}

func duration(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func megabytes(bytes int) string {
	if bytes == 0 {
		return "memory unknown"
	}
	return fmt.Sprintf("%d MB", bytes/1e6)
}
