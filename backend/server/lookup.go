package server

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// first gives at most limit of a list, all of it for a limit of 0, and never nil.
func first[T any](list []T, limit int) []T {
	if list == nil {
		return []T{}
	}
	if limit > 0 && limit < len(list) {
		return list[:limit]
	}
	return list
}

type searchInput struct {
	Text  string `query:"q" maxLength:"500" doc:"Words that must all appear"`
	Kind  string `query:"kind" enum:"all,table" default:"all" doc:"table leaves out columns and jobs"`
	Limit int    `query:"limit" default:"20" minimum:"1" maximum:"1000"`
}

func (s *Server) search(ctx context.Context, in *searchInput) (*query.Findings, error) {
	return query.Find(ctx, s.Store, in.Text, in.Limit, in.Kind == "table")
}

// holding keeps the items whose names hold a text, in any letter case. It leaves the list alone.
func holding[T any](list []T, text string, nameOf func(T) string) []T {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !strings.Contains(strings.ToLower(nameOf(item)), text) })
}

type tableInput struct {
	Name string `query:"name" required:"true" maxLength:"2000"`
}

func (s *Server) table(ctx context.Context, in *tableInput) (*query.TableDetail, error) {
	return query.Table(ctx, s.Store, in.Name)
}

type jobInput struct {
	ID string `query:"id" required:"true" doc:"Its source, a slash and its name"`
}

// A StoredJob is a job whole.
type StoredJob struct {
	graph.Job
	DeadEnds []graph.DeadEnd `json:"deadEnds,omitempty" doc:"Those of its uses that write nothing"`
}

func (s *Server) job(ctx context.Context, in *jobInput) (*StoredJob, error) {
	job, err := s.Store.Job(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	job.Gaps = withoutHashes(job.Gaps)
	job.Owners, err = query.JobOwners(ctx, s.Store, job)
	return &StoredJob{*job, graph.DeadEndsOf(job.Uses)}, err
}

type jobsInput struct {
	Source   string `query:"source"`
	Function string `query:"function"`
	Routines bool   `query:"routines" doc:"Only those that are stored procedures, functions or triggers"`
	Text     string `query:"q" maxLength:"500" doc:"A part of the ID, or of the routine's name"`
	Limit    int    `query:"limit" default:"1000" minimum:"0" doc:"0 for all"`
}

// A JobList is sorted by ID.
type JobList struct {
	Jobs  []store.JobHead `json:"jobs"`
	Total int             `json:"total"`
}

func (s *Server) jobs(ctx context.Context, in *jobsInput) (*JobList, error) {
	filter := store.JobFilter{Source: in.Source, Function: strings.ToLower(in.Function), Routines: in.Routines}
	jobs, total, err := s.Store.FirstJobs(ctx, filter, in.Text, in.Limit)
	return &JobList{jobs, total}, err
}

// A FunctionList is sorted by name.
type FunctionList struct {
	Functions []store.FunctionUse `json:"functions"`
}

func (s *Server) functions(ctx context.Context, _ *struct{}) (*FunctionList, error) {
	functions, err := s.Store.Functions(ctx)
	return &FunctionList{first(functions, 0)}, err
}
