package server

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// An Overview is the whole store at the level of databases.
type Overview struct {
	Stats     store.Stats    `json:"stats"`
	Sources   []graph.Source `json:"sources"`
	Databases []Database     `json:"databases"`
	Flows     []Flow         `json:"flows"`
	History   *store.Span    `json:"history,omitempty" doc:"The first and last dates that history knows"`
}

// A Database is a group of datasets.
type Database struct {
	Name   string `json:"name" doc:"Such as dw, mysql:shop or kafka:; empty for tables with no database"`
	System string `json:"system" doc:"Empty for the warehouse"`
	Tables int    `json:"tables"`
}

// A Flow counts the table edges from one database to another, or within one.
type Flow struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Edges int    `json:"edges"`
}

func (s *Server) overview(ctx context.Context, _ *struct{}) (*Overview, error) {
	census, err := s.Store.Census(ctx)
	if err != nil {
		return nil, err
	}
	sources, err := s.Store.Sources(ctx)
	out := &Overview{Stats: census.Stats, Sources: first(sources, 0), Databases: []Database{}, Flows: []Flow{}}
	if err == nil {
		out.History, err = store.Known(ctx, s.Store)
	}
	for _, database := range census.Databases {
		out.Databases = append(out.Databases, Database(database))
	}
	for _, flow := range census.Flows {
		out.Flows = append(out.Flows, Flow(flow))
	}
	return out, err
}

type flowsInput struct {
	From  string `query:"from" doc:"A database, as the overview names it"`
	To    string `query:"to"`
	Limit int    `query:"limit" default:"500" minimum:"0" doc:"0 for all"`
}

// FlowEdges lists the edges of a Flow.
type FlowEdges struct {
	Edges []graph.Edge `json:"edges"`
	Total int          `json:"total"`
}

func (s *Server) flows(ctx context.Context, in *flowsInput) (*FlowEdges, error) {
	edges, total, err := query.EdgesBetween(ctx, s.Store, in.From, in.To, in.Limit)
	return &FlowEdges{edges, total}, err
}

type databaseInput struct {
	Name  string `query:"name" doc:"As the overview names it"`
	Text  string `query:"q" maxLength:"500" doc:"A part of the name of a table"`
	Limit int    `query:"limit" default:"500" minimum:"0" doc:"0 for all"`
}

// DatabaseTables lists the tables of a Database.
type DatabaseTables struct {
	Tables []query.Node `json:"tables"`
	Total  int          `json:"total"`
}

func (s *Server) database(ctx context.Context, in *databaseInput) (*DatabaseTables, error) {
	tables, total, err := query.TablesIn(ctx, s.Store, in.Name, in.Text, in.Limit)
	return &DatabaseTables{tables, total}, err
}
