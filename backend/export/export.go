// Package export writes lineage for other programs: as CSV, JSON, Mermaid, DOT and OpenLineage.
package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Request says what to export, and how.
type Request struct {
	Format        string
	Query         query.Query // with no Table, the whole graph; its Direction is not used
	Direction     string      // one of Directions; empty for both
	Exclude       *regexp.Regexp
	Metastore     string // the host and port in the OpenLineage namespace of warehouse tables
	StripDatabase bool   // shorten each name that stays unique without its database
}

// Directions lists the closures of a table that can be exported. The first is the default.
var Directions = []string{"both", "upstream", "downstream"}

// A Format is one way to write lineage.
type Format struct {
	Name        string
	File        string // a name to save it under
	ContentType string
	columns     bool // it needs the column edges and jobs
	write       func(context.Context, io.Writer, *selection) error
}

// Formats lists the formats. The first is the default.
var Formats = []Format{
	{"csv", "lineage.csv", CSVType, false, writeTableCSV},
	{"columns", "column-lineage.csv", CSVType, true, writeColumnCSV},
	{"json", "lineage.json", "application/json", true, writeJSON},
	{"mermaid", "lineage.mmd", "text/plain; charset=utf-8", false, drawn(Picture.Mermaid)},
	{"dot", "lineage.dot", "text/vnd.graphviz; charset=utf-8", false, drawn(Picture.DOT)},
	{"openlineage", "lineage.jsonl", "application/x-ndjson", true, writeOpenLineage},
}

// FormatNames lists the names of the Formats.
func FormatNames() (names []string) {
	for _, format := range Formats {
		names = append(names, format.Name)
	}
	return names
}

// Check gives the request's format, or what is wrong with the request.
func (r Request) Check() (Format, error) {
	i := slices.Index(FormatNames(), r.Format)
	switch {
	case i < 0:
		return Format{}, fmt.Errorf("unknown format %q; choose from %s", r.Format, strings.Join(FormatNames(), ", "))
	case r.Direction != "" && !slices.Contains(Directions, r.Direction):
		return Format{}, fmt.Errorf("unknown direction %q; choose from %s", r.Direction, strings.Join(Directions, ", "))
	case r.Query.Depth < 0:
		return Format{}, errors.New("a depth cannot be negative")
	case r.Query.Table == "" && (r.Query.Column != "" || r.Query.Depth > 0):
		return Format{}, errors.New("a column or a depth needs a table to start from")
	case r.StripDatabase && r.Format == "openlineage":
		return Format{}, errors.New("OpenLineage identifies a table by its full name, so its database cannot be stripped")
	}
	return Formats[i], nil
}

// Write exports the graph, or the closure of a table. If it cannot find the table, it writes nothing.
func Write(ctx context.Context, w io.Writer, reader store.Reader, request Request) error {
	format, err := request.Check()
	if err != nil {
		return err
	}
	request.Query.Columns, request.Query.Jobs = format.columns, format.columns
	selected, err := selectFrom(ctx, reader, request)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if err := format.write(ctx, out, selected); err != nil {
		return err
	}
	return out.Flush()
}

func drawn(draw func(Picture, io.Writer) error) func(context.Context, io.Writer, *selection) error {
	return func(ctx context.Context, w io.Writer, s *selection) error {
		var picture Picture
		for _, table := range s.tables {
			picture.Boxes = append(picture.Boxes, Box{Name: s.label(table.Name), Kind: table.Kind})
		}
		err := s.eachLink(ctx, func(link *graph.Link) error {
			picture.Arrows = append(picture.Arrows, Arrow{From: link.From, To: link.To})
			return nil
		})
		if err != nil {
			return err
		}
		return draw(picture, w)
	}
}
