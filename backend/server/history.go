package server

import (
	"context"
	"net/url"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// AsOfInput is the parameter of each question that can be asked of the past.
type AsOfInput struct {
	AsOf string `query:"asOf" maxLength:"40" doc:"Answer as of the end of this day (2025-01-31, UTC) or second (RFC 3339)"`
}

type historyInput struct {
	Table   string `query:"table" required:"true" maxLength:"2000" doc:"It need not exist any more"`
	Column  string `query:"column" maxLength:"2000"`
	Readers bool   `query:"readers" doc:"Also tell when other tables began or ceased to read it"`
	Limit   int    `query:"limit" default:"1000" minimum:"0" doc:"The most changes to give, the latest first; 0 for all"`
}

func (s *Server) history(ctx context.Context, in *historyInput) (*query.Blame, error) {
	return query.History(ctx, s.Store, query.HistoryQuery{Table: in.Table, Column: in.Column, Readers: in.Readers, Limit: in.Limit})
}

// markMissing names the sources that history lacks in the header of a sheet, which has no other place to say so.
func markMissing(ctx context.Context, dated *store.Dated) {
	for i := 0; dated != nil && i < len(dated.Missing); i++ {
		header := exchange(ctx).Writer.Header()
		header.Set(incompleteHeader, strings.TrimPrefix(header.Get(incompleteHeader)+", "+url.PathEscape(dated.Missing[i].Source), ", "))
	}
}
