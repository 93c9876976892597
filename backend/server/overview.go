package server

import (
	"cmp"
	"context"
	"errors"
	"slices"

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

// An atlas groups the tables and edges by database.
type atlas struct {
	tables map[string][]query.Node // best connected first
	edges  map[[2]string][][2]string
}

func (s *Server) drawAtlas(ctx context.Context) (*atlas, error) {
	nodes, err := query.Nodes(ctx, s.Store)
	if err != nil {
		return nil, err
	}
	edges, err := s.Store.Links(ctx)
	a := &atlas{map[string][]query.Node{}, map[[2]string][][2]string{}}
	for _, node := range nodes {
		database := graph.DatabaseOf(node.Name)
		a.tables[database] = append(a.tables[database], node)
	}
	for _, tables := range a.tables {
		slices.SortStableFunc(tables, func(x, y query.Node) int { return y.Upstream + y.Downstream - x.Upstream - x.Downstream })
	}
	for _, edge := range edges {
		flow := [2]string{graph.DatabaseOf(edge.From), graph.DatabaseOf(edge.To)}
		a.edges[flow] = append(a.edges[flow], [2]string{edge.From, edge.To})
	}
	return a, err
}

func (s *Server) overview(ctx context.Context, _ *struct{}) (*Overview, error) {
	a, err := s.atlas.get(ctx, s.Store, s.drawAtlas)
	if err != nil {
		return nil, err
	}
	stats, statsErr := s.stats.get(ctx, s.Store, s.Store.Stats)
	sources, err := s.Store.Sources(ctx)
	out := &Overview{Stats: stats, Sources: first(sources, 0), Databases: []Database{}, Flows: []Flow{}}
	if err == nil {
		out.History, err = store.Known(ctx, s.Store)
	}
	for name, tables := range a.tables {
		out.Databases = append(out.Databases, Database{name, graph.SystemOf(tables[0].Name), len(tables)})
	}
	for flow, edges := range a.edges {
		out.Flows = append(out.Flows, Flow{flow[0], flow[1], len(edges)})
	}
	slices.SortFunc(out.Databases, func(x, y Database) int { return cmp.Compare(x.Name, y.Name) })
	slices.SortFunc(out.Flows, func(x, y Flow) int { return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To)) })
	return out, errors.Join(statsErr, err)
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
	a, err := s.atlas.get(ctx, s.Store, s.drawAtlas)
	if err != nil {
		return nil, err
	}
	pairs := a.edges[[2]string{in.From, in.To}]
	out := &FlowEdges{Edges: []graph.Edge{}, Total: len(pairs)}
	for _, pair := range first(pairs, in.Limit) {
		out.Edges = append(out.Edges, graph.Edge{From: pair[0], To: pair[1]})
	}
	return out, nil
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
	a, err := s.atlas.get(ctx, s.Store, s.drawAtlas)
	if err != nil {
		return nil, err
	}
	tables := holding(a.tables[in.Name], in.Text, func(table query.Node) string { return table.Name })
	return &DatabaseTables{first(tables, in.Limit), len(tables)}, nil
}
