package server

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

const usualLimit = 10_000

// asksForMuch spots a request whose answer may be a large part of the graph.
func asksForMuch(c *gin.Context) bool {
	limit, err := strconv.Atoi(c.Query("limit"))
	if err != nil {
		limit = usualLimit
	}
	columns, _ := strconv.ParseBool(c.Query("columns"))
	indirect, _ := strconv.ParseBool(c.Query("indirect"))
	return limit == 0 || limit > usualLimit || (columns || indirect) && limit > usualLimit/10
}

type walkInput struct {
	AsOfInput
	Table    string `query:"table" required:"true" maxLength:"2000"`
	Column   string `query:"column" maxLength:"2000" doc:"Follow only this column, or a field such as addr.zip"`
	Depth    int    `query:"depth" minimum:"0" doc:"How many edges to follow; 0 for all"`
	Limit    int    `query:"limit" default:"10000" minimum:"0" doc:"The most tables to give; 0 for all"`
	Indirect bool   `query:"indirect" doc:"From a column, also follow joins, filters, groups, sorts and windows"`
	Columns  bool   `query:"columns" doc:"Give each edge's column edges"`
	Jobs     bool   `query:"jobs" doc:"Give the jobs behind each edge"`
	Gaps     bool   `query:"gaps" doc:"Count the gaps that could have kept something out of the answer"`
	Format   string `query:"format" enum:"json,csv" default:"json" doc:"CSV lists what was reached, without edges"`
}

func (s *Server) upstream(ctx context.Context, in *walkInput) (*query.Lineage, error) {
	return nil, s.walk(ctx, graph.Upstream, in)
}

func (s *Server) downstream(ctx context.Context, in *walkInput) (*query.Lineage, error) {
	return nil, s.walk(ctx, graph.Downstream, in)
}

func (s *Server) walk(ctx context.Context, direction graph.Direction, in *walkInput) error {
	lineage, err := query.WalkAsOf(ctx, s.Store, in.AsOf, query.Query{
		Direction: direction, Table: in.Table, Column: in.Column, Depth: in.Depth, Limit: in.Limit,
		Indirect: in.Indirect, Columns: in.Columns, Jobs: in.Jobs, Degrees: true, DeadEnds: true, Gaps: in.Gaps,
	})
	switch {
	case err != nil:
		return err
	case in.Format != "csv":
		return send(ctx, jsonType, "", func(w io.Writer) error { return export.JSON(w, lineage) })
	case lineage.Truncated:
		return cutSheet(in.Limit)
	}
	markMissing(ctx, lineage.AsOf)
	return send(ctx, export.CSVType, "impact.csv", func(w io.Writer) error { return export.Reached(w, lineage) })
}

// cutSheet refuses CSV, since a sheet has no place to say that it is not whole.
func cutSheet(limit int) *Problem {
	return problem(http.StatusUnprocessableEntity, "more than %d tables are reached; pass limit=0, or a smaller depth", limit)
}

type pathInput struct {
	AsOfInput
	From    string `query:"from" required:"true" maxLength:"2000"`
	To      string `query:"to" required:"true" maxLength:"2000"`
	Columns bool   `query:"columns" doc:"Give each edge's column edges"`
	Jobs    bool   `query:"jobs" doc:"Give the jobs behind each edge"`
}

func (s *Server) path(ctx context.Context, in *pathInput) (*query.Lineage, error) {
	lineage, err := query.PathAsOf(ctx, s.Store, in.AsOf, in.From, in.To)
	if err != nil {
		return nil, err
	}
	for i := range lineage.Edges {
		if !in.Columns {
			lineage.Edges[i].Columns = nil
		}
		if !in.Jobs {
			lineage.Edges[i].Jobs = nil
		}
	}
	return lineage, nil
}

// A SubgraphRequest names the tables to draw. Unknown names are left out of the answer.
type SubgraphRequest struct {
	Names   []string `json:"names" maxItems:"2000"`
	Columns bool     `json:"columns,omitempty" doc:"Give the tables' columns and the edges' column edges"`
}

func (s *Server) subgraph(ctx context.Context, in *body[SubgraphRequest]) (*query.Drawing, error) {
	return query.Subgraph(ctx, s.Store, in.Body.Names, in.Body.Columns)
}

type evidenceInput struct {
	From  string `query:"from" required:"true" maxLength:"2000"`
	To    string `query:"to" required:"true" maxLength:"2000"`
	Limit int    `query:"limit" default:"50" minimum:"0" doc:"0 for all"`
}

// Evidence is the steps that read one table and write another.
type Evidence struct {
	Steps []query.EdgeStep `json:"steps"`
	Total int              `json:"total"`
}

func (s *Server) evidence(ctx context.Context, in *evidenceInput) (*Evidence, error) {
	steps, total, err := query.Evidence(ctx, s.Store, in.From, in.To, in.Limit)
	return &Evidence{steps, total}, err
}

type exportInput struct {
	Format        string `query:"format" enum:"csv,columns,json,mermaid,dot,openlineage" default:"csv"`
	Table         string `query:"table" maxLength:"2000" doc:"Only this table's closure, not the whole graph"`
	Column        string `query:"column" maxLength:"2000"`
	Direction     string `query:"direction" enum:"both,upstream,downstream" default:"both"`
	Depth         int    `query:"depth" minimum:"0" doc:"0 for all"`
	Indirect      bool   `query:"indirect"`
	Exclude       string `query:"exclude" maxLength:"2000" doc:"A regular expression for tables to leave out"`
	StripDatabase bool   `query:"stripDatabase" doc:"Drop the database from each name that stays unique without it"`
}

func (s *Server) export(ctx context.Context, in *exportInput) (_ *query.Lineage, err error) {
	request := export.Request{
		Format: in.Format, Direction: in.Direction, StripDatabase: in.StripDatabase,
		Query: query.Query{Table: in.Table, Column: in.Column, Depth: in.Depth, Indirect: in.Indirect},
	}
	if in.Exclude != "" {
		if request.Exclude, err = regexp.Compile("(?i)" + in.Exclude); err != nil {
			return nil, invalid(err)
		}
	}
	format, err := request.Check()
	if err != nil {
		return nil, invalid(err)
	}
	return nil, send(ctx, format.ContentType, format.File, func(w io.Writer) error { return export.Write(ctx, w, s.Store, request) })
}
