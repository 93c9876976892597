package server

import (
	"context"
	"io"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

type unusedInput struct {
	Text     string `query:"q" maxLength:"500" doc:"Only the tables with this in their names"`
	IdleDays int    `query:"idleDays" default:"100" minimum:"0" doc:"How long the logs must show no read of an idle table; 0 to list none"`
	Limit    int    `query:"limit" default:"1000" minimum:"0" doc:"The most rows of each list in JSON; 0 for all"`
	Format   string `query:"format" enum:"json,csv" default:"json"`
}

// Unused is what nothing reads, with each list cut to the limit.
type Unused struct {
	query.Inventory
	Totals    UnusedTotals `json:"totals"`
	Truncated bool         `json:"truncated"`
}

// UnusedTotals are the lengths of the whole lists.
type UnusedTotals struct {
	Tables   int `json:"tables"`
	Upstream int `json:"upstream"`
	Columns  int `json:"columns" doc:"Counts tables, as the list does"`
	Jobs     int `json:"jobs"`
	Idle     int `json:"idle"`
	Kept     int `json:"kept"`
}

func (s *Server) unused(ctx context.Context, in *unusedInput) (*Unused, error) {
	all, err := query.FindUnused(ctx, s.Store, query.UnusedQuery{Text: in.Text, IdleDays: in.IdleDays})
	if err != nil {
		return nil, err
	}
	if in.Format == "csv" {
		return nil, send(ctx, export.CSVType, "unused.csv", func(w io.Writer) error { return export.Unused(w, all) })
	}
	n := UnusedTotals{len(all.Tables), len(all.Upstream), len(all.Columns), len(all.Jobs), len(all.Idle), len(all.Kept)}
	return &Unused{
		Inventory: query.Inventory{
			Tables: first(all.Tables, in.Limit), Upstream: first(all.Upstream, in.Limit), Columns: first(all.Columns, in.Limit),
			Jobs: first(all.Jobs, in.Limit), Idle: first(all.Idle, in.Limit), Kept: first(all.Kept, in.Limit), Doubts: all.Doubts,
		},
		Totals: n, Truncated: in.Limit > 0 && max(n.Tables, n.Upstream, n.Columns, n.Jobs, n.Idle, n.Kept) > in.Limit,
	}, nil
}
