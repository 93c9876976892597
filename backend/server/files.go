package server

import (
	"context"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
)

type filesInput struct {
	Source string `query:"source"`
	Under  string `query:"under" doc:"A file or folder"`
	Fate   string `query:"fate" enum:"read,read_through,not_read" doc:"List only these; the counts stay those of all"`
	Text   string `query:"q" maxLength:"500" doc:"List only those with this in their source and path"`
	Limit  int    `query:"limit" default:"1000" minimum:"0" doc:"The most files to list; 0 for all"`
}

// Files says what became of files, with the list cut to the limit.
type Files struct {
	ingest.Account
	Total     int  `json:"total" doc:"The length of the whole list"`
	Truncated bool `json:"truncated"`
}

func (s *Server) files(ctx context.Context, in *filesInput) (*Files, error) {
	account, err := ingest.AccountFor(ctx, s.Store, ingest.FileFilter{
		Source: in.Source, Under: in.Under, Fate: graph.Fate(in.Fate), Text: in.Text, Limit: in.Limit,
	})
	if err != nil {
		return nil, err
	}
	return &Files{*account, account.Listed, len(account.Files) < account.Listed}, nil
}
