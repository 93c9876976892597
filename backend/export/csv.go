package export

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// CSVType is the content type of every CSV form.
const CSVType = "text/csv; charset=utf-8"

// A sheet writes CSV whose cells a spreadsheet will not run as formulas.
type sheet struct{ out *csv.Writer }

func newSheet(w io.Writer, header ...string) sheet {
	s := sheet{csv.NewWriter(w)}
	s.row(header...)
	return s
}

func (s sheet) row(cells ...string) {
	for i, cell := range cells {
		if text := strings.TrimLeft(cell, " \n"); text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0 {
			cells[i] = "'" + cell
		}
	}
	_ = s.out.Write(cells) // the writer keeps its first error for flush
}

func (s sheet) flush() error {
	s.out.Flush()
	return s.out.Error()
}

// Reached writes what a traversal reached as CSV: a row for each table, or in a column traversal for each column.
// Dead ends follow, each with its job.
func Reached(w io.Writer, lineage *query.Lineage) error {
	out := newSheet(w, "table", "column", "kind", "distance", "job")
	for _, table := range lineage.Tables {
		if len(table.Columns) == 0 {
			out.row(table.Name, "", string(table.Kind), strconv.Itoa(table.Distance), "")
		}
		for _, column := range table.Columns {
			out.row(table.Name, column.Path(), string(table.Kind), strconv.Itoa(column.Distance), "")
		}
	}
	for _, end := range lineage.DeadEnds {
		out.row(end.Table, strings.Join(end.Columns, " "), "dead_end", "", end.Job)
	}
	return out.flush()
}

// writeTableCSV gives every edge the value 1, which is what a Sankey chart takes for its width.
func writeTableCSV(ctx context.Context, w io.Writer, s *selection) error {
	out := newSheet(w, "source_table", "sink_table", "value")
	err := s.eachLink(ctx, func(link *graph.Link) error {
		out.row(link.From, link.To, "1")
		return nil
	})
	return errors.Join(err, out.flush())
}

// writeColumnCSV keeps an edge whose columns are unknown, as a row with only its tables.
func writeColumnCSV(ctx context.Context, w io.Writer, s *selection) error {
	out := newSheet(w, "source_table", "source_column", "sink_table", "sink_column", "kind", "expression")
	err := s.eachLink(ctx, func(link *graph.Link) error {
		if len(link.Columns) == 0 {
			out.row(link.From, "", link.To, "", "", "")
		}
		for _, column := range link.Columns {
			out.row(link.From, column.From, link.To, column.To, string(column.Kind), column.Expression)
		}
		return nil
	})
	return errors.Join(err, out.flush())
}
