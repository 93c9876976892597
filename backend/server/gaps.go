package server

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
)

type gapsInput struct {
	Code  string `query:"code"`
	Job   string `query:"job" doc:"A job, as its gaps name it"`
	Text  string `query:"q" maxLength:"500" doc:"A part of the job, file, message or tables"`
	Limit int    `query:"limit" default:"100" minimum:"0" doc:"The most gaps and tables to list for each cause; 0 for all"`
}

// GapGroups sorts what could not be read or resolved by cause, worst first.
type GapGroups struct {
	Total    int         `json:"total"`
	Groups   []GapGroup  `json:"groups"`
	Accepted []graph.Gap `json:"accepted,omitempty" doc:"Those that riverhead.yaml accepts, and that count nowhere"`
}

// A GapGroup is a cause, with its lists cut to the limit.
type GapGroup struct {
	report.Cause
	TableCount int `json:"tableCount"`
}

func (s *Server) gaps(ctx context.Context, in *gapsInput) (*GapGroups, error) {
	gaps, err := s.Store.Gaps(ctx)
	gaps = slices.DeleteFunc(gaps, func(gap graph.Gap) bool {
		return in.Code != "" && gap.Code != in.Code || in.Job != "" && gap.Job != in.Job
	})
	gaps = holding(gaps, in.Text, func(gap graph.Gap) string {
		return strings.Join(append([]string{gap.Source + "/" + gap.Job, gap.File, gap.Message}, gap.Tables...), "\n")
	})
	accepted := slices.DeleteFunc(withoutHashes(gaps), func(gap graph.Gap) bool { return gap.Accepted == "" })
	gaps = slices.DeleteFunc(gaps, func(gap graph.Gap) bool { return gap.Accepted != "" })
	out := &GapGroups{Total: len(gaps), Groups: []GapGroup{}, Accepted: accepted}
	for _, cause := range report.GroupGaps(gaps) {
		group := GapGroup{cause, len(cause.Tables)}
		group.Gaps, group.Tables = withoutHashes(first(cause.Gaps, in.Limit)), first(cause.Tables, in.Limit)
		out.Groups = append(out.Groups, group)
	}
	return out, err
}

// withoutHashes leaves out the words of unread texts, which say nothing to a reader and may be of a password.
func withoutHashes(gaps []graph.Gap) []graph.Gap {
	gaps = slices.Clone(gaps)
	for i := range gaps {
		gaps[i].Mentions = nil
	}
	return gaps
}
