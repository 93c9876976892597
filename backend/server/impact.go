package server

import (
	"context"
	"io"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

type impactInput struct {
	AsOfInput
	Table  string `query:"table" required:"true" maxLength:"2000"`
	Column string `query:"column" maxLength:"2000" doc:"A column, or a field such as addr.zip"`
	Depth  int    `query:"depth" minimum:"0" doc:"How many edges to follow downstream; 0 for all"`
	Limit  int    `query:"limit" default:"10000" minimum:"0" doc:"The most tables to give downstream; 0 for all"`
	Format string `query:"format" enum:"json,csv" default:"json"`
}

func (s *Server) impact(ctx context.Context, in *impactInput) (*query.Assessment, error) {
	impact, err := query.ImpactAsOf(ctx, s.Store, in.AsOf, query.ImpactQuery{Table: in.Table, Column: in.Column, Depth: in.Depth, Limit: in.Limit})
	switch {
	case err != nil || in.Format != "csv":
		return impact, err
	case impact.Truncated:
		return nil, cutSheet(in.Limit)
	}
	return nil, send(ctx, export.CSVType, "impact.csv", func(w io.Writer) error { return export.Impact(w, impact) })
}

type callsInput struct {
	Name string `query:"name" required:"true" maxLength:"2000" doc:"A routine, or a job's ID"`
}

func (s *Server) calls(ctx context.Context, in *callsInput) (*query.CallList, error) {
	return query.Calls(ctx, s.Store, in.Name)
}

const incompleteHeader = "Riverhead-Incomplete"

// markIncomplete names, in the header of an answer from the store, each source whose last ingest has not finished.
func (s *Server) markIncomplete(c *gin.Context) error {
	gaps, err := s.incomplete.get(c.Request.Context(), s.Store, func(ctx context.Context) ([]graph.Gap, error) {
		return query.Incomplete(ctx, s.Store)
	})
	names := make([]string, len(gaps))
	for i, gap := range gaps {
		names[i] = url.PathEscape(gap.Source)
	}
	if err == nil {
		c.Writer.Header().Set(incompleteHeader, strings.Join(names, ", "))
	}
	return err
}
