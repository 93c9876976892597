package datax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A copyJob is the unit that writes one target.
type copyJob struct {
	write        resolve.Write
	inputs       []transfer.Input
	picks        []int // the positions that a file reader takes; constant for a fixed value
	transformers []transformer
	places       [][]int // for each column of a writer that goes by index, the positions that make it
}

const constant = -1

func (c copyJob) Trace(s *resolve.Session) {
	streams := make([]resolve.Stream, len(c.inputs))
	for i, input := range c.inputs {
		streams[i] = input.Stream(s, c.write.Origin)
		if c.picks != nil {
			streams[i] = pickByPosition(streams[i], c.picks)
		}
	}
	if c.write.To.Name+c.write.To.Path == "" {
		return
	}
	rows := transfer.Union(streams)
	if len(rows.Open) > 0 && (len(c.transformers) > 0 || c.places != nil || c.picks != nil && c.write.Columns != nil) {
		s.Gap(graph.Gap{
			File: c.write.File, Line: c.write.Line, Code: graph.GapUnknownSchema, Subject: rows.Open[0], Tables: []string{s.Name(c.write.To)},
			Message: "the job picks columns of " + rows.Open[0] + " by their positions, which are not known",
		})
		rows, c.write.Columns = transfer.WithoutColumns(rows), nil
	}
	if len(rows.Fields) > 0 {
		for _, t := range c.transformers {
			rows = t(rows)
		}
	}
	if c.places != nil && len(rows.Fields) > 0 {
		placed := make([]resolve.Field, len(c.places))
		for i, positions := range c.places {
			placed[i] = transfer.Key(pick(rows.Fields, positions)...)
		}
		rows.Fields = placed
	}
	c.write.From = rows
	s.Write(c.write)
}

// pickByPosition calls the columns of a file of unknown shape as Hive would: _c0, _c1. It leaves a table of unknown shape whole.
func pickByPosition(rows resolve.Stream, positions []int) resolve.Stream {
	switch {
	case len(rows.Open) == 0:
		rows.Fields = pick(rows.Fields, positions)
	case len(rows.Fields) == 0 && graph.KindOf(rows.Open[0]) == graph.Folder:
		picked := make([]resolve.Field, len(positions))
		for i, position := range positions {
			if position != constant {
				picked[i], _ = rows.Field("_c" + strconv.Itoa(position))
			}
		}
		rows.Fields, rows.Open = picked, nil
	}
	return rows
}

func pick(fields []resolve.Field, positions []int) []resolve.Field {
	picked := make([]resolve.Field, len(positions))
	for i, position := range positions {
		if position != constant && position < len(fields) {
			picked[i] = fields[position]
		}
	}
	return picked
}

func positionOf(index string) int {
	position, err := strconv.Atoi(strings.TrimSuffix(index, ".0"))
	if err != nil || position < 0 {
		return constant
	}
	return position
}

// positionsOf reads columns such as {"index": 0}; it is nil if none has an index.
func positionsOf(columns *hocon.Node) (positions []int) {
	for _, column := range columns.Items() {
		positions = append(positions, positionOf(column.First("index")))
	}
	if !slices.ContainsFunc(positions, func(position int) bool { return position != constant }) {
		return nil
	}
	return positions
}

// placesOf gives a writer's columns and, if it says which field each takes, their positions.
func placesOf(writer plugin) (columns []string, places [][]int) {
	list := writer.Get("column", "header")
	writer.Skip("header")
	columns = columnNames(list)
	for _, position := range positionsOf(list) {
		places = append(places, []int{position})
	}
	if len(places) != len(columns) {
		return columns, nil
	}
	for _, special := range [][2]string{{"rowkeyColumn", transfer.RowKey}, {"versionColumn", "timestamp"}} {
		if positions := positionsOf(writer.Get(special[0])); positions != nil {
			columns, places = append(columns, special[1]), append(places, positions)
		}
	}
	return columns, places
}

// columnNames gives a plugin's columns, with "" for a constant, or nil for all.
func columnNames(list *hocon.Node) (names []string) {
	items := list.Items()
	for _, column := range items {
		name := strings.TrimSpace(column.Text)
		switch {
		case column.IsObject:
			name = strings.Replace(column.First("name"), ": ", ":", 1)
		case name == "*" && len(items) == 1:
			return nil
		case len(items) == 1 && strings.Contains(name, ",") && !strings.ContainsAny(name, "('"): // "a,b,c" works as a select list
			return strings.FieldsFunc(name, func(r rune) bool { return r == ',' || r == ' ' })
		}
		names = append(names, name)
	}
	if strings.Join(names, "") == "" {
		return nil
	}
	return names
}
