package datax

import (
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A copyJob is the unit that writes one target.
type copyJob struct {
	write   resolve.Write
	sources []transfer.Source
	picks   []int // the positions that a file reader takes; constant for a fixed value
}

const constant = -1

func (c copyJob) Trace(s *resolve.Session) {
	streams := make([]resolve.Stream, len(c.sources))
	for i, source := range c.sources {
		streams[i] = source.Stream(s, c.write.Origin)
		if c.picks != nil && len(streams[i].Open) == 0 {
			streams[i].Fields = pick(streams[i].Fields, c.picks)
		}
	}
	c.write.From = transfer.Union(streams)
	s.Write(c.write)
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

// picks reads columns such as {"index": 0}; it is nil if none has an index.
func picks(parameter *hocon.Node) (positions []int) {
	indexed := false
	for _, column := range parameter.Get("column").Items() {
		position, err := strconv.Atoi(column.First("index"))
		if err != nil || position < 0 {
			position = constant
		}
		positions, indexed = append(positions, position), indexed || position != constant
	}
	if !indexed {
		return nil
	}
	return positions
}

// columnNames gives a plugin's columns, with "" for a constant, or nil for all.
func columnNames(parameter *hocon.Node) (names []string) {
	items := parameter.Get("column", "header").Items()
	for _, column := range items {
		name := strings.TrimSpace(column.Text)
		switch {
		case column.IsObject:
			name = column.First("name")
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

// partitionKeys reads ds=20240101,region=north.
func partitionKeys(parameter *hocon.Node) (keys []string) {
	for part := range strings.FieldsFuncSeq(parameter.First("partition"), func(r rune) bool { return r == ',' || r == '/' }) {
		if key, _, ok := strings.Cut(part, "="); ok {
			keys = append(keys, strings.TrimSpace(key))
		}
	}
	return keys
}
