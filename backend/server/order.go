package server

import (
	"context"
	"io"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

type orderInput struct {
	Table  string `query:"table" required:"true" maxLength:"2000"`
	Column string `query:"column" maxLength:"2000" doc:"The only column that has changed"`
	Limit  int    `query:"limit" default:"10000" minimum:"0" doc:"The most tables to go to; 0 for all"`
	Format string `query:"format" enum:"json,csv" default:"json"`
}

func (s *Server) order(ctx context.Context, in *orderInput) (*query.RunOrder, error) {
	order, err := query.Order(ctx, s.Store, query.OrderQuery{Table: in.Table, Column: in.Column, Limit: in.Limit})
	switch {
	case err != nil || in.Format != "csv":
		return order, err
	case order.Truncated:
		return nil, cutSheet(in.Limit)
	}
	return nil, send(ctx, export.CSVType, "order.csv", func(w io.Writer) error { return export.Order(w, order) })
}

type racesInput struct {
	Table  string `query:"table" maxLength:"2000" doc:"Only the races for this table"`
	Format string `query:"format" enum:"json,csv" default:"json"`
}

func (s *Server) races(ctx context.Context, in *racesInput) (*query.RaceReport, error) {
	races, err := query.Races(ctx, s.Store, query.RaceQuery{Table: in.Table})
	if err != nil || in.Format != "csv" {
		return races, err
	}
	return nil, send(ctx, export.CSVType, "races.csv", func(w io.Writer) error { return export.Races(w, races) })
}
