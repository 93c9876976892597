package server

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

type viewInput struct {
	AsOfInput
	Since     string   `query:"since" maxLength:"40" doc:"Also draw what was removed after this date, and mark what has changed"`
	Table     string   `query:"table" required:"true" maxLength:"2000"`
	Direction string   `query:"direction" enum:"both,upstream,downstream" default:"both"`
	Depth     int      `query:"depth" default:"2" minimum:"0" doc:"0 for all"`
	Limit     int      `query:"limit" default:"25" minimum:"1" maximum:"400" doc:"The most tables on each side"`
	Grow      []string `query:"grow,explode" maxItems:"200" doc:"u: or d: and a table; each adds 12 of its upstream or downstream neighbours"`
	Hide      string   `query:"hide" maxLength:"2000" doc:"Parts of names, or patterns with *, of the tables to bridge over"`
	Column    string   `query:"column" maxLength:"2000" doc:"Also draw the path of this column"`
	Of        string   `query:"of" maxLength:"2000" doc:"The column's table, if it is another"`
	Only      bool     `query:"only" doc:"Draw nothing but that path"`
	Indirect  bool     `query:"indirect"`
	Routines  bool     `query:"routines" doc:"Tell which jobs are routines, and what calls them"`
	Tag       string   `query:"tag" maxLength:"500" doc:"Mark the columns that this tag reaches today"`
	Detail    string   `query:"detail" enum:"tables,columns" doc:"By default, columns if there are at most 60 tables"`
}

func (s *Server) view(ctx context.Context, in *viewInput) (*query.View, error) {
	scope := query.Scope{
		Table: in.Table, Depth: in.Depth, Limit: in.Limit, Hide: namePatterns(in.Hide),
		Column: in.Column, ColumnOf: cmp.Or(in.Of, in.Table), PathOnly: in.Only, Indirect: in.Indirect, Routines: in.Routines,
	}
	if in.Direction != "downstream" {
		scope.Directions = append(scope.Directions, graph.Upstream)
	}
	if in.Direction != "upstream" {
		scope.Directions = append(scope.Directions, graph.Downstream)
	}
	for _, text := range in.Grow {
		growth := query.Growth{Direction: graph.Downstream}
		if _, growth.Table, _ = strings.Cut(text, ":"); strings.HasPrefix(text, "u") {
			growth.Direction = graph.Upstream
		}
		scope.Grown = append(scope.Grown, growth)
	}
	if in.Detail != "" {
		scope.Columns = new(in.Detail == "columns")
	}
	view, err := query.DrawBetween(ctx, s.Store, scope, in.Since, in.AsOf)
	if err != nil {
		return nil, err
	}
	return view, s.annotate(ctx, view, in.Tag)
}

// namePatterns matches any part of a name or, with a star, the whole of it or of its last parts. It gives nil for none.
func namePatterns(text string) func(name string) bool {
	patterns := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '，' })
	if len(patterns) == 0 {
		return nil
	}
	for i, pattern := range patterns {
		if patterns[i] = regexp.QuoteMeta(pattern); strings.Contains(pattern, "*") {
			patterns[i] = "(^|[.:])" + strings.ReplaceAll(patterns[i], `\*`, ".*") + "$"
		}
	}
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|")).MatchString
}
