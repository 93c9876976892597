package server

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph/query"
)

// TableTags has every tag that reaches a table's columns.
type TableTags struct {
	Columns []ColumnTag `json:"columns" doc:"By tag, and then the most exposed first"`
}

// A ColumnTag says how one tag arrives in a column.
type ColumnTag struct {
	Tag     string        `json:"tag"`
	Column  string        `json:"column"`
	Field   string        `json:"field,omitempty" doc:"The only part of the column that holds it"`
	Arrives query.Arrival `json:"arrives" enum:"tagged,copy,derived,masked"`
	Doubted bool          `json:"doubted,omitempty" doc:"It is masked on every known way, but a gap could hide another"`
}

// tableTags is apart from the table's description, which must not wait until every tag has been followed.
func (s *Server) tableTags(ctx context.Context, in *tableInput) (*TableTags, error) {
	tables := []string{in.Name}
	if err := query.CheckTables(ctx, s.Store, tables); err != nil {
		return nil, err
	}
	list, err := query.Tags(ctx, s.Store)
	if err != nil {
		return nil, err
	}
	out := &TableTags{Columns: []ColumnTag{}}
	for _, tag := range list.Tags {
		reach, err := s.reachOf(ctx, tag.Name)
		if err != nil {
			return nil, err
		}
		for _, column := range reach.Answer(query.TagQuery{Tables: tables, NoPaths: true}).Columns {
			if column.Table == in.Name { // and not a namesake that ends in it
				out.Columns = append(out.Columns, ColumnTag{tag.Name, column.Column, column.Field, column.Arrives, column.Doubted})
			}
		}
	}
	return out, nil
}
