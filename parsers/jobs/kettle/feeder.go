package kettle

import (
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A feeder is one thing that a field is made of: a dataset's column, what a step hides, or a mark of how it is computed.
// All travel alike, so that a write can tell which step cost it a column, and by which formula it fills the others.
type feeder struct {
	resolve.Source
	loss *loss
	mark uint64
}

type rowField struct {
	Name    string
	Sources []feeder
}

// whole stands for a dataset, of which column picks a part.
func whole(table string) feeder {
	return feeder{Source: resolve.Source{Table: table, Kind: graph.Identity}}
}

func wholes(tables []string) []feeder {
	all := make([]feeder, len(tables))
	for i, table := range tables {
		all[i] = whole(table)
	}
	return all
}

func (f feeder) column(name string) feeder {
	f.Column = resolve.ColumnName(name)
	return f
}

func (f feeder) isLost() bool { return f.loss != nil }

func feedersOf(sources []resolve.Source) []feeder {
	all := make([]feeder, len(sources))
	for i, source := range sources {
		all[i].Source = source
	}
	return all
}

// tablesOf gives the datasets among some feeders.
func tablesOf(feeders []feeder) (tables []string) {
	for _, f := range feeders {
		if f.Table != "" {
			tables = union(tables, []string{f.Table})
		}
	}
	return tables
}

// stream gives the rows as the resolver takes them, and notes the target in each loss that reaches it.
func (r rows) stream(target string) resolve.Stream {
	columns := func(feeders []feeder) (sources []resolve.Source) {
		for _, f := range feeders {
			if f.isLost() {
				f.loss.gap.Tables = union(f.loss.gap.Tables, []string{target})
			} else if f.Table != "" {
				sources = append(sources, f.Source)
			}
		}
		return sources
	}
	stream := resolve.Stream{Rows: columns(r.Rows), Reads: r.Reads, Formula: formulaOf(r.Rows)}
	for _, open := range columns(r.Open) {
		stream.Open = append(stream.Open, open.Table)
	}
	for _, field := range r.Fields {
		stream.Fields = append(stream.Fields, resolve.Field{Name: field.Name, Sources: columns(field.Sources), Formula: formulaOf(field.Sources)})
	}
	return stream
}
